"""Attracting bodies in open space, in Flipbook and in its peers, from the same start."""

import subprocess
from typing import Any

import numba
import numpy
import rebound
from harness import BINARIES, Scene, seconds

SIDE, DT, SOFTENING = 1000, 1 / 60, 0.5
REBOUND = f"REBOUND {rebound.__version__}"
# A numpy array.
Array = Any


def _pulls(x: Array, y: Array, mass: Array, targets: Array) -> Array:
    """The acceleration of each target. This loop over all sources is the one that numba turns
    into vector instructions: taking each pair once is slower."""
    pulls = numpy.empty((len(targets), 2))
    for row in range(len(targets)):
        own_x, own_y, pull_x, pull_y = x[targets[row]], y[targets[row]], 0.0, 0.0
        for other in range(len(x)):
            dx, dy = x[other] - own_x, y[other] - own_y
            squared = dx * dx + dy * dy + SOFTENING * SOFTENING
            strength = mass[other] / (squared * numpy.sqrt(squared))
            pull_x += strength * dx
            pull_y += strength * dy
        pulls[row, 0], pulls[row, 1] = pull_x, pull_y
    return pulls


pulls = numba.njit(fastmath=True, error_model="numpy")(_pulls)


def scene(count: int, layout: str, engine: str) -> Scene:
    """One leapfrog step a frame. `layout` is `random` or `galaxy`."""
    room = {"width": SIDE, "height": SIDE, "origin": "center", "walls": "open", "collide": "pass"}
    physics = {"attraction": 1e4 / count, "softening": SOFTENING}
    method = {"engine": engine, "integrator": "leapfrog", "dt": DT}
    return Scene(room | physics | method, "layout,count,mass,radius", [(layout, count, 1, 0.1)])


class Stars:
    def __init__(self, count: int, layout: str, engine: str) -> None:
        self.scene, self.count = scene(count, layout, engine), count
        self.mass = numpy.full(count, 1e4 / count)
        self.scene.generate(
            "--frames", "1", "--set", "precision=exact", "--set", "integrator=euler"
        )
        self.x, self.y, self.vx, self.vy = self._filmed(0)
        # One Euler step shows the accelerations.
        self.pulls = ((self._filmed(1)[2:] - [self.vx, self.vy]) / DT).T

    def _filmed(self, frame: int) -> Array:
        command = [str(BINARIES / "play"), "table", str(self.scene.film), "bodies"]
        text = subprocess.check_output([*command, "--frames", str(frame)], text=True)
        header, *lines = text.splitlines()
        columns = [header.split(",").index(name) for name in ("x", "y", "vx", "vy")]
        return numpy.loadtxt(lines, delimiter=",", usecols=columns).T.copy()

    def error(self, found: Array, order: Array = slice(None)) -> float:
        """The RMS relative error of accelerations in that order, from 2,000 of the bodies."""
        sample = numpy.arange(0, self.count, self.count // 2000)
        exact = pulls(self.x[order], self.y[order], self.mass, sample)
        squared = ((found[sample] - exact) ** 2).sum(axis=1) / (exact**2).sum(axis=1)
        return float(numpy.sqrt(squared.mean()))

    def morton_order(self) -> Array:
        x, y = (((values / SIDE + 0.5) * 65535).astype(numpy.int64) for values in (self.x, self.y))
        bits = ((x >> bit & 1 | (y >> bit & 1) << 1) << 2 * bit for bit in range(16))
        return numpy.argsort(sum(bits))

    def numba(self) -> float:
        """Its forces alone, with no step."""
        return seconds(lambda: pulls(self.x, self.y, self.mass, numpy.arange(self.count)))


class Rebound:
    def __init__(self, stars: Stars, gravity: str, order: Array = slice(None)) -> None:
        self.simulation = simulation = rebound.Simulation()
        simulation.integrator, simulation.softening = "leapfrog", SOFTENING
        simulation.root_size, simulation.opening_angle2 = 4 * SIDE, 0.5**2
        for x, y, mass in zip(stars.x[order], stars.y[order], stars.mass, strict=True):
            simulation.add(rebound.Particle(m=mass, x=x, y=y))
        simulation.gravity = gravity
        # A step too short to move anything shows the accelerations, and warms it up.
        simulation.dt = 1e-9
        simulation.steps(1)
        velocities = numpy.zeros((stars.count, 3))
        simulation.serialize_particle_data(vxvyvz=velocities)
        self.error = stars.error(velocities[:, :2] / simulation.dt, order)
        simulation.dt = DT

    def step(self) -> float:
        return seconds(lambda: self.simulation.steps(1))

"""Four few-body orbits with no step size given, beside REBOUND's IAS15.

Both programs stop at each of 600 frames. The truth is a Taylor series in 40 digits.
"""

import math
from dataclasses import dataclass

import rebound
import taylor
from harness import Scene, Table, best_of, seconds

FRAMES = 600


@dataclass(frozen=True)
class Case:
    name: str
    attraction: float
    time: float
    bodies: list[taylor.Body]


def ellipse(eccentricity: float, mass: float) -> list[taylor.Body]:
    """A comet at the far end of an ellipse of semi-major axis 1, with no total momentum."""
    speed = math.sqrt((1 + mass) * (1 - eccentricity) / (1 + eccentricity)) / (1 + mass)
    return [(0, 0, 0, -mass * speed, 1), (1 + eccentricity, 0, 0, speed, mass)]


CASES = [
    Case(
        "Sun, Earth and Moon, a year in SI",
        6.6743e-11,
        31_557_600,
        [
            (0, 0, 0, 0, 1.989e30),
            (1.496e11, 0, 0, 29_780, 5.972e24),
            (1.499844e11, 0, 0, 30_802, 7.35e22),
        ],
    ),
    Case("Eccentricity 0.9, 100 turns", 1, 200 * math.pi, ellipse(0.9, 0.001)),
    Case(
        "Figure eight, 10 turns",
        1,
        63.2591398,
        [
            (0.97000436, -0.24308753, 0.466203685, 0.43236573, 1),
            (-0.97000436, 0.24308753, 0.466203685, 0.43236573, 1),
            (0, 0, -0.93240737, -0.86473146, 1),
        ],
    ),
    Case("Pythagorean, to time 30", 1, 30, [(1, 3, 0, 0, 3), (-2, -1, 0, 0, 4), (1, -1, 0, 0, 5)]),
]


def compare(case: Case) -> list[str]:
    size = max(math.hypot(x, y) for x, y, *_ in case.bodies)
    room = {
        "origin": "center",
        "walls": "open",
        "collide": "pass",
        "scale": size / 300,
        "attraction": case.attraction,
        "time_scale": case.time / 10,
        "frames": FRAMES,
    }
    scene = Scene(room, "x,y,vx,vy,mass,radius", [(*body, size / 100) for body in case.bodies])
    peer_end: list[taylor.Body] = []

    def peer(stops: int = FRAMES) -> float:
        simulation = rebound.Simulation()
        simulation.integrator, simulation.G = "ias15", case.attraction
        for x, y, vx, vy, mass in case.bodies:
            simulation.add(m=mass, x=x, y=y, vx=vx, vy=vy)
        times = [case.time * stop / stops for stop in range(1, stops + 1)]
        elapsed = seconds(lambda: [simulation.integrate(time) for time in times])
        peer_end[:] = [(p.x, p.y, p.vx, p.vy, p.m) for p in simulation.particles]
        return elapsed

    start_up, ours, unbroken, theirs = best_of(
        30, lambda: scene.generate("--frames", "0"), scene.generate, lambda: peer(1), peer
    )
    our_end = [
        (float(r["x"]), float(r["y"]), float(r["vx"]), float(r["vy"]), float(r["mass"]))
        for r in scene.table("bodies", "last")
    ]
    truth = taylor.integrate(case.attraction, case.bodies, case.time)
    energy = taylor.energy(case.attraction, case.bodies)

    def errors(end: list[taylor.Body]) -> tuple[str, str]:
        miss = max(math.dist(a[:2], b[:2]) for a, b in zip(end, truth, strict=True))
        drift = abs(taylor.energy(case.attraction, end) / energy - 1)
        return f"{miss / size:.0e}", f"{drift:.0e}"

    pairs = [" / ".join(pair) for pair in zip(errors(our_end), errors(peer_end), strict=True)]
    times = f"{(ours - start_up) * 1e3:.1f} / {theirs * 1e3:.1f}"
    return [case.name, *pairs, times, f"{unbroken * 1e3:.1f}"]


def run() -> Table:
    heading = [
        "Flipbook / IAS15",
        "Position error",
        "Energy error",
        "ms",
        "IAS15 with no frames, ms",
    ]
    return [heading, *map(compare, CASES)]

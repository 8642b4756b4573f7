"""Frictionless discs in a box, in each of the contact engines, from the same start."""

import math
from dataclasses import dataclass
from importlib.metadata import version

import pyb2d3
import pymunk
from harness import Scene, seconds

WIDTH, HEIGHT, FRAMES, FPS = 1280, 720, 600, 60
PYMUNK, BOX2D = f"pymunk {version('pymunk')}", f"Box2D 3 (pyb2d3 {version('pyb2d3')})"
# Each wall is a slab: its centre and its half size.
WALLS = [
    ((-100, HEIGHT / 2), (100, HEIGHT)),
    ((WIDTH + 100, HEIGHT / 2), (100, HEIGHT)),
    ((WIDTH / 2, -100), (WIDTH, 100)),
    ((WIDTH / 2, HEIGHT + 100), (WIDTH, 100)),
]
State = list[tuple[float, float, float, float]]


@dataclass
class Discs:
    """Each engine gives its seconds, and leaves its last positions and velocities in `ends`."""

    count: int
    radius: float
    speed: float = 0
    gravity: float = 0
    restitution: float = 1

    def __post_init__(self) -> None:
        room = {"width": WIDTH, "height": HEIGHT, "fps": FPS, "frames": FRAMES}
        physics = {"gravity": self.gravity, "restitution": self.restitution}
        row = (self.radius, f"0..{self.speed}", self.count)
        self.scene = Scene(room | physics, "radius,speed,count", [row])
        self.scene.generate("--frames", "0", "--set", "precision=exact")
        self.start = self.filmed()
        self.ends: dict[str, State] = {}

    def filmed(self) -> State:
        rows = self.scene.table("bodies", "last")
        return [(float(r["x"]), float(r["y"]), float(r["vx"]), float(r["vy"])) for r in rows]

    def pymunk(self) -> float:
        space = pymunk.Space()
        space.gravity = (0, self.gravity)
        space.use_spatial_hash(4 * self.radius, 10 * self.count)
        for (x, y), (w, h) in WALLS:
            corners = [(x - w, y - h), (x + w, y - h), (x + w, y + h), (x - w, y + h)]
            wall = pymunk.Poly(space.static_body, corners)
            wall.elasticity = 1
            space.add(wall)
        bodies = [pymunk.Body(1, math.inf) for _ in self.start]
        for body, (x, y, vx, vy) in zip(bodies, self.start, strict=True):
            body.position, body.velocity = (x, y), (vx, vy)
            shape = pymunk.Circle(body, self.radius)
            shape.elasticity = math.sqrt(self.restitution)
            space.add(body, shape)
        elapsed = seconds(lambda: [space.step(1 / FPS) for _ in range(FRAMES)])
        self.ends[PYMUNK] = [(*b.position, *b.velocity) for b in bodies]
        return elapsed

    def box2d(self, steps: int = 1, substeps: int = 1, threshold: float = 0) -> float:
        """A disc is a metre across, as Box2D likes, and contacts are as stiff as it allows."""
        unit = 2 * self.radius
        world = pyb2d3.World(
            gravity=(0, self.gravity / unit), restitution_threshold=threshold / unit
        )
        world.set_contact_tuning(FPS * steps * substeps / 4, 10, 3)
        material = pyb2d3.surface_material(friction=0, restitution=self.restitution)
        shape = pyb2d3.shape_def(density=1, material=material)
        for (x, y), (w, h) in WALLS:
            wall = world.create_static_body(position=(x / unit, y / unit))
            wall.create_shape(shape, pyb2d3.box(w / unit, h / unit))
        bodies = []
        for x, y, vx, vy in self.start:
            body = world.create_dynamic_body(
                position=(x / unit, y / unit), linear_velocity=(vx / unit, vy / unit)
            )
            body.create_shape(shape, pyb2d3.circle(radius=0.5))
            bodies.append(body)
        dt = 1 / FPS / steps
        elapsed = seconds(lambda: [world.step(dt, substeps) for _ in range(FRAMES * steps)])
        states = ((b.position, b.linear_velocity) for b in bodies)
        self.ends[BOX2D] = [(p.x * unit, p.y * unit, v.x * unit, v.y * unit) for p, v in states]
        return elapsed

    def drift(self, end: State) -> float:
        """The change in kinetic energy, as a share."""
        before, after = (sum(vx * vx + vy * vy for *_, vx, vy in s) for s in (self.start, end))
        return after / before - 1

    def overlap(self, state: State) -> float:
        """The deepest overlap of two discs, or of one and a wall."""
        size, worst = 2 * self.radius, 0.0
        cells: dict[tuple[int, int], list[tuple[float, float]]] = {}
        for x, y, *_ in state:
            column, row = int(x // size), int(y // size)
            around = ((column + i, row + j) for i in (-1, 0, 1) for j in (-1, 0, 1))
            depths = (size - math.dist((x, y), p) for cell in around for p in cells.get(cell, ()))
            worst = max(worst, self.radius - min(x, y, WIDTH - x, HEIGHT - y), *depths)
            cells.setdefault((column, row), []).append((x, y))
        return worst

"""A block of 128x128 particles that falls and breaks, beside the same springs in pymunk."""

import math

import pymunk
from discs import PYMUNK
from harness import VERSUS, Scene, Table, seconds, versus

SIDE, ROOM, FPS, FRAMES = 128, 300, 60, 24
STIFFNESS, GRAVITY, SPEED = 1e6, 500, 120
STRENGTHS = {"object breaks": 2e5, "object crumbles": 1e5}
# The highest mode has ω² = 8k/m, and Flipbook steps it at ω·h = 1.46 or finer.
STEPS = math.ceil(math.sqrt(8 * STIFFNESS) / 1.46 / FPS)


class Block:
    """The particles and bonds of a film's first frame, in pymunk."""

    def __init__(self, particles: list[dict[str, str]], bonds: list[dict[str, str]]) -> None:
        self.space = pymunk.Space()
        self.space.gravity = (0, GRAVITY)
        # Its springs are explicit, and only contacts need the iterations.
        self.space.iterations = 2
        self.space.use_spatial_hash(2, 10 * len(particles))
        self.bodies = [pymunk.Body(1, math.inf) for _ in particles]
        for body, row in zip(self.bodies, particles, strict=True):
            body.position, body.velocity = (float(row["x"]), float(row["y"])), (0, SPEED)
            shape = pymunk.Circle(body, 0.5)
            shape.elasticity = 0
            self.space.add(body, shape)
        corners = [(0, ROOM), (ROOM, ROOM), (ROOM, ROOM + 20), (0, ROOM + 20)]
        self.space.add(pymunk.Poly(self.space.static_body, corners))
        self.springs = []
        for row in bonds:
            a, b = self.bodies[int(row["a"])], self.bodies[int(row["b"])]
            rest = a.position.get_distance(b.position)
            spring = pymunk.DampedSpring(a, b, (0, 0), (0, 0), rest, STIFFNESS, 0)
            spring.collide_bodies = False
            self.springs.append(spring)
        self.space.add(*self.springs)

    def frame(self, strength: float) -> float:
        """The seconds of its steps. Springs break after it, and that is not timed."""
        dt = 1 / FPS / STEPS
        elapsed = seconds(lambda: [self.space.step(dt) for _ in range(STEPS)])
        whole = []
        for spring in self.springs:
            if abs(spring.impulse) > strength * dt:
                self.space.remove(spring)
            else:
                whole.append(spring)
        self.springs = whole
        return elapsed


def run() -> Table:
    return [VERSUS, *(fall(work, strength) for work, strength in STRENGTHS.items())]


def fall(work: str, strength: float) -> list[str]:
    room = {"width": ROOM, "height": ROOM, "fps": FPS, "frames": FRAMES, "gravity": GRAVITY}
    row = (150, 200, SPEED, 20, SIDE, SIDE, SIDE * SIDE, STIFFNESS, strength, 0)
    columns = "x,y,vy,angle,width,height,mass,stiffness,strength,damping"
    scene = Scene(room | {"restitution": 0}, columns, [row])
    scene.generate("--frames", "0", "--set", "precision=exact")
    particles, bonds = scene.table("bodies"), scene.table("bonds")
    block, theirs, ours = Block(particles, bonds), 0.0, math.inf
    for frame in range(FRAMES):
        theirs += block.frame(strength)
        if frame % 8 == 4:
            ours = min(ours, scene.generate())
    broken = len(bonds) - int(scene.table("totals", "last")[0]["bonds"])
    notes = f"{broken:,} bonds break against its {len(bonds) - len(block.springs):,}"
    return versus(work, PYMUNK, theirs, ours, notes)

"""Bodies that turn, rub and hang on hinges, beside Box2D at its defaults and at our error."""

import math
from collections.abc import Callable

import numpy as np
import pyb2d3
import rigid_scenes
from discs import BOX2D, FPS, HEIGHT, WIDTH
from harness import VERSUS, Scene, Table, best_of, seconds, threaded, versus
from numpy.typing import NDArray
from rigid_scenes import Body, Setup

# Each body's x, y and angle in radians.
Poses = NDArray[np.float64]
# The error is the worst of so many frames, evenly spread.
SAMPLES = 5
# Box2D's steps in a frame and substeps in a step, from the cheapest on.
DEFAULTS = (1, 4)
FINER = [(1, 8), (1, 12), (1, 16), (2, 12), (2, 16), (4, 12), (4, 16), (8, 16), (16, 16)]


def scene_of(setup: Setup) -> Scene:
    size = (WIDTH, HEIGHT, "bounce") if setup.slabs else (1200, 1200, "open")
    room = dict(zip(("width", "height", "walls"), size, strict=True)) | {
        name: getattr(setup, name)
        for name in ("scale", "frames", "gravity", "friction", "restitution")
    }

    def row(body: Body) -> list[object]:
        shape = ("", body.width, body.height) if body.height else (body.width / 2, "", "")
        flags = ("yes" * body.is_fixed, "pass" * body.passes, "hollow" * (body.wall > 0))
        return [body.x, body.y, body.vx or "", *shape, body.density, *flags]

    rows = [row(body) for body in setup.bodies]
    rows += [["[bonds]"], ["a,b,kind,x,y,motor"]]
    rows += [[pin.a, pin.b, "hinge", pin.x, pin.y, pin.motor or ""] for pin in setup.hinges]
    for side in (round(body.width / body.wall) for body in setup.bodies if body.wall):
        full, hollow = ["gray"] * side, ["gray", *"." * (side - 2), "gray"]
        rows += [["[sprite hollow]"], [*full], *([*hollow] for _ in range(side - 2)), [*full]]
    columns = "x,y,vx,radius,width,height,density,fixed,collide,sprite"
    return Scene(room | {"origin": "center"}, columns, rows)


def filmed(setup: Setup, scene: Scene) -> list[Poses]:
    def poses(frame: int) -> Poses:
        rows = scene.table("bodies", str(frame))
        return np.array(
            [(float(r["x"]), float(r["y"]), math.radians(float(r["angle"]))) for r in rows]
        )

    return [poses(setup.frames * (sample + 1) // SAMPLES) for sample in range(SAMPLES)]


def add_body(world: pyb2d3.World, setup: Setup, body: Body) -> pyb2d3.Body:
    create = world.create_static_body if body.is_fixed else world.create_dynamic_body
    made = create(position=(body.x, body.y), linear_velocity=(body.vx, 0))
    shape = pyb2d3.shape_def(
        density=body.density,
        material=pyb2d3.surface_material(friction=setup.friction, restitution=setup.restitution),
        filter=pyb2d3.make_filter(mask_bits=0 if body.passes else 1),
    )
    half, thickness = body.width / 2, body.wall / 2
    if body.wall:
        for side in (thickness - half, half - thickness):
            made.create_shape(shape, pyb2d3.box(thickness, half, center=(side, 0)))
            made.create_shape(shape, pyb2d3.box(half - body.wall, thickness, center=(0, side)))
    elif body.height:
        made.create_shape(shape, pyb2d3.box(half, body.height / 2))
    else:
        made.create_shape(shape, pyb2d3.circle(radius=half))
    return made


def box2d(setup: Setup, steps: int, substeps: int) -> tuple[float, list[Poses]]:
    """Beyond its defaults, its contacts are as stiff as it allows."""
    world = pyb2d3.World(gravity=(0, -setup.gravity))
    world.sleeping_enabled = False
    if (steps, substeps) != DEFAULTS:
        world.set_contact_tuning(FPS * steps * substeps / 4, 10, 3)
    bodies = [add_body(world, setup, body) for body in setup.bodies + setup.slabs]
    for hinge in setup.hinges:
        a, b = setup.bodies[hinge.a], setup.bodies[hinge.b]
        world.create_revolute_joint(
            body_a=bodies[hinge.a],
            body_b=bodies[hinge.b],
            local_anchor_a=(hinge.x - a.x, hinge.y - a.y),
            local_anchor_b=(hinge.x - b.x, hinge.y - b.y),
            enable_motor=hinge.motor is not None,
            motor_speed=math.radians(hinge.motor or 0),
            max_motor_torque=1e8,
        )
    elapsed, samples, count = 0.0, [], setup.frames // SAMPLES * steps
    for _ in range(SAMPLES):
        elapsed += seconds(lambda: [world.step(1 / FPS / steps, substeps) for _ in range(count)])
        own = bodies[: len(setup.bodies)]
        samples.append(np.array([(b.position.x, b.position.y, b.angle) for b in own]))
    world.destroy()
    return elapsed, samples


def neighbours(places: NDArray[np.float64], reach: float) -> NDArray[np.intp]:
    """The pairs that are within `reach` along both axes."""
    order = np.argsort(places[:, 0])
    x, y = places[order].T
    pairs = [np.empty((0, 2), np.intp)]
    for ahead in range(1, len(order)):
        is_near = x[ahead:] - x[:-ahead] < reach
        if not is_near.any():
            break
        first = np.flatnonzero(is_near & (abs(y[ahead:] - y[:-ahead]) < reach))
        pairs.append(np.stack([order[first], order[first + ahead]], axis=1))
    return np.concatenate(pairs)


def overlap(setup: Setup, poses: Poses) -> float:
    """The deepest of two of the many equal bodies. For squares it is by separating axes."""
    usual = setup.bodies[-1]
    poses = poses[[body.width == usual.width for body in setup.bodies]]
    a, b = poses[neighbours(poses[:, :2], 1.5 * usual.width).T]
    offset = (b[:, 0] - a[:, 0]) + 1j * (b[:, 1] - a[:, 1])
    if not usual.height:
        return float((usual.width - abs(offset)).max(initial=0))
    turn = b[:, 2] - a[:, 2]
    reach = usual.width / 2 * (1 + abs(np.cos(turn)) + abs(np.sin(turn)))
    local = [offset * np.exp(-1j * pose[:, 2]) for pose in (a, b)]
    farthest = np.max([abs(part) for own in local for part in (own.real, own.imag)], axis=0)
    return float((reach - farthest).max(initial=0))


def joint_gap(setup: Setup, poses: Poses) -> float:
    places, turns = poses[:, 0] + 1j * poses[:, 1], np.exp(1j * poses[:, 2])

    def pin(hinge: rigid_scenes.Hinge, end: int) -> complex:
        body = setup.bodies[end]
        return complex(places[end] + turns[end] * complex(hinge.x - body.x, hinge.y - body.y))

    return max(abs(pin(hinge, hinge.a) - pin(hinge, hinge.b)) for hinge in setup.hinges)


def compare(setup: Setup) -> Table:
    name, measure = ("joint gap", joint_gap) if setup.bodies[-1].passes else ("overlap", overlap)

    def error(samples: list[Poses]) -> float:
        return max(measure(setup, poses) for poses in samples) / setup.scale

    scene = scene_of(setup)
    scene.generate("--set", "precision=exact")
    ours, rough = error(filmed(setup, scene)), error(box2d(setup, *DEFAULTS)[1])
    setting, theirs = DEFAULTS, rough
    for finer in FINER:
        if theirs > ours:
            setting, theirs = finer, error(box2d(setup, *finer)[1])
    one, two, default, equal = best_of(
        2,
        scene.generate,
        lambda: scene.generate(threads=2),
        lambda: box2d(setup, *DEFAULTS)[0],
        lambda: box2d(setup, *setting)[0],
    )
    notes = (
        f"{name} {ours:.2f} px against its {theirs:.2f} px at {setting[0]} x {setting[1]} substeps"
    )
    return [
        versus(setup.name, BOX2D, equal, one, notes),
        versus(setup.name, "Box2D at its defaults", default, one, f"its {name} is {rough:.2f} px"),
        threaded(setup.name, one, two),
    ]


def benchmark(setup: Callable[[], Setup]) -> Callable[[], Table]:
    return lambda: [VERSUS, *compare(setup())]

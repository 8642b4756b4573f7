"""The scenes with which Box2D benchmarks itself, and a rough pile, in metres and with y up."""

from dataclasses import dataclass, field

from discs import HEIGHT, WIDTH, Discs


@dataclass
class Body:
    """A box, which a `wall` above 0 makes hollow, or with no height a disc."""

    x: float
    y: float
    width: float
    height: float = 0
    vx: float = 0
    density: float = 1
    wall: float = 0
    is_fixed: bool = False
    passes: bool = False


@dataclass
class Hinge:
    a: int
    b: int
    x: float
    y: float
    motor: float | None = None


@dataclass
class Setup:
    """`scale` is the length of a pixel, and `slabs` are walls that Flipbook has from its room."""

    name: str
    scale: float
    frames: int
    bodies: list[Body]
    hinges: list[Hinge] = field(default_factory=list)
    gravity: float = 10
    friction: float = 0.6
    restitution: float = 0
    slabs: list[Body] = field(default_factory=list)


def pyramid() -> Setup:
    boxes = [
        Body(column + row / 2 - 49.5, row - 49.5, 1, 1)
        for row in range(100)
        for column in range(100 - row)
    ]
    return Setup("pyramid", 0.2, 120, [Body(0, -51, 200, 2, is_fixed=True), *boxes])


def smash() -> Setup:
    boxes = [
        Body(30 + 0.4 * column, 0.4 * (row - 40), 0.4, 0.4)
        for column in range(120)
        for row in range(80)
    ]
    return Setup("smash", 0.1, 100, [Body(-20, 0, 8, 8, vx=40, density=8), *boxes], gravity=0)


def tumbler() -> Setup:
    axle, drum = Body(0, 0, 0.1, is_fixed=True, passes=True), Body(0, 0, 21, 21, density=50, wall=1)
    boxes = [
        Body(0.4 * (column - 22), 0.4 * (row - 22), 0.25, 0.25)
        for row in range(45)
        for column in range(45)
    ]
    return Setup("tumbler", 0.025, 150, [axle, drum, *boxes], [Hinge(0, 1, 0, 0, motor=25)])


def joint_grid() -> Setup:
    bodies, hinges = [], []
    for column in range(100):
        for row in range(100):
            x, y, number = column - 50, 50 - row, 100 * column + row
            bodies.append(Body(x, y, 0.8, is_fixed=row == 0 and abs(x) <= 3, passes=True))
            if row > 0:
                hinges.append(Hinge(number - 1, number, x, y + 0.5))
            if column > 0 and not (bodies[-1].is_fixed and bodies[number - 100].is_fixed):
                hinges.append(Hinge(number - 100, number, x - 0.5, y))
    return Setup("joint grid", 0.2, 60, bodies, hinges)


def rough_pile() -> Setup:
    """A disc is a metre across, as Box2D likes."""
    scale = 1 / 6
    width, height = WIDTH * scale, HEIGHT * scale
    start = Discs(10_000, radius=3).start
    discs = [Body(x * scale - width / 2, height / 2 - y * scale, 1) for x, y, *_ in start]
    slabs = [Body(side * (width / 2 + 10), 0, 20, 2 * height, is_fixed=True) for side in (-1, 1)]
    slabs += [Body(0, side * (height / 2 + 10), 2 * width, 20, is_fixed=True) for side in (-1, 1)]
    return Setup("rough pile", scale, 600, discs, [], 500 * scale, 0.3, 0.3, slabs)

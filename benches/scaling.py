"""How time and memory grow with the bodies."""

import random
from collections.abc import Callable
from functools import partial

import stars
from harness import Scene, Table, best_of, duration, measure


def gas(count: int, friction: float = 0) -> Scene:
    """As dense as that of the gas benchmark, and square."""
    side = round((92 * count) ** 0.5)
    room = {"width": side, "height": side, "friction": friction}
    return Scene(room, "radius,speed,count", [(2, "0..200", count)])


def steps() -> Table:
    counts = (10_000, 100_000, 1_000_000)
    kinds: dict[str, Callable[[int], Scene]] = {
        "galaxy": lambda count: stars.scene(count, "galaxy", "tree"),
        "gas": gas,
        "gas with friction": partial(gas, friction=0.3),
    }
    table = [["A step of", *(f"{count:,}" for count in counts), "Growth", "Memory at a million"]]
    for name, make in kinds.items():
        scenes = [make(count) for count in counts]
        runs = (
            partial(s.frame_time, max(12, 2_000_000 // n))
            for s, n in zip(scenes, counts, strict=True)
        )
        small, middle, large = best_of(2, *runs)
        _, memory = measure(scenes[-1].command("--frames", "12", threads=2))
        growth = f"{middle / small:.1f}x, {large / middle:.1f}x"
        table.append([name, *map(duration, (small, middle, large)), growth, f"{memory:.0f} MB"])
    return table


def rough_pile(count: int) -> Scene:
    """Equally deep for any count."""
    room = {"width": round(0.128 * count), "height": 720, "frames": 180}
    physics = {"gravity": 500, "restitution": 0.3, "friction": 0.3}
    return Scene(room | physics, "radius,count", [(3, count)])


def scheduled(count: int, heading: list[str], row: Callable[[int], str]) -> Scene:
    """A grid of discs, and for each a row that ends in a time of its own."""
    dice, side = random.Random(1), round((400 * count) ** 0.5) + 100
    rows: list[tuple[object, ...]] = [
        (2, "0..5", count, "grid", 20),
        *((line,) for line in heading),
    ]
    rows += [(row(body), 2 * dice.random()) for body in range(count)]
    room = {"width": side, "height": side, "frames": 120}
    return Scene(room, "radius,speed,count,layout,spacing", rows)


def changes(count: int) -> Scene:
    return scheduled(count, ["[changes]", "body,setting,value,time"], lambda body: f"{body},vx,3")


def bonds(count: int) -> Scene:
    heading = ["[bonds]", "a,b,stiffness,start"]
    return scheduled(count, heading, lambda body: f"{body},{body ^ 1},50")


def runs() -> Table:
    counts = (2000, 20_000)
    kinds = {"rough pile": rough_pile, "a change each": changes, "a bond each": bonds}
    table = [["A run of", *(f"{count:,}" for count in counts), "Growth"]]
    for name, make in kinds.items():
        small, large = best_of(3, *(make(count).generate for count in counts))
        table.append([name, duration(small), duration(large), f"{large / small:.1f}x"])
    return table

"""How time and memory grow, how small a film is, and how quick a classic scene."""

import random
from collections.abc import Callable
from functools import partial

import stars
from harness import Scene, Table, best_of, duration, measure


def gas(count: int) -> Scene:
    """As dense as that of the gas benchmark, and square."""
    side = round((92 * count) ** 0.5)
    return Scene({"width": side, "height": side}, "radius,speed,count", [(2, "0..200", count)])


def scaling() -> Table:
    counts = (10_000, 100_000, 1_000_000)
    kinds: dict[str, Callable[[int], Scene]] = {
        "galaxy": lambda count: stars.scene(count, "galaxy", "tree"),
        "gas": gas,
    }
    table = [["A step of", *(f"{count:,}" for count in counts), "Growth", "Memory at a million"]]
    for name, make in kinds.items():
        scenes = [make(count) for count in counts]
        runs = (
            partial(s.frame_time, max(32, 3_000_000 // n))
            for s, n in zip(scenes, counts, strict=True)
        )
        small, middle, large = best_of(3, *runs)
        _, memory = measure(scenes[-1].command("--frames", "60", threads=2))
        growth = f"{middle / small:.1f}x, {large / middle:.1f}x"
        table.append([name, *map(duration, (small, middle, large)), growth, f"{memory:.0f} MB"])
    return table


def classic() -> Scene:
    """300 squares that attract and collide, as PyxDyn's users write them."""
    dice, scene = random.Random(1), Scene({}, "", [])
    lines = ["800,600,300,100000,60,200"]
    for index in range(300):
        x, y = 20 + 38 * (index % 20), 20 + 38 * (index // 20)
        lines.append(
            f"{x},{y},40,110,200,12,12,1000,{dice.uniform(-500, 500)},{dice.uniform(-500, 500)}"
        )
    scene.path.write_text("\n".join(lines) + "\n")
    scene.film = scene.film.with_suffix(".csv")
    return scene


def run() -> Table:
    count, frames = 100_000, 120
    galaxy = stars.scene(count, "galaxy", "auto")
    galaxy.generate(
        "--frames", str(frames - 1), "--set", "softening=2", "--set", "attraction=10", threads=2
    )
    size = galaxy.film.stat().st_size / (count * frames)
    (quick,) = best_of(10, classic().generate)
    return [
        ["Work", "Measured"],
        [
            f"`.flip` of a galaxy of {count:,}, {frames} frames",
            f"{size:.2f} bytes a body and frame",
        ],
        ["300 classic objects, 200 steps, to `input.csv`", duration(quick)],
    ]

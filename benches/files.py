"""How small a film is, and how quick a classic scene."""

import random

import stars
from harness import Scene, Table, best_of, duration


def classic() -> Scene:
    """300 squares that attract and collide, as PyxDyn's users write them."""
    rng, scene = random.Random(1), Scene({}, "", [])
    lines = ["800,600,300,100000,60,200"]
    for index in range(300):
        x, y = 20 + 38 * (index % 20), 20 + 38 * (index // 20)
        lines.append(
            f"{x},{y},40,110,200,12,12,1000,{rng.uniform(-500, 500)},{rng.uniform(-500, 500)}"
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

"""Leapfrog steps of many attracting bodies, beside REBOUND's tree at an opening angle of 0.5."""

from functools import partial

import stars
from harness import VERSUS, Table, best_of, duration, threaded, versus
from stars import REBOUND, Rebound, Stars


def compare(count: int, layout: str, name: str) -> Table:
    ours, steps = Stars(count, layout, "tree"), max(10, 4_000_000 // count)
    tidy, untidy = Rebound(ours, "tree", ours.morton_order()), Rebound(ours, "tree")
    one, two, theirs = best_of(
        3,
        lambda: ours.scene.frame_time(steps),
        lambda: ours.scene.frame_time(steps, threads=2),
        tidy.step,
    )
    work = f"{count:,} {name}"
    errors = f"error {100 * ours.error(ours.pulls):.2f} % against its {100 * tidy.error:.1f} %"
    return [
        versus(work, f"{REBOUND}, sorted", theirs, one, errors),
        versus(work, f"{REBOUND}, unsorted", untidy.step(), one),
        threaded(work, one, two),
    ]


def run() -> Table:
    table = [VERSUS]
    for count in (100_000, 1_000_000):
        table += compare(count, "random", "uniform") + compare(count, "galaxy", "clustered")
    return table


def crossover() -> Table:
    """Where `auto` should go from `simd` to `tree`."""
    table = [["Bodies of a galaxy", "A step of `simd`", "A step of `tree`"]]
    for count in (500, 700, 1000, 1400, 2000, 4000):
        scenes = (stars.scene(count, "galaxy", engine) for engine in ("simd", "tree"))
        times = best_of(3, *(partial(scene.frame_time, 200) for scene in scenes))
        table.append([f"{count:,}", *map(duration, times)])
    return table

"""A pyramid of boxes, 40 wide, beside Rapier with nothing around it."""

import math
import os
import subprocess
from functools import partial

from harness import BINARIES, VERSUS, Scene, Table, best_of, duration

WIDTH, SIDE, FRAMES, FLOOR = 40, 20, 600, 900


def run() -> Table:
    room = {"height": FLOOR, "frames": FRAMES, "gravity": 500, "friction": 0.6, "restitution": 0}
    rows = [
        (512, FLOOR - SIDE * (row + 0.5), SIDE, SIDE, WIDTH - row, "line", SIDE)
        for row in range(WIDTH)
    ]
    scene = Scene(room, "x,y,width,height,count,layout,spacing", rows)
    moved: list[float] = []

    def bare(threads: int) -> float:
        command = [str(BINARIES / "examples" / "bare_rapier"), str(WIDTH), str(FRAMES)]
        environment = os.environ | {"RAYON_NUM_THREADS": str(threads)}
        elapsed, distance = map(float, subprocess.check_output(command, env=environment).split())
        moved.append(distance)
        return elapsed

    table = [VERSUS]
    for threads, work in [(1, "pyramid"), (2, "pyramid, two threads")]:
        ours, theirs = best_of(7, partial(scene.generate, threads=threads), partial(bare, threads))
        top = scene.table("bodies", "last")[-1]
        sag = math.dist((float(top["x"]), float(top["y"])), rows[-1][:2])
        notes = f"the top moves {sag:.1f} px against its {moved[-1]:.1f} px"
        ratio = f"{theirs / ours:.2f}x"
        table.append([work, "Rapier 0.36 alone", duration(theirs), duration(ours), ratio, notes])
    return table

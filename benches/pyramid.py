"""A pyramid of boxes, 40 wide."""

import math

from harness import Scene, Table, best_of, duration

WIDTH, SIDE, FRAMES, FLOOR = 40, 20, 600, 900


def run() -> Table:
    room = {"height": FLOOR, "frames": FRAMES, "gravity": 500, "friction": 0.6, "restitution": 0}
    rows = [
        (512, FLOOR - SIDE * (row + 0.5), SIDE, SIDE, WIDTH - row, "line", SIDE)
        for row in range(WIDTH)
    ]
    scene = Scene(room, "x,y,width,height,count,layout,spacing", rows)
    (ours,) = best_of(7, scene.generate)
    top = scene.table("bodies", "last")[-1]
    sag = math.dist((float(top["x"]), float(top["y"])), rows[-1][:2])
    return [["Work", "Time", "The top moves"], ["pyramid", duration(ours), f"{sag:.1f} px"]]

"""Live formulas on many bodies, and the lessons of the gallery."""

import subprocess
import tempfile
from functools import partial
from pathlib import Path

from harness import BINARIES, Scene, Table, best_of, duration, seconds

ROOM = {"width": 4000, "height": 4000, "origin": "center"}
FORMULAS = ["20*sin(3*t)", "-0.1*x+60*sin(4*t)", "50*sin(y/200+t)-0.2*vx"]
LESSONS = Path(__file__).parent.parent / "samples" / "lessons"


def formulas() -> Table:
    table = [["100,000 discs", "`fx`", "A frame with it", "With `drag` alone", "Ratio"]]
    for label, collide in [("that pass", "pass"), ("that collide", "bounce")]:
        room, columns = {**ROOM, "collide": collide}, "radius,mass,speed,count,fx"
        scenes = [Scene({**room, "drag": 0.2}, columns, [[1, 1, 50, 100_000]])]
        scenes += [Scene(room, columns, [[1, 1, 50, 100_000, formula]]) for formula in FORMULAS]
        drag, *times = best_of(3, *(partial(scene.frame_time, 60) for scene in scenes))
        for formula, time in zip(FORMULAS, times, strict=True):
            table.append(
                [label, f"`{formula}`", duration(time), duration(drag), f"{time / drag:.1f}"]
            )
    return table


def gallery() -> Table:
    with tempfile.TemporaryDirectory() as folder:

        def generate(scene: Path) -> float:
            command = [str(BINARIES / "datagen"), str(scene), f"{folder}/film.flip", "--quiet"]
            return seconds(lambda: subprocess.run([*command, "--threads", "1"], check=True))

        scenes = sorted(LESSONS.glob("*.csv"))
        times = best_of(3, *(partial(generate, scene) for scene in scenes))
    slowest = sorted(zip(times, scenes, strict=True), reverse=True)[:4]
    return [["Lesson", "Time"], *([f"`{scene.stem}`", duration(time)] for time, scene in slowest)]

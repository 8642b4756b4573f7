"""Decoding and drawing at 1920x1080 on all cores, beside pygame drawing the same discs."""

import os
import subprocess
from collections.abc import Callable

from harness import BINARIES, Scene, Table, best_of, measure, seconds

os.environ.update(SDL_VIDEODRIVER="dummy", PYGAME_HIDE_SUPPORT_PROMPT="1")
import pygame

SIZE = (1920, 1080)


def filmed(count: int, radius: float, frames: int) -> Scene:
    room = {"width": SIZE[0], "height": SIZE[1], "collide": "pass", "frames": frames - 1}
    scene = Scene(room, "radius,speed,count", [(radius, "0..200", count)])
    scene.generate(threads=2)
    return scene


def export(scene: Scene, frames: str = "all") -> tuple[float, float]:
    """The seconds and megabytes of all of `play`, with the pixels thrown away."""
    command = [str(BINARIES / "play"), "export", str(scene.film), "-", "--quiet"]
    return measure([*command, "--frames", frames], stdout=subprocess.DEVNULL)


def pygame_frame(scene: Scene) -> Callable[[], float]:
    """It is handed the positions as a list, so it decodes nothing. Nor does it smooth edges."""
    rows = scene.table("bodies", "60")
    discs = [((float(row["x"]), float(row["y"])), float(row["radius"])) for row in rows]
    surface, circle, color = pygame.Surface(SIZE), pygame.draw.circle, pygame.Color("gold")

    def draw() -> None:
        surface.fill(0)
        for centre, radius in discs:
            circle(surface, color, centre, radius)

    return lambda: seconds(draw)


def run() -> Table:
    short, long, million = (
        filmed(100_000, 1.5, 120),
        filmed(100_000, 1.5, 1200),
        filmed(10**6, 0.5, 120),
    )
    ours, many, theirs = best_of(
        3, lambda: export(long)[0] / 1200, lambda: export(million)[0] / 120, pygame_frame(short)
    )
    jumps = (min(export(long, str(frame))[0] for _ in range(3)) for frame in range(1100, 1150))
    memory = [f"{export(scene)[1]:.0f}" for scene in (short, long)]
    return [
        ["1920x1080", "Measured"],
        ["100,000 discs of radius 1.5", f"{1 / ours:.0f} frames a second"],
        [f"The same in pygame {pygame.__version__}", f"{1 / theirs:.1f}, so {theirs / ours:.1f}x"],
        ["A million discs of radius 0.5", f"{1 / many:.0f} frames a second"],
        ["Start and jump to a frame of the 100,000, worst of 50", f"{max(jumps) * 1e3:.0f} ms"],
        ["Memory for 120 frames and for 1,200", " and ".join(memory) + " MB"],
    ]

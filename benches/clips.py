"""Labelled clips of three balls, beside the script that one would write for them."""

import itertools
import os
import random
import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import numpy.typing as npt
from harness import BINARIES, VERSUS, Scene, Table, seconds, versus

os.environ["PYGAME_HIDE_SUPPORT_PROMPT"] = "1"
import pygame
import pymunk

CLIPS = int(os.environ.get("CLIPS", 10_000))
SIDE, FRAMES, RADIUS, SPEED = 64, 100, 6, 60
COLORS = ["red", "lime", "blue"]
# All clips as `.npy` would be 29 GB, so the two take turns and each batch is deleted.
BATCH = 250

Save = Callable[[Path, npt.ArrayLike], None]


def script(seed: int, folder: Path, save: Save) -> None:
    rng, space = random.Random(seed), pymunk.Space()
    corners = [(0, 0), (SIDE, 0), (SIDE, SIDE), (0, SIDE), (0, 0)]
    shapes = [pymunk.Segment(space.static_body, a, b, 0) for a, b in itertools.pairwise(corners)]
    balls: list[pymunk.Body] = []
    while len(balls) < len(COLORS):
        ball = pymunk.Body(1, float("inf"))
        ball.position = rng.uniform(RADIUS, SIDE - RADIUS), rng.uniform(RADIUS, SIDE - RADIUS)
        ball.velocity = rng.uniform(-SPEED, SPEED), rng.uniform(-SPEED, SPEED)
        if all(abs(ball.position - other.position) > 2 * RADIUS for other in balls):
            balls.append(ball)
    circles = [pymunk.Circle(ball, RADIUS) for ball in balls]
    for shape in (*shapes, *circles):
        shape.elasticity = 1
    space.add(*balls, *shapes, *circles)
    picture, labels = pygame.Surface((SIDE, SIDE)), pygame.Surface((SIDE, SIDE), depth=32)
    colors = np.empty((FRAMES, SIDE, SIDE, 3), np.uint8)
    masks = np.empty((FRAMES, SIDE, SIDE), np.uint32)
    for frame in range(FRAMES):
        picture.fill(0)
        labels.fill(0)
        for number, (ball, color) in enumerate(zip(balls, COLORS, strict=True)):
            place = ball.position
            pygame.draw.circle(picture, color, place, RADIUS)
            pygame.draw.circle(labels, number + 1, place, RADIUS)
        colors[frame] = pygame.surfarray.pixels3d(picture).swapaxes(0, 1)
        masks[frame] = pygame.surfarray.pixels2d(labels).T
        space.step(1 / 60)
    save(folder / f"{seed}-color", colors)
    save(folder / f"{seed}-mask", masks)


def race(kind: str, save: Save) -> list[str]:
    room = {"width": SIDE, "height": SIDE, "frames": FRAMES - 1}
    speed = f"-{SPEED}..{SPEED}"
    scene = Scene(room, "vx,vy,radius,color", [(speed, speed, RADIUS, color) for color in COLORS])
    folder, flags = scene.path.with_name("clips"), ["--quiet", "--threads", "1"]

    def ours(seeds: range) -> None:
        sweep = ["sweep", str(scene.path), str(folder), "--seeds", f"{seeds[0]}..{seeds[-1]}"]
        subprocess.run([BINARIES / "datagen", *sweep, *flags], check=True)
        for layer in ("color", "mask"):
            export = ["export", str(folder), f"{folder}/{{name}}-{layer}.{kind}", "--layer", layer]
            subprocess.run([BINARIES / "play", *export, *flags], check=True)

    def theirs(seeds: range) -> None:
        for seed in seeds:
            script(seed, folder, save)

    times, sizes = [0.0, 0.0], [0, 0]
    for first, (side, make) in itertools.product(range(0, CLIPS, BATCH), enumerate((theirs, ours))):
        folder.mkdir()
        times[side] += seconds(partial(make, range(first, first + BATCH)))
        sizes[side] += sum(file.stat().st_size for file in folder.glob(f"*.{kind}"))
        shutil.rmtree(folder)
    notes = f"{sizes[1] / CLIPS / 1e3:,.0f} kB a clip against its {sizes[0] / CLIPS / 1e3:,.0f} kB"
    return versus(f"clips as `.{kind}`", "pymunk and pygame", times[0], times[1], notes)


def run() -> Table:
    return [VERSUS, race("npz", np.savez_compressed), race("npy", np.save)]

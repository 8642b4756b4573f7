"""The time from a click in `play edit` until the film with the new body is on screen."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import numpy as np
from harness import BINARIES, Scene, Table, duration
from numpy.typing import NDArray

WIDTH, HEIGHT, CLICKS = 800, 600, 9
ROOMS: dict[str, dict[str, object]] = {
    "gas": {},
    "attraction": {"attraction": 200},
    "pile": {"gravity": 500, "restitution": 0.5},
}
Pixels = NDArray[np.uint32]


@contextmanager
def running(command: list[str], display: str = "") -> Iterator[subprocess.Popen[str]]:
    environment = os.environ | {"DISPLAY": display}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.terminate()


@contextmanager
def screen() -> Iterator[tuple[str, Pixels]]:
    """A display, and its pixels as they change."""
    with tempfile.TemporaryDirectory() as folder:
        flags = ["-screen", "0", "1280x800x24", "-nolisten", "tcp", "-fbdir", folder, "-noreset"]
        with running(["Xvfb", "-displayfd", "1", *flags]) as server:
            assert server.stdout
            display = ":" + server.stdout.readline().strip()
            file = Path(folder) / "Xvfb_screen0"
            start = file.stat().st_size - 4 * 1280 * 800
            yield display, np.memmap(file, np.uint32, "r", start, (800, 1280))


def wait_for(condition: Callable[[], object]) -> None:
    limit = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < limit, "the editor does not answer"
        time.sleep(0.0005)


def latencies(room: dict[str, object], second: int) -> list[float]:
    size = {"width": WIDTH, "height": HEIGHT}
    scene = Scene(size | room, "speed,radius,color,count", [(100, 6, "white", 100)])
    command = [str(BINARIES / "play"), "edit", str(scene.path)]
    with screen() as (display, pixels), running(command, display):

        def xdotool(line: str) -> str:
            environment = os.environ | {"DISPLAY": display}
            return subprocess.check_output(["xdotool", *line.split()], env=environment, text=True)

        window = xdotool("search --sync --onlyvisible --name Flipbook").strip()
        place = dict(
            line.split("=") for line in xdotool(f"getwindowgeometry --shell {window}").split()
        )
        picture = pixels[int(place["Y"]) :, int(place["X"]) :]

        def wait_until_idle() -> None:
            wait_for(
                lambda: f"paused at frame {60 * second} " in xdotool(f"getwindowname {window}")
            )
            time.sleep(0.3)

        wait_for(lambda: "paused" in xdotool(f"getwindowname {window}"))
        xdotool(f"windowfocus --sync {window} key d" + " Next" * second)
        wait_until_idle()
        spots = ((x, y) for y in range(40, HEIGHT, 10) for x in range(40, WIDTH - 40, 10))
        x, y = next(
            (x, y)
            for x, y in spots
            if not (picture[y - 25 : y + 25, x - 25 : x + 25] & 0xFFFFFF).any()
        )
        xdotool(f"mousemove --window {window} {x} {y}")
        times = []
        for _ in range(CLICKS):
            start = time.perf_counter()
            click = subprocess.Popen(
                ["xdotool", "click", "1"], env=os.environ | {"DISPLAY": display}
            )
            # Only the film fills a disc: the editor itself draws its outline and some dots.
            wait_for(lambda: (picture[y - 10 : y + 10, x - 10 : x + 10] & 0xFFFFFF).all())
            times.append(time.perf_counter() - start)
            click.wait()
            xdotool("key ctrl+z")
            wait_until_idle()
    return times


def run() -> Table:
    table = [["100 bodies", "In frame 0", "Slowest", "In frame 300", "Slowest"]]
    for name, room in ROOMS.items():
        runs = [latencies(room, second) for second in (0, 5)]
        table.append(
            [name, *(duration(sum_up(times)) for times in runs for sum_up in (median, max))]
        )
    return table

"""The show's samples: simulating them, drawing them on all cores, and making their sound."""

import json
import subprocess
import tempfile
from pathlib import Path

from harness import BINARIES, Table, best_of, duration, seconds

SAMPLES = Path(__file__).parent.parent / "samples"
NAMES = ["rings", "race", "mosaic", "glass", "chaos"]


def timed(program: str, *arguments: object) -> float:
    command = [str(BINARIES / program), *map(str, arguments), "--quiet"]
    return seconds(lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL))


def row(name: str, folder: Path) -> list[str]:
    film = folder / f"{name}.flip"
    simulating = timed("datagen", SAMPLES / f"{name}.csv", film)
    about = json.loads(subprocess.check_output([BINARIES / "play", "info", "--json", film]))
    (drawing,) = best_of(3, lambda: timed("play", "export", film, "-"))
    sound = duration(timed("play", "export", film, folder / "a.wav")) if about["sound"] else "-"
    frames = about["frames"]
    return [name, f"{frames:,}", duration(simulating), f"{frames / drawing:.0f}", sound]


def run() -> Table:
    with tempfile.TemporaryDirectory() as folder:
        rows = [row(name, Path(folder)) for name in NAMES]
    return [["Sample", "Frames", "Simulating", "Pictures a second", "Its sound"], *rows]

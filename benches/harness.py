"""Runs the built programs, and times them beside a peer."""

import csv
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

BINARIES = Path(__file__).parent.parent / "target" / "release"
Table = list[list[str]]


VERSUS = ["Work", "Against", "Its time", "Flipbook's", "Speed", "Notes"]


def duration(time: float) -> str:
    return f"{time:.3g} s" if time >= 1 else f"{time * 1e3:.3g} ms"


def versus(work: str, peer: str, theirs: float, ours: float, notes: str = "-") -> list[str]:
    return [work, peer, duration(theirs), duration(ours), f"{theirs / ours:.1f}x", notes]


def threaded(work: str, one: float, two: float) -> list[str]:
    return versus(f"{work}, two threads", "Flipbook on one", one, two)


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def measure(command: list[str], stdout: int | None = None) -> tuple[float, float]:
    """A command's seconds and its most memory in megabytes, as GNU time tells it."""
    with tempfile.NamedTemporaryFile("r") as report:
        timed = ["time", "--format", "%M", "--output", report.name, *command]
        elapsed = seconds(lambda: subprocess.run(timed, stdout=stdout, check=True))
        return elapsed, int(report.read()) * 1024 / 1e6


def best_of(rounds: int, *contestants: Callable[[], float]) -> list[float]:
    """Each contestant's least time. They take turns, so that noise falls on all alike."""
    times = [[contestant() for contestant in contestants] for _ in range(rounds)]
    return [min(column) for column in zip(*times, strict=True)]


class Scene:
    """A scene in a scratch folder, and the film that was last made of it."""

    def __init__(
        self, room: Mapping[str, object], columns: str, rows: Iterable[Iterable[object]]
    ) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self.path = Path(self._folder.name) / "scene.csv"
        self.film = self.path.with_name("film.flip")
        lines = ["[room]", *(f"{name},{value}" for name, value in room.items())]
        lines += ["[bodies]", columns, *(",".join(map(str, row)) for row in rows)]
        self.path.write_text("\n".join(lines) + "\n")

    def command(self, *flags: str, threads: int = 1) -> list[str]:
        self.film.unlink(missing_ok=True)
        command = [str(BINARIES / "datagen"), str(self.path), str(self.film), "--quiet"]
        return [*command, "--threads", str(threads), *flags]

    def generate(self, *flags: str, threads: int = 1) -> float:
        """The seconds that all of `datagen` takes, from its start to its exit."""
        command = self.command(*flags, threads=threads)
        return seconds(lambda: subprocess.run(command, check=True))

    def frame_time(self, frames: int, *flags: str, threads: int = 1) -> float:
        """The seconds of a frame, film included: a whole run, less one that ends at frame 0."""
        start_up = min(self.generate("--frames", "0", *flags, threads=threads) for _ in range(2))
        return (self.generate("--frames", str(frames), *flags, threads=threads) - start_up) / frames

    def table(self, name: str, frames: str = "all") -> list[dict[str, str]]:
        command = [str(BINARIES / "play"), "table", str(self.film), name, "--frames", frames]
        return list(csv.DictReader(subprocess.check_output(command, text=True).splitlines()))

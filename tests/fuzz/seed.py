"""Fills `corpus` from the samples. It needs `datagen` on the PATH, NumPy and zstandard."""

import shutil
import subprocess
import sys
from pathlib import Path

import zstandard

HERE = Path(__file__).parent
ROOT = HERE.parent.parent
sys.path.append(str(ROOT / "formats"))
from read_flip import records  # noqa: E402

SMALL = ["cradle", "classic", "double-pendulum", "dominoes", "sprites", "binary-star"]


def main() -> None:
    scenes, texts, flips = folders = [HERE / "corpus" / n for n in ("scene", "text", "flip")]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    for sample in (ROOT / "samples").glob("*.csv"):
        shutil.copy(sample, scenes)
    for number, name in enumerate(SMALL):
        film, precision = flips / f"{name}.flip", ["exact", "0.1"][number % 2]
        for out in (texts / f"{name}.csv", film):
            flags = ["--frames", "2", "--set", f"precision={precision}", "--quiet"]
            subprocess.run(["datagen", str(scenes / f"{name}.csv"), str(out), *flags], check=True)
        last = dict(records(str(film)))
        parts = (last[b"HEAD"], last[b"CHNK"][12:])
        plain = (zstandard.ZstdDecompressor().decompressobj().decompress(part) for part in parts)
        (flips / name).write_bytes(b"\0".join(plain))


if __name__ == "__main__":
    main()

"""Fills `corpus` from the samples. It needs `datagen` on the PATH, NumPy and zstandard."""

import itertools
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
FORMULAS = [
    "-k*(x - 1 cm) + if(0 < t <= 2; 5 N*sin(2 rad/s*t + pi/2); b[2].vx*1 kg/s)",
    "1/60 s..2*10^-3 km/h",
    "atan2(i, n)*180/pi + mod(slope, 90°) + sqrt(c²)*50%",
    "0 0 (2*c) 0 5 8 cm",
    "M 0 0 Q (c/2) -(1 m) 4 0",
    "mass [kg m^-2]",
    "{{ {sun.speed/(1 µm/ms):+.2e} {t:.1%} }}",
]


def main() -> None:
    scenes, texts, flips = folders = [HERE / "corpus" / n for n in ("scene", "text", "flip")]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
    for sample in (ROOT / "samples").glob("*.csv"):
        shutil.copy(sample, scenes)
    formulas = HERE / "corpus" / "formula"
    formulas.mkdir(exist_ok=True)
    for place, (number, formula) in itertools.product(range(13), enumerate(FORMULAS)):
        (formulas / f"{place}-{number}").write_bytes(bytes([place]) + formula.encode())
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

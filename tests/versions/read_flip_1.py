"""Reads a `.flip` film as flip.md specifies it. Needs NumPy and zstandard.

for frame in frames("film.flip"):
    print(frame.time, frame.bodies["id"], frame.bodies["x"])
"""

import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import zstandard

Table = dict[str, Any]  # One array for each column.

REAL = {"radius", "width", "height", "mass", "rest", "pin_x", "pin_y", "time", "x", "y", "impulse"}
TOTALS = "mass px py angular_momentum kinetic potential collisions".split()
CAST = "id look member radius width height color mass fixed".split()
BONDS = "id a b kind weave rest pin_x pin_y".split()
EVENTS = "time kind a b x y impulse".split()
MOTION = {"vx": 4, "vy": 4, "x": 0, "y": 0, "angle": 8, "spin": 8}  # With the flag that each needs.


@dataclass
class Frame:
    time: float
    totals: dict[str, float]
    bodies: Table
    bonds: Table
    events: Table


def records(path: str) -> Iterator[tuple[bytes, bytes]]:
    """The kind and payload of each whole record."""
    with open(path, "rb") as file:
        if file.read(12) != b"\x89FLIP\r\n\x1a\x01\0\0\0":
            raise ValueError(f"{path} is no .flip of version 1")
        while len(head := file.read(12)) == 12:
            kind, length, checksum = struct.unpack("<4sII", head)
            if checksum != zlib.crc32(head[:8]):
                raise ValueError(f"{path} is damaged")
            if len(rest := file.read(length + 4)) < length + 4:
                return
            if int.from_bytes(rest[-4:], "little") != zlib.crc32(head[:8] + rest[:-4]):
                raise ValueError(f"{path} is damaged")
            yield kind, rest[:-4]


def frames(path: str) -> Iterator[Frame]:
    for kind, payload in records(path):
        if kind == b"CHNK":
            chunk = Chunk(zstandard.ZstdDecompressor().decompressobj().decompress(payload[12:]))
            yield from (chunk.frame() for _ in range(int.from_bytes(payload[8:12], "little")))


class Chunk:
    def __init__(self, data: bytes) -> None:
        self.data = io.BytesIO(data)
        # Beside its cast, each list keeps what the next frame is predicted from.
        state = [f"{name}.{part}" for name in MOTION for part in ("last", "change")]
        self.bodies = {name: np.zeros(0, np.int64) for name in (*CAST, *state, "age")}
        self.bonds = {name: np.zeros(0, np.int64) for name in (*BONDS, "length")}

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.data.read(struct.calcsize("<" + layout)))

    def column(self, count: int) -> Any:  # noqa: ANN401
        (width,) = self.unpack("B")
        planes = np.zeros((count, 8), np.uint8)
        planes[:, :width] = (
            np.frombuffer(self.data.read(width * count), np.uint8).reshape(width, count).T
        )
        code = planes.view("<u8")[:, 0]
        return (code >> 1).view(np.int64) ^ -(code & 1).view(np.int64)

    def table(self, names: list[str]) -> Table:
        (count,) = self.unpack("I")
        table = {name: np.zeros(count, np.int64) for name in names}
        for start in range(0, count, 16_384):
            for block in (table[name][start : start + 16_384] for name in names):
                block[:] = np.cumsum(self.column(len(block)))
        return table

    def recast(self, old: Table, names: list[str]) -> Table:
        """The list less those that are gone, with the cast added or put in place."""
        gone, cast = self.table(["id"])["id"], self.table(names)
        stays = ~np.isin(old["id"], gone)
        ids = np.union1d(old["id"][stays], cast["id"])
        new = {name: np.zeros(len(ids), np.int64) for name in old}
        for source, rows in ((old, stays), (cast, slice(None))):
            places = np.searchsorted(ids, source["id"][rows])
            for name, values in source.items():
                new[name][places] = values[rows]
        return new

    def frame(self) -> Frame:
        flags, time = self.unpack("Bd")
        steps = dict(zip(("x", "vx"), self.unpack("2d"), strict=True)) if flags & 1 else {}
        totals = dict(zip(TOTALS, self.unpack("6dQ"), strict=True)) if flags & 2 else {}
        state = self.bodies = self.recast(self.bodies, CAST)
        bodies, count = typed({name: state[name] for name in CAST}), len(state["id"])
        for name, needs in MOTION.items():
            last, change = state[f"{name}.last"], state[f"{name}.change"]
            if flags & needs != needs:
                last[:] = change[:] = 0
                continue
            stored = self.column(count) if count else last
            if flags & 5 == 5 and name in ("x", "y"):
                last += state[f"v{name}.last"] - (state[f"v{name}.change"] >> 1) + stored
            else:
                last += change + stored
                change[:] = np.where(state["age"] > 0, change + stored, 0)
            step = steps.get(name.replace("y", "x"))
            bodies[name] = last * step if step else last.copy().view(np.float64)
        state["age"] += 1
        return Frame(time, totals, bodies, self.loaded_bonds(), typed(self.table(EVENTS)))

    def loaded_bonds(self) -> Table:
        (count,) = self.unpack("I")
        if count == 0:
            self.bonds = {name: values[:0] for name, values in self.bonds.items()}
            return typed(self.bonds | {"force": np.zeros(0)})
        self.bonds = self.recast(self.bonds, BONDS)
        loads = {}
        for name in ("length", "force"):
            (step,), numbers = self.unpack("d"), self.column(count)
            if name == "length":
                numbers = self.bonds["length"] = self.bonds["length"] + numbers
            loads[name] = numbers * step if step else numbers.view(np.float64)
        return typed(self.bonds) | loads


def typed(table: Table) -> Table:
    return {
        name: values.view(np.float64) if name in REAL else values for name, values in table.items()
    }

"""Reads a `.flip` film as flip.md specifies it. Needs NumPy and zstandard.

for frame in frames("film.flip"):
    print(frame.time, frame.bodies["id"], frame.bodies["x"])
"""

import csv
import io
import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import dropwhile, takewhile
from typing import Any

import numpy as np
import zstandard

Table = dict[str, Any]  # One array for each column.

REAL = {"radius", "width", "height", "mass", "rest", "pin_x", "pin_y", "time", "x", "y", "impulse"}
REAL |= {"thickness", "arc", "axis_x", "axis_y", "min", "max", "moment", "value"}
REAL |= {"centre_x", "centre_y", "left", "top", "right", "bottom", "position", "ease", "speed"}
TOTALS = "mass px py angular_momentum kinetic potential collisions".split()
CAST = "id look member radius width height color mass fixed".split()
RING = ["thickness", "arc"]
BONDS = "id a b kind weave rest pin_x pin_y".split()
EVENTS = "time kind a b x y impulse".split()
GEOMETRY = "id pin_x pin_y axis_x axis_y min max color width".split()
SHARDS = "id centre_x centre_y left top right bottom corners".split()
CUES = "time sound number x y speed".split()
PULLEYS = "bond id anticlockwise".split()
FORCES = "fx fy x y torque".split()
MOTION = {"vx": 4, "vy": 4, "x": 0, "y": 0, "angle": 8, "spin": 8}  # With the flag that each needs.


@dataclass
class Frame:
    time: float
    totals: dict[str, float]
    bodies: Table
    bonds: Table
    events: Table
    bond_geometry: Table
    pulleys: Table
    inertias: Table
    forces: Table | None  # None if they are not stored.
    contact_impulses: Table
    variables: dict[str, float | str]
    shards: dict[int, Table]  # By id: the numbers of each, and its `points`.
    view_changes: list[Table]
    cues: Table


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
    names: list[str] = []
    before: dict[bytes, bytes] = {}  # The records since the last chunk.
    for kind, payload in records(path):
        if kind == b"HEAD":
            names = variable_names(decompress(payload).decode())
        if kind != b"CHNK":
            before[kind] = payload
            continue
        supplement = decompress(before[b"SUPP"]) if b"SUPP" in before else None
        chunk = Chunk(Stream(decompress(payload[12:])), Stream(supplement), names)
        entries = struct.iter_unpack("<2d", before.get(b"LDGR", b""))
        for _ in range(int.from_bytes(payload[8:12], "little")):
            frame = chunk.frame()
            frame.totals.update(zip(("heat", "work"), next(entries, ()), strict=False))
            yield frame
        before = {}


def decompress(data: bytes) -> bytes:
    return zstandard.ZstdDecompressor().decompressobj().decompress(data)


def variable_names(head: str) -> list[str]:
    csv.field_size_limit(max(csv.field_size_limit(), len(head)))
    rows = dropwhile(lambda row: row != ["[variables]"], csv.reader(io.StringIO(head)))
    next(rows, None)
    table = list(takewhile(lambda row: not row[0].startswith("["), rows))
    return [row[table[0].index("name")] for row in table[1:]]


class Stream:
    """The content of a chunk or a supplement. One that is absent reads as zeros."""

    def __init__(self, data: bytes | None) -> None:
        self.read = bytes if data is None else io.BytesIO(data).read

    def unpack(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack("<" + layout, self.read(struct.calcsize("<" + layout)))

    def column(self, count: int) -> Any:  # noqa: ANN401
        (width,) = self.unpack("B")
        planes = np.zeros((count, 8), np.uint8)
        planes[:, :width] = (
            np.frombuffer(self.read(width * count), np.uint8).reshape(width, count).T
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


class Chunk:
    def __init__(self, data: Stream, supplement: Stream, variables: list[str]) -> None:
        self.data, self.supplement, self.variables = data, supplement, variables
        # Beside its cast, each list keeps what the next frame is predicted from.
        state = [f"{name}.{part}" for name in MOTION for part in ("last", "change")]
        self.bodies = empty([*CAST, *RING, *state, "age"])
        self.bonds = empty([*BONDS, "length"])
        self.geometry, self.pulleys = empty(GEOMETRY), empty(PULLEYS)
        self.inertias = empty(["id", "moment"])
        self.force_bits = np.zeros((0, 5), np.int64)
        self.shards: dict[int, Table] = {}
        self.view_changes: list[Table] = []

    def recast(self, old: Table, names: list[str], supplied: list[str]) -> Table:
        """The list less those that are gone, with the cast added or put in place."""
        gone, cast = self.data.table(["id"])["id"], self.data.table(names)
        more = self.supplement.table(["id", *supplied])
        for name in supplied:
            cast.setdefault(name, np.zeros_like(cast["id"]))
            cast[name][np.searchsorted(cast["id"], more["id"])] = more[name]
        stays = ~np.isin(old["id"], gone)
        ids = np.union1d(old["id"][stays], cast["id"])
        new = {name: np.zeros(len(ids), np.int64) for name in old}
        for source, rows in ((old, stays), (cast, slice(None))):
            places = np.searchsorted(ids, source["id"][rows])
            for name, values in source.items():
                new[name][places] = values[rows]
        return new

    def frame(self) -> Frame:
        flags, time = self.data.unpack("Bd")
        steps = dict(zip(("x", "vx"), self.data.unpack("2d"), strict=True)) if flags & 1 else {}
        totals = dict(zip(TOTALS, self.data.unpack("6dQ"), strict=True)) if flags & 2 else {}
        state = self.bodies = self.recast(self.bodies, CAST, RING)
        bodies, count = typed({name: state[name] for name in CAST + RING}), len(state["id"])
        for name, needs in MOTION.items():
            last, change = state[f"{name}.last"], state[f"{name}.change"]
            if flags & needs != needs:
                last[:] = change[:] = 0
                continue
            stored = self.data.column(count) if count else last
            if flags & 5 == 5 and name in ("x", "y"):
                last += state[f"v{name}.last"] - (state[f"v{name}.change"] >> 1) + stored
            else:
                last += change + stored
                change[:] = np.where(state["age"] > 0, change + stored, 0)
            step = steps.get(name.replace("y", "x"))
            bodies[name] = last * step if step else last.copy().view(np.float64)
        state["age"] += 1
        bonds, events = self.loaded_bonds(), typed(self.data.table(EVENTS))
        return Frame(time, totals, bodies, bonds, events, **self.measurements(bodies))

    def measurements(self, bodies: Table) -> dict[str, Any]:
        table, (flags,) = self.supplement.table, self.supplement.unpack("B")
        if flags & 1:
            self.geometry, self.pulleys = table(GEOMETRY), table(PULLEYS)
        if flags & 2:
            self.inertias = table(["id", "moment"])
        measured: dict[str, Any] = {
            "bond_geometry": typed(self.geometry),
            "pulleys": self.pulleys,
            "inertias": typed(self.inertias),
            "forces": self.forces(bodies) if flags & 4 else None,
            "contact_impulses": typed(table(["id", "impulse"])),
            "variables": dict(zip(self.variables, typed(table(["value"]))["value"], strict=False)),
        }
        if flags & 8:
            self.recast_shards()
        if flags & 16:
            self.view_changes = rows_of(table(["position", "ease", "setting", "to"]))
            for change in self.view_changes:
                change["setting"] = self.supplement.read(change["setting"]).decode()
                change["value"] = self.supplement.read(change.pop("to")).decode()
        for row in rows_of(table(["variable", "length"])) if flags & 32 else []:
            text = self.supplement.read(row["length"]).decode()
            measured["variables"][self.variables[row["variable"]]] = text
        cues = typed(table(CUES) if flags & 64 else empty(CUES))
        return measured | {"shards": self.shards, "view_changes": self.view_changes, "cues": cues}

    def recast_shards(self) -> None:
        gone = set(self.supplement.table(["id"])["id"])
        fresh, corners = self.supplement.table(SHARDS), typed(self.supplement.table(["x", "y"]))
        points = np.split(np.stack([corners["x"], corners["y"]], 1), np.cumsum(fresh["corners"]))
        self.shards = {key: shard for key, shard in self.shards.items() if key not in gone}
        for shard, own in zip(rows_of(fresh), points, strict=False):
            self.shards[shard["id"]] = shard | {"points": own}

    def forces(self, bodies: Table) -> Table:
        rows = self.supplement.table(["id", "kind", "other", "before", "central"])
        before, central = rows.pop("before"), rows.pop("central") != 0
        bits = np.zeros((len(before), 5), np.int64)
        bits[before >= 0] = self.force_bits[before[before >= 0]]
        places = np.searchsorted(bodies["id"], rows["id"][central])
        bits[central, 2:4] = np.column_stack([bodies["x"], bodies["y"]])[places].view(np.int64)
        bits ^= np.frombuffer(self.supplement.read(bits.nbytes), "<i8").reshape(bits.shape)
        self.force_bits = bits
        return rows | dict(zip(FORCES, bits.view(np.float64).T.copy(), strict=True))

    def loaded_bonds(self) -> Table:
        (count,) = self.data.unpack("I")
        if count == 0:
            self.bonds = {name: values[:0] for name, values in self.bonds.items()}
            return typed(self.bonds | {"force": np.zeros(0)})
        self.bonds = self.recast(self.bonds, BONDS, ["kind"])
        loads = {}
        for name in ("length", "force"):
            (step,), numbers = self.data.unpack("d"), self.data.column(count)
            if name == "length":
                numbers = self.bonds["length"] = self.bonds["length"] + numbers
            loads[name] = numbers * step if step else numbers.view(np.float64)
        return typed(self.bonds) | loads


def empty(names: list[str]) -> Table:
    return {name: np.zeros(0, np.int64) for name in names}


def rows_of(table: Table) -> list[Table]:
    columns = [values.tolist() for values in typed(table).values()]
    return [dict(zip(table, row, strict=True)) for row in zip(*columns, strict=True)]


def typed(table: Table) -> Table:
    return {
        name: values.view(np.float64) if name in REAL else values for name, values in table.items()
    }

"""The reader that follows flip.md gives the values that `play table` does."""

import io
import re
import runpy
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from read_flip import frames

LAB = """[room]
width,8 m
height,4.5 m
gravity,9.81 m/s2
friction,0.3
trails,all
[variables]
name,value
push,2 N
[bodies]
name,x,y,radius,thickness,width,height,mass,fixed,fx
ring,1,1,0.4,0.05,,,1,,push
wheel,4,4,0.3,,,,,yes
left,3.7,2,0.1,,,,1
right,4.3,2,0.1,,,,1.2
rail,6,3,,,1,0.1,,yes
cart,6,2.8,,,0.3,0.2,1
flag,6,2.5,,,0.1,0.3,1
[bonds]
a,b,kind,over,direction
left,right,rope,wheel
rail,cart,slider,,0
cart,flag,weld
[changes]
time,body,setting,value
1,,push,-1
[graphs]
y
ring.pressure
"""
KINDS = "weight attraction electric magnetic drag buoyancy applied bond normal friction".split()


def table_of(sh, name):
    return pd.read_csv(io.StringIO(sh(f"play table a.flip {name}")))


@pytest.mark.parametrize("precision", ["exact", "0.01"])
@pytest.mark.parametrize("sample", ["shatter", "fountain", "wrecking-ball", "bridge", "classic"])
def test_every_value_of_a_film_is_read(sh, sample, precision):
    sh(f"datagen new {sample} > s.csv")
    sh(f"datagen s.csv a.flip --frames 120 --set precision={precision}")
    film = list(frames("a.flip"))
    compared = {
        "bodies": ["id", "x", "y", "vx", "vy", "mass"]
        + ["angle", "spin"] * (sample == "wrecking-ball"),
        "bonds": ["id", "a", "b", "length", "force"],
        "events": ["time", "a", "x", "y", "impulse"],
        "totals": ["px", "kinetic", "collisions"],
    }
    for name, columns in compared.items():
        table = table_of(sh, name)
        for column in columns:
            own = np.hstack([getattr(frame, name)[column] for frame in film])
            assert np.array_equal(own, table[column]), (name, column)


@pytest.fixture(params=["exact", "0.01"])
def lab(sh, request):
    Path("lab.csv").write_text(LAB)
    sh(f"datagen lab.csv a.flip --frames 120 --set precision={request.param}")
    return list(frames("a.flip"))


def test_the_supplement_is_read(sh, lab):
    forces = table_of(sh, "forces").fillna({"other": -1})
    forces["kind"] = forces["kind"].map(KINDS.index)
    for column in ["id", "kind", "other", "fx", "fy", "x", "y", "torque"]:
        assert np.array_equal(np.hstack([frame.forces[column] for frame in lab]), forces[column])
    first, last = lab[0], lab[-1]
    assert (first.variables, last.variables) == ({"push": 2}, {"push": -1})
    assert (last.bodies["thickness"][0], last.bodies["arc"][0]) == (0.05, 360)
    assert last.inertias["moment"][0] == pytest.approx((0.4**2 + 0.35**2) / 2)
    assert list(last.bonds["kind"]) == [2, 5, 4]
    assert (list(last.pulleys["bond"]), list(last.pulleys["id"])) == ([0], [1])
    assert list(last.contact_impulses["id"]) == [0]


def test_the_first_released_reader_skips_the_supplement(root, lab):
    released = runpy.run_path(root / "tests" / "versions" / "read_flip_1.py")
    for old, new in zip(released["frames"]("a.flip"), lab, strict=True):
        assert list(old.bonds["kind"]) == [2, 3, 3]
        for column, values in old.bodies.items():
            assert np.array_equal(values, new.bodies[column]), column
        assert np.array_equal(old.bonds["force"], new.bonds["force"])


def test_the_guide_to_measuring_runs(sh, root):
    page = (root / "docs" / "measuring.md").read_text()
    for name, text in re.findall(r"as `([\w.]+)`:\n\n```csv\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(text)
    printed = sh("".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)))
    assert printed == "".join(re.findall(r"```output\n(.*?)```", page, re.DOTALL))


SHOW = """[room]
shatter_pieces,5
[variables]
name,value
hit,
[bodies]
name,x,y,vx,points,radius,collide
wedge,500,300,,0 0 90 0 0 60,,shatter
bäll,300,320,600,,10
[rules]
when,body,with,set,value,times,ease
touch,bäll,wedge,hit,name,1
touch,bäll,wedge,zoom,2,1,0.5
[sound]
when,body,with
touch,bäll,wedge
"""


def test_shards_cues_texts_and_the_view_are_read_and_the_first_reader_skips_them(sh, root):
    Path("show.csv").write_text(SHOW, encoding="utf-8")
    sh("datagen show.csv a.flip --frames 25")
    film, impact = list(frames("a.flip")), 190 / 600
    last = film[-1]
    assert (film[0].variables, last.variables) == ({"hit": ""}, {"hit": "bäll"})
    assert np.hstack([frame.cues["time"] for frame in film])[0] == pytest.approx(impact)
    (change,) = last.view_changes
    assert (change["setting"], float(change["value"]), change["ease"]) == ("zoom", 2, 0.5)
    assert change["position"] == pytest.approx(60 * impact)
    area = 0
    for body, width, height in zip(
        *(last.bodies[c] for c in ("id", "width", "height")), strict=True
    ):
        if body in last.shards:
            x, y = (last.shards[body]["points"] * [width, height]).T
            area += abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert (len(last.shards), area) == (5, pytest.approx(90 * 60 / 2, rel=0.01))
    released = runpy.run_path(root / "tests" / "versions" / "read_flip_1.py")
    for old, new in zip(released["frames"]("a.flip"), film, strict=True):
        assert np.array_equal(old.bodies["x"], new.bodies["x"])

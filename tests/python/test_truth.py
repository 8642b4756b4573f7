"""Masks, flow and boxes agree with the table and with the picture."""

import io
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

ROOM = "[room]\nwidth,160\nheight,120\nframes,30\n"
SPRITE = "[sprite flag]\nred,white,blue\nlime,.,.\ngold,.,.\n"
SHAPES = """[bodies]
name,x,y,vx,vy,spin,radius,width,height,points,sprite,color
disc,30.2,30.3,70,25,200,11.3,,,,,teal
box,80.1,40.2,-20,40,-150,,30,12,,,orange
dart,120.3,85.1,35,-10,100,,,,0 0 25 10 0 20 8 10,,violet
flag,40.4,90.2,-85,0,170,,27,27,,flag
"""
CURVES = """[bodies]
name,x,y,vx,vy,spin,radius,thickness,arc,path,color,collide
arc,40.2,40.3,30,25,200,22,9,250,,teal,pass
track,90.1,25.2,20,10,-90,,7,,M 0 0 C 20 30 30 -20 45 15,orange,pass
leaf,100.3,85.1,25,-10,100,,,,M 0 0 Q 15 -25 35 0 Q 15 25 0 0,violet,pass
"""


def film(sh, scene, flags=""):
    Path("s.csv").write_text(scene)
    sh("datagen s.csv a.flip")
    for layer in ("color", "mask", "flow"):
        sh(f"play export a.flip {layer}.npy --layer {layer} {flags}")
    table = pd.read_csv(io.StringIO(sh(f"play table a.flip {flags}")))
    return table, *(np.load(f"{layer}.npy") for layer in ("color", "mask", "flow"))


def test_a_mask_has_the_pixels_whose_middles_are_in_a_body(sh):
    table, _, masks, _ = film(sh, ROOM + SHAPES + SPRITE)
    assert (masks.dtype, masks.shape) == (np.uint32, (31, 120, 160))
    y, x = np.mgrid[:120, :160] + 0.5
    for body in table[table.name.isin(["disc", "box"])].itertuples():
        arm = (x - body.x + 1j * (y - body.y)) * np.exp(1j * np.radians(body.angle))
        inside = (abs(arm) < body.radius) | (
            (abs(arm.real) < body.width / 2) & (abs(arm.imag) < body.height / 2)
        )
        mask = masks[body.frame]
        assert np.array_equal(mask == body.id + 1, inside & (mask <= body.id + 1))


@pytest.mark.parametrize(
    "bodies, flags",
    [
        (SHAPES, ""),
        (SHAPES, "--size 400x240"),
        (SHAPES, "--follow box --zoom 0.5 --size 480x360"),
        (SHAPES, "--turn-with dart --zoom 0.5 --size 480x360"),
        (CURVES, "--size 320x240"),
    ],
)
def test_a_box_holds_its_mask_closely(sh, bodies, flags):
    table, _, masks, _ = film(sh, ROOM + bodies + SPRITE, flags)
    for body in table.itertuples():
        y, x = np.array(np.nonzero(masks[body.frame] == body.id + 1)) + 0.5
        gaps = [
            x.min() - body.left,
            y.min() - body.top,
            body.right - x.max(),
            body.bottom - y.max(),
        ]
        # The tip of the dart may pass between the middles of several pixels.
        assert 0 <= min(gaps) and max(gaps) < (3.5 if body.name == "dart" else 1.6), body


def level(picture):
    """The pixels that are like all eight around them."""
    shifts = [(y, x) for y in (-1, 0, 1) for x in (-1, 0, 1)]
    same = [(np.roll(picture, shift, (0, 1)) == picture).all(-1) for shift in shifts]
    return np.all(same, 0)


OBJECT = "[bodies]\nx,y,vx,spin,width,height,sprite,stiffness\n70,60,40,120,30,30,flag,1e5\n"


@pytest.mark.parametrize(
    "scene, flags",
    [
        (ROOM + SHAPES, ""),
        (ROOM + "origin,bottom-left\nwalls,wrap\n" + SHAPES, ""),
        (ROOM + "walls,open\n" + SHAPES, "--follow disc --size 320x240"),
        (ROOM + OBJECT, "--size 480x360"),
        (ROOM + "walls,open\n" + SHAPES, "--follow box --turn-with dart --size 320x240"),
        (ROOM + CURVES, "--size 320x240"),
    ],
)
def test_a_frame_warped_by_its_flow_is_the_next_one(sh, scene, flags):
    _, colors, masks, flows = film(sh, scene + SPRITE, flags)
    height, width = masks.shape[1:]
    checked = hidden = 0
    for frame in range(30):
        y, x = np.nonzero(level(colors[frame]) & (masks[frame] > 0))
        to_x, to_y = np.floor(flows[frame][y, x] + np.c_[x, y] + 0.5).astype(int).T
        if "wrap" in scene:
            to_x, to_y = to_x % width, to_y % height
        shows = (to_x >= 0) & (to_x < width) & (to_y >= 0) & (to_y < height)
        y, x, to_x, to_y = y[shows], x[shows], to_x[shows], to_y[shows]
        if "stiffness" not in scene:
            hidden += np.sum(masks[frame][y, x] != masks[frame + 1][to_y, to_x])
        # An edge that is smoothed may reach a little into a pixel.
        assert np.abs(colors[frame][y, x].astype(int) - colors[frame + 1][to_y, to_x]).max() < 60
        checked += len(x)
    assert checked > 10_000 and hidden == 0


def test_flow_is_the_step_of_the_table_with_its_turn(sh):
    table, _, masks, flows = film(sh, ROOM + SHAPES + SPRITE)
    for _, rows in table.groupby("id"):
        for now, then in zip(rows.itertuples(), rows[1:].itertuples(), strict=False):
            y, x = np.nonzero(masks[now.frame] == now.id + 1)
            point = x + 0.5 + 1j * (y + 0.5)
            turn = np.exp(-1j * np.radians(then.angle - now.angle))
            way = complex(then.x, then.y) + (point - complex(now.x, now.y)) * turn - point
            assert np.abs(flows[now.frame][y, x] @ [1, 1j] - way).max() < 1e-5
    assert not flows[masks == 0].any()


def test_every_format_holds_the_same_numbers(sh):
    _, colors, masks, flows = film(sh, ROOM + SHAPES + SPRITE)
    sh("play export a.flip m%d.png --layer mask; play export a.flip f.flo --frames 7")
    sh("play export a.flip c.png --frames 7; play export a.flip c%d.npy")
    sh("play export a.flip f.npz --layer flow")
    assert np.array_equal(Image.open("m7.png"), masks[7]) and Image.open("m7.png").mode == "I;16"
    assert np.array_equal(Image.open("c.png"), colors[7]) and np.array_equal(
        np.load("c7.npy"), colors[7]
    )
    assert np.array_equal(np.load("f.npz")["flow"], flows)
    assert (
        Path("f.flo").read_bytes()
        == np.float32(202021.25).tobytes() + np.int32([160, 120]).tobytes() + flows[7].tobytes()
    )


@pytest.mark.parametrize("size", ["1x1", "37x23", "160x120", "9000x7"])
def test_a_compressed_array_equals_the_plain_one(sh, size):
    noise = np.random.default_rng(1).integers(0, 256, (30, 40, 3), np.uint8)
    Image.fromarray(noise).save("noise.png")
    film(sh, ROOM + "background,noise.png\n" + SHAPES + SPRITE)
    for layer, flag in [("color", ""), ("color", "--transparent"), ("mask", ""), ("flow", "")]:
        for name in ("x.npy", "x.npz"):
            sh(f"play export a.flip {name} --layer {layer} --size {size} {flag}")
        assert np.load("x.npz")[layer].tobytes() == np.load("x.npy").tobytes()

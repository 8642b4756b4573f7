"""The scripts in cluster/, on a real Slurm. Run these under `cluster/local-slurm`."""

import os
import re
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif("SLURM_CONF" not in os.environ, reason="needs cluster/local-slurm")

SCENE = (
    "[room]\nwidth,160\nheight,120\ntrails,0.3\nframes,100\n[bodies]\nspeed,radius,count\n90,4,20\n"
)


def eventually(condition):
    limit = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < limit
        time.sleep(0.05)


def test_the_daemons_listen_on_loopback_alone(sh):
    port = int(re.search(r"SlurmctldPort=(\d+)", Path(os.environ["SLURM_CONF"]).read_text())[1])
    places = [
        line.split()[3]
        for line in sh(f"ss -Hltn sport = {port} or sport = {port + 1}").splitlines()
    ]
    assert len(places) == 2 and all(place.startswith("127.") for place in places)


def test_a_sweep_with_a_task_that_is_killed_and_requeued_is_whole(sh, root):
    Path("s.csv").write_text(SCENE)
    sh("datagen sweep s.csv plain --seeds 1..12; mkdir array; mkfifo array/000006.flip.part")
    # The first task stands still at its third run, whose file is a pipe that nobody reads.
    job = sh(f"{root}/cluster/sweep 3 s.csv array --seeds 1..12").strip()
    eventually(Path("array/000003.flip").exists)
    before = Path("array/000003.flip").stat().st_mtime_ns
    time.sleep(0.5)
    sh(f"rm array/000006.flip.part; scontrol requeue {job}_0")
    eventually(lambda: not sh("squeue --noheader"))
    assert "Restarts=1" in sh(f"scontrol show job {job}_0")
    assert "2 made, 2 complete before" in Path(f"slurm-{job}_0.out").read_text()
    assert Path("array/000003.flip").stat().st_mtime_ns == before
    sh("diff -r plain array")


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_film_rendered_in_ranges_has_the_frames_of_its_pieces(sh, root, kind):
    Path("s.csv").write_text(SCENE)
    sh(f"datagen s.csv a.flip; {root}/cluster/render 3 a.flip 'my 100%: film.{kind}' --size 80x60")
    eventually(lambda: not sh("squeue --noheader"))

    def decoded(name):
        rows = sh(f"ffmpeg -v error -i 'file:{name}' -f framemd5 -").splitlines()
        return [row.split(",") for row in rows if not row.startswith("#")]

    pieces = []
    for frames in ("0..32", "33..66", "67..100"):
        sh(f"play export a.flip piece.{kind} --size 80x60 --frames {frames}")
        pieces += decoded(f"piece.{kind}")
    whole = decoded(f"my 100%: film.{kind}")
    assert [row[-1] for row in whole] == [row[-1] for row in pieces]
    assert [int(row[2]) for row in whole] == list(range(101))


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_render_goes_on_after_a_refusal_or_a_dead_task_to_the_timing_of_a_direct_export(
    sh, root, kind
):
    Path("s.csv").write_text(SCENE)
    render = f"{root}/cluster/render 7 a.flip out.{kind}"
    sh(f"datagen s.csv a.flip; play export a.flip direct.{kind}")
    sh(f"! SBATCH_PARTITION=absent {render}")
    # The task whose piece is a link to nowhere dies, and its join is cancelled.
    dead = Path(f"out.{kind}.pieces/3.{kind}")
    dead.symlink_to("absent/piece")
    sh(render)
    eventually(lambda: not sh("squeue --noheader"))
    dead.unlink()
    sh(f"! {render} --size 80x60")
    sh(f"ln out.{kind}.pieces/0.{kind} kept; {render}; [ kept -ef out.{kind}.pieces/0.{kind} ]")
    eventually(lambda: not sh("squeue --noheader"))

    def timing(name):
        entries = "stream=r_frame_rate,avg_frame_rate,color_space:format=duration:frame=pts"
        return sh(f"ffprobe -v error -show_entries {entries} -of csv=p=0 {name}").replace(",", " ")

    assert timing(f"out.{kind}").split() == timing(f"direct.{kind}").split()
    video = Path(f"out.{kind}").read_bytes()
    assert kind == "webm" or video.index(b"moov") < video.index(b"mdat")
    sh(f"play export a.flip out.{kind}; echo mine > out.{kind}; ! {render}")


@pytest.mark.parametrize("kind", ["mp4", "webm"])
def test_a_render_has_the_sound_of_a_direct_export(sh, root, kind):
    Path("s.csv").write_text(SCENE)
    sh(f"datagen s.csv a.flip --set sound=on; play export a.flip direct.{kind}")
    for name, flag in (("out", ""), ("mute", "--mute")):
        sh(f"{root}/cluster/render 3 a.flip {name}.{kind} {flag}")
    eventually(lambda: not sh("squeue --noheader"))
    ours, direct = (
        sh(f"ffmpeg -v error -i {name}.{kind} -vn -f md5 -") for name in ("out", "direct")
    )
    assert ours == direct
    assert sh(
        f"ffprobe -v error -show_entries stream=codec_type -of csv=p=0 mute.{kind}"
    ).split() == ["video"]

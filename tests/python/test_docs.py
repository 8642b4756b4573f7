"""The examples of the manual run."""

import re
from pathlib import Path

import pandas as pd
import pytest


def test_the_guide_to_datasets_runs_from_top_to_bottom(sh, root):
    page = (root / "docs" / "datasets.md").read_text()
    for name, text in re.findall(r"`([\w.]+)`[^`]*?:\n\n```csv[ \w]*\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(text)
    sh("".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)))
    Path("example.py").write_text("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    assert sh("python example.py") == "".join(re.findall(r"```output\n(.*?)```", page, re.DOTALL))


def test_the_guide_runs_and_its_scenes_do_what_it_says(sh, root):
    page = (root / "docs" / "guide.md").read_text()
    for name, text in re.findall(r"as `([\w.]+)`[^`]*?:\n\n```csv\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(text)
    sh("".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)))
    assert pd.read_csv("second.csv").y[0] == pytest.approx(1 + 11 - 9.81 / 2)
    sh("play table ramp.flip --frames last > race.csv")
    ends = pd.read_csv("race.csv").set_index("name").x - 0.5
    assert ends["rolls"] / ends["slides"] == pytest.approx(2 / 3, rel=0.01)
    assert Path("pour.mp4").stat().st_size > 0

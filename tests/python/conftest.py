import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BINARIES = os.environ.get("FLIPBOOK_BINARIES", ROOT / "target" / "release")
os.environ["PATH"] = os.pathsep.join(
    map(str, [BINARIES, Path(sys.executable).parent, os.environ["PATH"]])
)
os.environ["PYTHONPATH"] = str(ROOT / "formats")
sys.path.append(str(ROOT / "formats"))


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def sh(tmp_path, monkeypatch):
    """Runs shell lines in a scratch folder, and gives their output."""
    monkeypatch.chdir(tmp_path)

    def run(lines):
        ended = subprocess.run(
            ["bash", "-euo", "pipefail", "-c", lines], capture_output=True, text=True
        )
        assert ended.returncode == 0, f"{lines}\n{ended.stdout}{ended.stderr}"
        return ended.stdout

    return run

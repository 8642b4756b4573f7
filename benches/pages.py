"""Exported web pages in headless Chromium, as `web/bench.ts` times them."""

import json
import subprocess
from pathlib import Path

from harness import Table

WEB = Path(__file__).parent.parent / "web"


def run() -> Table:
    subprocess.run(["npm", "ci", "--silent"], cwd=WEB, check=True)
    table: Table = json.loads(subprocess.check_output(["npx", "tsx", "bench.ts"], cwd=WEB))
    return table

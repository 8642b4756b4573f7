"""The examples of the manual run."""

import re
from pathlib import Path


def test_the_guide_to_datasets_runs_from_top_to_bottom(sh, root):
    page = (root / "docs" / "datasets.md").read_text()
    for name, text in re.findall(r"`([\w.]+)`[^`]*?:\n\n```csv[ \w]*\n(.*?)```", page, re.DOTALL):
        Path(name).write_text(text)
    sh("".join(re.findall(r"```sh\n(.*?)```", page, re.DOTALL)))
    Path("example.py").write_text("".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    assert sh("python example.py") == "".join(re.findall(r"```output\n(.*?)```", page, re.DOTALL))

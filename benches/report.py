"""Keeps the tables and the plot of `docs/performance.md` up to date."""

import re
from pathlib import Path

from harness import VERSUS, Table
from matplotlib.figure import Figure

PAGE = Path(__file__).parent.parent / "docs" / "performance.md"


def markdown(table: Table) -> str:
    rows = [table[0], ["---"] * len(table[0]), *table[1:]]
    return "".join("| " + " | ".join(row) + " |\n" for row in rows)


def write(name: str, table: Table) -> None:
    """Replaces the table below the page's comment `<!-- name -->`."""
    mark = f"<!-- {name} -->\n"
    page, count = re.subn(
        re.escape(mark) + r"(\|.*\n)*", lambda _: mark + markdown(table), PAGE.read_text()
    )
    assert count == 1, f"{PAGE} has no place for {name}"
    PAGE.write_text(page)


def plot() -> None:
    """Draws a bar for each row of the page that sets Flipbook against a peer."""
    lines = (line.strip("| ").split(" | ") for line in PAGE.read_text().splitlines())
    rows = [row for row in lines if len(row) == len(VERSUS) and re.fullmatch(r"[\d.]+x", row[4])]
    rows = [row for row in reversed(rows) if not row[1].startswith("Flipbook")]
    figure = Figure(figsize=(9, 1 + 0.3 * len(rows)), layout="constrained")
    axes = figure.subplots()
    labels = [f"{work}: {peer}" for work, peer, *_ in rows]
    bars = axes.barh(labels, [float(row[4][:-1]) - 1 for row in rows], left=1, color="#2a7fb8")
    axes.bar_label(bars, [row[4] for row in rows], padding=3)
    axes.set(xscale="log", xlabel="How many times faster Flipbook is, on one thread")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.margins(x=0.1, y=0.02)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(PAGE.parent / "images" / "performance.png", dpi=100)

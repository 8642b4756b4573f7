"""Runs the benchmarks that are named, or all, and prints a Markdown table for each."""

import argparse
from collections.abc import Callable

import direct
import drawing
import orbits
from harness import Table, markdown

BENCHMARKS: dict[str, Callable[[], Table]] = {
    "direct": direct.run,
    "orbits": orbits.run,
    "drawing": drawing.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    for unknown in set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown}")
    for name in names:
        print(f"\n{markdown(BENCHMARKS[name]())}", flush=True)


if __name__ == "__main__":
    main()

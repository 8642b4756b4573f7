"""Runs the benchmarks that are named, or all, and writes their results into the manual."""

import argparse
from collections.abc import Callable

import clips
import contacts
import direct
import drawing
import editing
import files
import lab
import lessons
import objects
import orbits
import pages
import report
import rigid
import rigid_scenes
import scaling
import show
import tree
from harness import Table

BENCHMARKS: dict[str, Callable[[], Table]] = {
    "direct": direct.run,
    "tree": tree.run,
    "crossover": tree.crossover,
    "gas": contacts.gas,
    "pile": contacts.pile,
    "object": objects.run,
    "pyramid": rigid.benchmark(rigid_scenes.pyramid),
    "smash": rigid.benchmark(rigid_scenes.smash),
    "tumbler": rigid.benchmark(rigid_scenes.tumbler),
    "joint-grid": rigid.benchmark(rigid_scenes.joint_grid),
    "rough-pile": rigid.benchmark(rigid_scenes.rough_pile),
    "lessons": lessons.run,
    "formulas": lab.formulas,
    "gallery": lab.gallery,
    "scaling": scaling.steps,
    "growth": scaling.runs,
    "files": files.run,
    "orbits": orbits.run,
    "drawing": drawing.run,
    "show": show.run,
    "editing": editing.run,
    "clips": clips.run,
    "pages": pages.run,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="|".join(BENCHMARKS))
    names = parser.parse_args().names or list(BENCHMARKS)
    for unknown in set(names) - set(BENCHMARKS):
        parser.error(f"there is no benchmark {unknown}")
    for name in names:
        table = BENCHMARKS[name]()
        print(f"\n{report.markdown(table)}", flush=True)
        report.write(name, table)
    report.plot()


if __name__ == "__main__":
    main()

"""Leapfrog steps of 10,000 attracting bodies, every pair summed, beside REBOUND and numba."""

import os
from importlib.metadata import version
from unittest.mock import patch

from harness import VERSUS, Table, best_of, threaded, versus
from stars import REBOUND, Rebound, Stars

COUNT, STEPS = 10_000, 20


def run() -> Table:
    stars = Stars(COUNT, "random", "simd")
    peer = Rebound(stars, "basic")
    assert max(peer.error, stars.error(stars.pulls)) < 1e-9, "they do not sum the same forces"

    def with_avx2() -> float:
        with patch.dict(os.environ, FLIPBOOK_SIMD="avx2"):
            return stars.scene.frame_time(STEPS)

    narrow, one, two, rebound, numba = best_of(
        5,
        with_avx2,
        lambda: stars.scene.frame_time(STEPS),
        lambda: stars.scene.frame_time(STEPS, threads=2),
        peer.step,
        stars.numba,
    )
    work = f"{COUNT:,} direct"
    return [
        VERSUS,
        versus(work, REBOUND, rebound, one, f"{one / COUNT**2 * 2e9:.2f} ns a pair"),
        versus(
            f"{work}, AVX2 alone",
            REBOUND,
            rebound,
            narrow,
            f"{narrow / COUNT**2 * 2e9:.2f} ns a pair",
        ),
        versus(work, f"numba {version('numba')}", numba, one, "`fastmath`, forces alone"),
        threaded(work, one, two),
    ]

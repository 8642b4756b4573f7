"""The reader that follows flip.md gives the values that `play table` does."""

import io

import numpy as np
import pandas as pd
import pytest
from read_flip import frames


@pytest.mark.parametrize("precision", ["exact", "0.01"])
@pytest.mark.parametrize("sample", ["shatter", "fountain", "wrecking-ball", "bridge", "classic"])
def test_every_value_of_a_film_is_read(sh, sample, precision):
    sh(f"datagen new {sample} > s.csv")
    sh(f"datagen s.csv a.flip --frames 120 --set precision={precision}")
    film = list(frames("a.flip"))
    compared = {
        "bodies": ["id", "x", "y", "vx", "vy", "mass"]
        + ["angle", "spin"] * (sample == "wrecking-ball"),
        "bonds": ["id", "a", "b", "length", "force"],
        "events": ["time", "a", "x", "y", "impulse"],
        "totals": ["px", "kinetic", "collisions"],
    }
    for name, columns in compared.items():
        table = pd.read_csv(io.StringIO(sh(f"play table a.flip {name}")))
        for column in columns:
            own = np.hstack([getattr(frame, name)[column] for frame in film])
            assert np.array_equal(own, table[column]), (name, column)

"""Which reading of a table of many columns is offered first."""

import numpy as np
import pytest

from basisgui.cli.main import main

RANDOM = np.random.default_rng(0).normal(size=(24, 5))
LOAD = np.tile(np.arange(8.0), 3)


@pytest.mark.parametrize(
    ("header", "columns", "likeliest"),
    [
        ("a,b,c,d,e", RANDOM, "--inputs 1,2,3,4 --output 5"),
        ("y,x1,x2,x3,x4", RANDOM, "--inputs 2,3,4,5 --output 1"),
        ("Run,a,b,c,d,e", np.c_[1:25, RANDOM], "--inputs 2,3,4,5 --output 6"),
        ("t,a,b,c,d,e", np.c_[0:12:0.5, RANDOM], "--inputs 1 --output 2"),
        ("load,a,b,c,d,e", np.c_[LOAD, LOAD[:, None] + RANDOM / 9], "--inputs 1 --output 2"),
    ],
)
def test_all_columns_are_inputs_unless_they_are_channels(
    header, columns, likeliest, tmp_path, capsys
):
    np.savetxt(tmp_path / "table.csv", columns, delimiter=",", header=header, comments="")
    assert main(["fit", str(tmp_path / "table.csv"), "--basis", "poly:1"]) == 2
    assert f"Add {likeliest} " in capsys.readouterr().err

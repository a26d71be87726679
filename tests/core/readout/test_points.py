"""Lists and ranges of points, as people type them, and the table that they give."""

import json

import numpy as np
import pytest
from scipy import stats

from basisgui.cli.main import main
from basisgui.core.data.dates import date_text
from basisgui.core.errors import InputError
from basisgui.core.readout.points import read_points


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2,5", [2.5]),
        ("x = max(1, 2)", [2]),
        ("1, 2.5, -3", [1, 2.5, -3]),
        ("100,200,300", [100, 200, 300]),
        ("0.5,1", [0.5, 1]),
        ("0,5; 1,5", [0.5, 1.5]),
        ("1\n2\t-3e2", [1, 2, -300]),
        ("0 to 0.3 step 0.1", [0, 0.1, 0.2, 0.3]),
        ("0 to 1 step 0,4", [0, 0.4, 0.8]),
        ("0 to 1 step 1/3", [0, 1 / 3, 2 / 3, 1]),
        ("3..1 step 1, 7", [3, 2, 1, 7]),
        ("0:5:15", [0, 5, 10, 15]),
        ("0:15:5", [0, 5, 10, 15]),
        ("-40:80", list(range(-40, 81, 10))),
    ],
)
def test_one_input(text, values):
    assert read_points(text, [False]).ravel().tolist() == values


@pytest.mark.parametrize(
    ("text", "days"),
    [
        ("2024-03-01 12:30", ["2024-03-01 12:30"]),
        ("2024-03-01,2024-05-02", ["2024-03-01", "2024-05-02"]),
        ("2023-12-31 to 2024-03-30 step 1 month", ["2023-12-31", "2024-01-31", "2024-02-29"]),
        ("2024-02-28:2024-03-01 step 1", ["2024-02-28", "2024-02-29", "2024-03-01"]),
        ("2024-01-01 to 2024-01-01 08:00 step 8 hours", ["2024-01-01", "2024-01-01 08:00"]),
        ("2025-01-01 to 2025-12-01", [f"2025-{month:02}-01" for month in range(1, 13)]),
    ],
)
def test_dates(text, days):
    assert [date_text(day) for (day,) in read_points(text, [True]).tolist()] == days


def test_several_inputs():
    assert read_points("1, 2; 3, 4", [False] * 2).tolist() == [[1, 2], [3, 4]]
    assert read_points("0,5; 2", [False] * 2).tolist() == [[0.5, 2]]
    grid = read_points("0 to 1 step 1, 5, 2 to 3 step 1", [False] * 3)
    assert grid.tolist() == [[0, 5, 2], [0, 5, 3], [1, 5, 2], [1, 5, 3]]


@pytest.mark.parametrize(
    ("text", "inputs", "cause"),
    [
        ("1,500", 1, "unclear"),
        ("2,000,000", 1, "unclear"),
        ("-10:1:2", 1, "unclear"),
        ("0 to 1 step 0", 1, "cannot be 0"),
        ("0 to 1e300 step 1e-300", 1, "limit"),
        (", ".join(["0 to 1"] * 20), 20, "limit"),
        ("1, 2, 3", 2, "2 numbers"),
    ],
)
def test_refusals(text, inputs, cause):
    with pytest.raises(InputError, match=cause):
        read_points(text, [False] * inputs)


def test_the_command_line_gives_the_textbooks_intervals_over_a_range(tmp_path, capsys):
    x = np.arange(12.0)
    y = 2 * x + np.random.default_rng(0).normal(size=12)
    np.savetxt(tmp_path / "t.csv", np.c_[x, y], delimiter=",")
    words = ["fit", str(tmp_path / "t.csv"), "--basis", "poly:1", "--at", "-5 to 10 step 5"]
    line, at = stats.linregress(x, y), np.array([-5, 0, 5, 10])
    centre, spread = line.intercept + line.slope * at, 12 * x.var()
    margin = stats.t.ppf(0.975, 10) * line.stderr * np.sqrt(spread / 12 + (at - x.mean()) ** 2)

    assert main(words) == 0
    rows = [row.split() for row in capsys.readouterr().out.splitlines()[-4:]]
    shown = np.array([row[:4] for row in rows], float)
    assert shown == pytest.approx(np.c_[at, centre, centre - margin, centre + margin])
    assert [row[-1] == "extrapolated" for row in rows] == [True, False, False, False]

    assert main([*words, "--json"]) == 0
    (record,) = json.loads(capsys.readouterr().out)["fits"]
    assert (record["points"], record["at"]) == (at[:, None].tolist(), pytest.approx(centre))

"""Fitting a part of a table: one group, a range, or all but its last samples."""

import json

import numpy as np
import pytest

from basisgui.cli.main import main
from basisgui.core.tables.groups import Group
from basisgui.core.tables.opening import open_table

SENSORS = "sensor,T,V\n" + "".join(
    f"{name},{t},{offset + 2 * t}\n" for t in range(6) for name, offset in (("A", 1), ("B b", 7))
)
# A line up to x = 6 and a plateau after it, from the greatest x down.
KNEE = "x,y\n" + "".join(f"{x},{min(x, 6) * 3}\n" for x in range(9, -1, -1))


@pytest.fixture
def fit(tmp_path, capsys):
    def fit(text, *options, basis="poly:1"):
        (tmp_path / "t.csv").write_text(text, "utf-8")
        status = main(["fit", str(tmp_path / "t.csv"), "--basis", basis, "--json", *options])
        out, error = capsys.readouterr()
        return error if status else json.loads(out)

    return fit


def weights(record):
    return pytest.approx(record["fits"][0]["weights"], abs=1e-9)


def test_groups_are_pooled_with_a_word_or_fitted_one_at_a_time(fit):
    pooled = fit(SENSORS)
    assert weights(pooled) == [4, 2]
    assert pooled["notes"] == ["The 2 groups in “sensor” are pooled: “A”, “B b”."]
    for option in ("B b", "Sensor=b b"):
        alone = fit(SENSORS, "--group", option)
        assert (weights(alone), alone["notes"], alone["skipped"]) == ([7, 2], [], 0)
    assert "The groups are “A”, “B b”" in fit(SENSORS, "--group", "C")
    assert "no text column" in fit(KNEE, "--group", "C")


def test_a_group_that_starts_far_down_is_found(fit):
    rows = [f"{x},{x + 5 * (x >= 3000)},{'late' if x >= 3000 else 'early'}" for x in range(3010)]
    assert weights(fit("\n".join(["x,y,run", *rows]), "--group", "late")) == [5, 1]


def test_names_and_scattered_remarks_are_no_groups(fit):
    rows = [f"n{x},{x},{x},{'odd' if x < 2 else 'check' if x < 4 else ''}" for x in range(12)]
    assert "pooled" not in str(fit("\n".join(["name,x,y,remark", *rows]))["notes"])


def test_exclusions_outlast_a_visit_to_another_group(tmp_path):
    (tmp_path / "t.csv").write_text(SENSORS, "utf-8")
    source = open_table(tmp_path / "t.csv").toggling([2, 5])
    for label, lines in (("A", [4]), ("B b", [7]), (None, [4, 7])):
        source = source.with_layout(source.layout.but(group=label and Group("sensor", label)))
        assert source.excluded_lines().tolist() == lines


def test_the_last_part_is_that_of_the_input_and_not_of_the_file(fit):
    record = fit(KNEE, "--hold-last", "3", "--at", "8")
    assert weights(record) == [0, 3]
    assert record["fits"][0]["held_out_mse"] == pytest.approx(np.mean([9, 36, 81]))
    assert record["fits"][0]["intervals"][0]["extrapolated"]
    assert "No sample is left" in fit(KNEE, "--hold-last", "10")


def test_a_range_gives_the_fit_of_a_file_with_only_those_rows(fit):
    inside = "x,y\n" + "".join(f"{x},{min(x, 6) * 3}\n" for x in range(8, 1, -1))
    limited = fit(KNEE, "--within", "1.5:8", basis="cosine:3")
    assert weights(limited) == fit(inside, basis="cosine:3")["fits"][0]["weights"]
    assert "No sample lies in" in fit(KNEE, "--within", "20:30")
    assert weights(fit(KNEE, "--exclude", "1,2,3")) == [0, 3]


def test_a_range_may_be_of_dates_or_of_one_of_several_inputs(fit):
    days = "day,y\n" + "".join(f"2024-03-{d:02},{d * d}\n" for d in range(1, 20))
    assert fit(days, "--within", "2024-03-05:2024-03-09")["samples"] == 5
    grid = "x,y,z\n" + "".join(f"{a},{b},{a + min(b, 2)}\n" for a in range(4) for b in range(5))
    assert weights(fit(grid, "--within", "y=0:2")) == [0, 1, 1]
    assert "Name the input" in fit(grid, "--within", "0:2")


def test_the_best_model_shows_its_error_on_the_samples_held_out(tmp_path, capsys):
    path = tmp_path / "line.csv"
    path.write_text("x,y\n" + "".join(f"{x},{2 * x + 3 * (x > 9)}\n" for x in range(12)))
    assert main(["best", str(path), "--hold-last", "2"]) == 0
    heading, star = capsys.readouterr().out.split("\n\n")[1].splitlines()[:2]
    assert heading.endswith("Held-out") and " 9.000 " in star


def test_a_time_of_day_is_not_taken_for_a_range(tmp_path, capsys):
    path = tmp_path / "cooling.txt"
    path.write_text("time temp\n10:00 80.5\n10:20 70.5\n11:00 50.5\n13:00 20.5\n")
    words = ["fit", str(path), "--basis", "poly:1", "--at"]
    assert main([*words, "10:30"]) == 2
    assert "write 10.5, or 10 to 30" in capsys.readouterr().err
    assert main([*words, "10:13"]) == 0

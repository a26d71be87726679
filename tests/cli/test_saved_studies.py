"""basisgui fit STUDY, on the study's own table and on another."""

import json

import numpy as np
import pytest

from basisgui.cli.main import main

X = np.arange(1.0, 9)


@pytest.fixture
def study(tmp_path):
    columns = [{"name": "load", "values": X.tolist()}, {"name": "sag", "values": (X**2).tolist()}]
    layout = {"kind": "columns", "inputs": [0], "output": 1}
    record = {
        "format": "basisgui study",
        "version": 1,
        "source": {"kind": "table", "name": "Beam", "layout": layout, "excluded": [0]},
        "cards": [{"basis": "poly:0", "rule": "bic"}, {"basis": "poly:1"}],
        "table": {"columns": columns, "lines": list(range(2, 10))},
    }
    (tmp_path / "beam.basis.json").write_text(json.dumps(record))
    return str(tmp_path / "beam.basis.json")


def printed(capsys, *words):
    assert main(["fit", *words, "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_a_study_runs_with_its_cards_rules_and_exclusions(study, capsys):
    record = printed(capsys, study)
    assert [fit["spec"] for fit in record["fits"]] == ["poly:2", "poly:1"]
    assert record["samples"] == 7
    assert record["fits"][1]["weights"] == pytest.approx(np.polyfit(X[1:], X[1:] ** 2, 1)[::-1])


def test_its_cards_apply_to_another_file_whose_columns_go_by_name(study, tmp_path, capsys):
    other = tmp_path / "other.csv"
    other.write_text("sag,temperature,load\n" + "".join(f"{2 * x + 3},{x % 3},{x}\n" for x in X))
    record = printed(capsys, study, "--data", str(other))
    assert (record["inputs"], record["output"], record["samples"]) == (["load"], "sag", 8)
    assert record["fits"][1]["weights"] == pytest.approx([3, 2])


def test_a_file_without_the_studys_columns_is_refused(study, tmp_path, capsys):
    (tmp_path / "other.csv").write_text("time,heat\n1,2\n2,3\n3,5\n")
    assert main(["fit", study, "--data", str(tmp_path / "other.csv")]) == 2
    assert "load" in capsys.readouterr().err


def test_bases_that_are_named_take_the_place_of_its_cards(study, capsys):
    (fit,) = printed(capsys, study, "--basis", "poly:2")["fits"]
    assert fit["weights"] == [0, 0, 1]

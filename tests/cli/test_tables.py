"""The options that describe a file, and the questions that name them."""

import json
import re
import shlex

import pytest
from pytest import approx

from basisgui.cli.main import main


@pytest.fixture
def fit(tmp_path, capsys):
    def run(text, options=""):
        (tmp_path / "data.csv").write_text(text.replace(" / ", "\n"), "utf-8")
        words = ["fit", "--data", str(tmp_path / "data.csv"), "--basis", "poly:1"]
        status = main([*words, *shlex.split(options)])
        printed = capsys.readouterr()
        assert status == (2 if printed.err else 0)
        return printed.err or printed.out

    return run


@pytest.mark.parametrize(
    ("text", "option"),
    [
        ("1 2.1 0.1 / 2 3.9 0.1 / 3 6.2 0.2 / 4 7.8 0.2 / 5 10.1 0.3", "--inputs 1 --output 2"),
        ("2019,2020 / 1.1,2.3 / 1.2,2.2 / 1.3,2.7 / 1.4,2.8", "--header 1"),
        ("# run 1 / 1 10 / 2 20 / 3 30 /  / # run 2 / 1 0 / 2 0 / 3 0", "--lines 2:4"),
        ("t,V,unit / 1,800,mV / 2,900,mV / 3,1.0,V / 4,1.1,V", "--units convert"),
        ("1 2 3 4 5 / 6 7 8 9 10 / 11 12 13 14 15 / 16 17 18", "--shape series"),
        ("x\ty / 1\t1,234 / 2\t2,345", "--decimal comma"),
        ("day,y / 01/03/2024,1 / 02/03/2024,2", "--date-order dmy"),
        ("m,v / 5 kg,1 / 6 m,2", "--inputs row --output 2"),
    ],
)
def test_a_question_names_options_of_which_each_settles_it(fit, text, option):
    offered = re.findall(r"(--.*?)(?: \(| or |\.$)", fit(text))
    assert offered[0] == option
    assert all("samples fitted" in fit(text, each) for each in offered)


@pytest.mark.parametrize(
    ("options", "samples", "weights"),
    [
        ("--lines 3:5", 3, [0, 2]),
        ("--lines :5 --header none", 4, [-0.7, 2.3]),
        ("--missing -1 --missing 9.9e9", 3, [0, 2]),
        ("--skip 2,6", 3, [0, 2]),
        ("--inputs row --output v --lines 3:5", 3, [0, 2]),
        ("--shape matrix --axes none --lines 3:4", 4, [0.75, 1.5, 1.5]),
    ],
)
def test_the_description_can_be_set(fit, options, samples, weights):
    record = json.loads(fit("t,v / 0,-1 / 1,2 / 2,4 / 3,6 / 4,9.9e9", f"{options} --json"))
    assert (record["samples"], record["fits"][0]["weights"]) == (samples, approx(weights, abs=1e-9))


def test_what_is_skipped_and_excluded_is_counted(fit):
    text = "Title /  / t,V / 1,1.1 / 2,1.2 / 3,9.9E+37 / 4,1.4 / 5, / 6,1.6"
    assert fit(text).splitlines()[:4] == [
        "V against t as x: 4 samples fitted, 1 excluded.",
        "Skipped as not data: line 1.",
        "Skipped 1 row without a number: line 8.",
        "9.9e+37 usually means a missing value: line 6.",
    ]
    assert json.loads(fit(text, "--json"))["excluded"] == 1
    assert "5 samples fitted." in fit(text, "--missing none")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--lines 3", "FIRST:LAST"),
        ("--lines 3:2", "after the last"),
        ("--lines 0:2", "greater than 0"),
        ("--header top", "line numbers"),
        ("--header 2 --lines 2:", "above the first line"),
        ("--shape matrix --output 2", "no columns to choose"),
        ("--output row", "output"),
    ],
)
def test_a_bad_description_is_a_message(fit, options, cause):
    assert cause in fit("t,v / 1,2 / 2,4 / 3,6", options)


def test_a_comma_may_be_part_of_an_inputs_name(fit):
    assert "v against T, °C as x" in fit(
        '"T, °C",v,w / 1,2,0 / 2,4,1', "--inputs 'T, °C' --output v"
    )

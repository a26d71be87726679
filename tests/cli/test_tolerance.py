import json

import numpy as np
import pytest

from basisgui.cli.main import main
from tests import engines

SINE = ["--formula", "sin(x)", "--x", "0:pi/2"]


def test_the_json_has_the_true_largest_error(capsys):
    specs = ["poly:7,parity=odd,loss=max", "poly:7,parity=odd,loss=max,relative=true"]
    assert main(["fit", *SINE, "--basis", *specs, "--json"]) == 0
    errors = [fit["true_max_error"] for fit in json.loads(capsys.readouterr().out)["fits"]]
    assert errors == pytest.approx([5.8914844689e-7, 9.3910102366e-7], rel=1e-6)


@pytest.mark.parametrize("tolerance", [["1e-6", "--relative"], ["0.0001%"]])
def test_best_ranks_the_models_within_a_tolerance(capsys, tolerance):
    assert main(["best", *SINE, "--max-error", *tolerance, "--json"]) == 0
    star, *others = json.loads(capsys.readouterr().out)["fits"]
    assert star["spec"] == "poly:7,loss=max,relative=true,parity=odd"
    assert (star["terms"], star["operations"]) == (4, 8)
    assert others and all(fit["largest_error"] <= 1e-6 for fit in (star, *others))


def test_the_text_counts_the_operations(capsys):
    assert main(["best", *SINE, "--max-error", "1e-6"]) == 0
    assert "5 multiplications, 3 additions" in capsys.readouterr().out


def test_export_writes_the_cheapest_formula(capsys):
    assert main(["export", *SINE, "--max-error", "1e-6", "--to", "python"]) == 0
    f, x = engines.python_module(capsys.readouterr().out)["f"], np.linspace(0, np.pi / 2, 999)
    assert 5e-7 < np.abs(f(x) - np.sin(x)).max() < 1e-6


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--max-error", "1e-30"], "No model of up to 200 terms"),
        (["--max-error", "small"], "not a number"),
        (["--relative"], "needs its size"),
    ],
)
def test_a_tolerance_that_cannot_be_met_is_a_message(capsys, words, cause):
    assert main(["best", *SINE, *words]) == 2
    assert cause in capsys.readouterr().err

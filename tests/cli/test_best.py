"""basisgui best, and the warnings that reach the command line."""

import json

import numpy as np
import pytest

from basisgui.cli.main import main
from tests import engines

X = np.linspace(1, 5, 30)
Y = 3 - X + 0.5 * X**2 + 0.05 * np.random.default_rng(0).standard_normal(30)


@pytest.fixture
def run(capsys, tmp_path):
    def run(command, *words, x=X, y=Y):
        np.savetxt(tmp_path / "data.txt", np.column_stack([x, y]))
        assert main([command, "--data", str(tmp_path / "data.txt"), *words]) == 0
        return capsys.readouterr().out

    return run


def test_the_first_fit_is_the_star_and_its_spec_reproduces_it(run):
    star, *others = json.loads(run("best", "--at", "2", "--json"))["fits"]
    assert star["weights"] == pytest.approx(np.polyfit(X, Y, 2)[::-1])
    assert star["expected_error"] == pytest.approx(0.05, rel=0.25) and star["reason"] and others
    (again,) = json.loads(run("fit", "--basis", star["spec"], "--at", "2", "--json"))["fits"]
    assert again["at"] == star["at"] == pytest.approx([3], abs=0.05)
    assert "* poly:2" in run("best")


def test_a_budget_of_terms_is_kept(run):
    assert (
        max(fit["terms"] for fit in json.loads(run("best", "--most-terms", "2", "--json"))["fits"])
        == 2
    )


def test_export_without_a_basis_exports_the_best(run):
    f = engines.python_module(run("export", "--to", "python"))["f"]
    np.testing.assert_allclose(f(X), np.polyval(np.polyfit(X, Y, 2), X))


def test_a_flaw_is_told_with_the_fit_and_in_its_export(run):
    (fit,) = json.loads(run("fit", "--basis", "poly:27", "--json"))["fits"]
    assert any("follows the noise" in note for note in fit["notes"])
    assert "follows the noise" in run("export", "--basis", "poly:27", "--to", "c")


def test_a_ranking_for_a_formula_gives_the_largest_error_between_the_samples_too(capsys):
    assert main(["best", "--formula", "x^2", "--points", "2", "--most-terms", "2"]) == 0
    star = next(line for line in capsys.readouterr().out.splitlines() if line.startswith("*"))
    # The chord misses x² by a quarter, midway between its two samples.
    assert "poly:1" in star and "0.2500" in star

import csv

import pytest

from tests.cli import test_commands

run = test_commands.run

CAR = ("learn", "--world", "car", "--basis", "fourier-q:3", "--start", "-0.5", "--runs", "2")
FIRST_SIX = [902, 113, 219, 109, 137, 175]


def test_the_car_reports_the_steps_of_each_episode(run):
    record = run(*CAR, "--episodes", "6", "--alpha", "0.01", "--lambda", "0.9", "--json")
    (fit,) = record["fits"]
    assert (fit["steps"], record["optimal_steps"]) == (FIRST_SIX, 102)
    assert fit["best_rmse"] == pytest.approx(10.37, abs=0.25)


def test_learning_curves_are_printed_as_csv(run):
    rows = list(csv.DictReader(run(*CAR, "--episodes", "6", "--csv").splitlines()))
    assert [row["episode"] for row in rows] == list("123456")
    assert [float(row["mean_steps"]) for row in rows] == FIRST_SIX


def test_the_features_are_printed_as_python(run):
    module = {}
    exec(run(*CAR, "--episodes", "1", "--python"), module)
    assert module["features"]([-1.2, -0.07]).tolist() == 16 * [1]


def test_lambda_means_td_and_moves_the_fixed_point_toward_the_best_fit(run):
    walk = ("learn", "--world", "walk", "--basis", "tiles:10", "--episodes", "5")
    assert run(*walk, "--lambda", "0.8").startswith("TD(0.8), 5 episodes")
    (fit,) = run(*walk, "--lambda", "1", "--json")["fits"]
    assert fit["fixed_point_rmse"] == pytest.approx(fit["best_rmse"])


def test_the_step_size_study_finds_a_best_step_between_slow_and_diverged(run):
    (fit,) = run("learn", "--basis", "fourier-q:3", "--step-sizes", "--json")["fits"]
    slowest, *scores = fit["early_scores"]
    assert min(filter(None, scores)) < slowest / 3
    assert len(fit["step_sizes"]) == len(scores) + 1

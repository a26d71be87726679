"""The star beside Gaussian processes, on the smaller tables of the benchmark of answers."""

import numpy as np
import pytest

import basisgui
from tests.benchmarks.answers.report import GROUPS, compare
from tests.benchmarks.answers.synthetic import AWKWARD, PLAIN
from tests.benchmarks.answers.trials import geometric_mean, score

# A Gaussian process takes seconds on more.
MOST_ROWS = 60


def small(tables):
    return [table for table in tables if table.rows <= MOST_ROWS]


@pytest.mark.parametrize("group", ["plain", "structured"])
def test_the_star_is_nearer_the_truth_than_the_better_process(group, tmp_path):
    pytest.importorskip("sklearn")
    tables, wanted = GROUPS[group]
    ratios = [compare(basisgui.best, table, tmp_path).error_ratio for table in small(tables)]
    assert geometric_mean(ratios) < wanted
    assert max(ratios) < 1.4


def test_prediction_bands_cover_about_as_often_as_they_say():
    trials = [trial for table in small(PLAIN + AWKWARD) for trial in table.trials()]
    assert 0.9 <= np.mean([score(basisgui.best, trial).coverage for trial in trials]) <= 0.98

"""The robust loss sets aside the outliers, all of them, and nothing else."""

import numpy as np
import pytest

import basisgui

# Anscombe, "Graphs in statistical analysis", The American Statistician 27 (1973).
ANSCOMBE_X = [10, 8, 13, 9, 11, 14, 6, 4, 12, 7, 5]
ANSCOMBE_1 = [8.04, 6.95, 7.58, 8.81, 8.33, 9.96, 7.24, 4.26, 10.84, 4.82, 5.68]
ANSCOMBE_3 = [7.46, 6.77, 12.74, 7.11, 7.81, 8.84, 6.08, 5.39, 8.15, 6.42, 5.73]


def test_one_outlier_among_eleven_is_found_and_mere_scatter_is_not():
    third = basisgui.fit(ANSCOMBE_X, ANSCOMBE_3, "poly:1,loss=robust")
    assert (third.outliers, round(third.weights[1], 3)) == ([2], 0.345)
    first = basisgui.fit(ANSCOMBE_X, ANSCOMBE_1, "poly:1,loss=robust")
    assert (first.outliers, round(first.weights[1], 3)) == ([], 0.5)


def test_weights_and_their_errors_are_those_of_the_good_samples():
    fit = basisgui.fit(ANSCOMBE_X, ANSCOMBE_3, "poly:1,loss=robust")
    weights, covariance = np.polyfit(
        np.delete(ANSCOMBE_X, 2), np.delete(ANSCOMBE_3, 2), 1, cov=True
    )
    np.testing.assert_allclose(fit.weights, weights[::-1])
    np.testing.assert_allclose(fit.standard_errors, np.sqrt(covariance.diagonal())[::-1])
    assert fit.max_error == pytest.approx(12.74 - np.polyval(weights, 13))


@pytest.mark.parametrize(("count", "inputs", "order"), [(30, 1, 3), (80, 3, 2), (20_000, 1, 2)])
def test_an_eighth_of_the_samples_may_be_bad(count, inputs, order):
    random = np.random.default_rng(0)
    x = random.random((count, inputs))
    y = x.sum(axis=1) + 0.05 * random.standard_normal(count)
    bad = random.choice(count, count // 8, replace=False)
    y[bad] += 10 ** random.uniform(0, 6, len(bad))
    found = basisgui.fit(x, y, f"poly:{order},loss=robust").outliers
    assert set(bad) <= set(found) and len(found) <= len(bad) + 0.01 * count


def test_clean_samples_seldom_lose_one():
    random = np.random.default_rng(0)
    tables = ((random.random((40, 3)), random.standard_normal(40)) for _ in range(100))
    assert sum(bool(basisgui.fit(*table, "poly:2,loss=robust").outliers) for table in tables) <= 6


def test_a_mistyped_input_does_not_drag_the_line_to_itself():
    x = np.arange(20.0)
    y = 1 + 2 * x + 0.01 * np.random.default_rng(0).standard_normal(20)
    x[5] = 500
    fit = basisgui.fit(x, y, "poly:1,loss=robust")
    assert fit.outliers == [5]
    np.testing.assert_allclose(fit.weights, [1, 2], atol=0.02)


def test_no_sample_within_its_sigma_is_an_outlier():
    y = np.where(np.arange(20) == 7, 1.0, 0.0)
    assert basisgui.fit(np.arange(20), y, "poly:0,loss=robust").outliers == [7]
    assert basisgui.fit(np.arange(20), y, "poly:0,loss=robust", sigma=1).outliers == []


def test_positions_count_the_samples_that_were_left_out():
    y = [np.nan, *ANSCOMBE_3]
    assert basisgui.fit([0, *ANSCOMBE_X], y, "poly:1,loss=robust").outliers == [3]


def test_counts_lose_no_sample_to_their_growing_noise_but_a_stray_is_still_found():
    x = np.linspace(0, 10, 200)
    counts = np.random.default_rng(0).poisson(2 + 300 * np.exp(-((x - 5) ** 2))).astype(float)
    assert len(basisgui.fit(x, counts, "smooth,loss=robust").outliers) <= 2
    counts[20] = 150
    assert 20 in basisgui.fit(x, counts, "smooth,loss=robust").outliers

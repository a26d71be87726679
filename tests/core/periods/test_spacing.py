"""Which harmonics a spacing resolves."""

import numpy as np
import pytest

from basisgui.core.periods.spacing import resolved_harmonics

MONTHS = np.arange("1990-01", "2020-01", dtype="M8[M]").astype("M8[D]").astype(float)


@pytest.mark.parametrize("cycles", [1, 3, 40])
@pytest.mark.parametrize("per_period", [3, 4, 7, 12, 24])
def test_even_samples_resolve_what_is_below_half_their_rate(per_period, cycles):
    x = 1e6 + 0.1 * np.arange(per_period * cycles)
    assert resolved_harmonics(x, 0.1 * per_period, wanted=50) == (per_period - 1) // 2


@pytest.mark.parametrize("period", [365, 365.2425, 365.25, 365.6])
def test_calendar_months_resolve_five_harmonics_of_a_year(period):
    rng = np.random.default_rng(0)
    with_gaps_and_repeats = rng.choice(MONTHS, 300)
    assert resolved_harmonics(MONTHS, period, wanted=12) == 5
    assert resolved_harmonics(with_gaps_and_repeats, period, wanted=12) == 5
    assert resolved_harmonics(MONTHS, period, wanted=3) == 3


def test_samples_in_bunches_resolve_what_the_bunches_do():
    x = np.repeat(np.arange(48.0), 4) + np.random.default_rng(0).normal(0, 0.01, 192)
    assert resolved_harmonics(x, 8, wanted=10) == 3


def test_scattered_samples_and_parts_of_a_cycle_set_no_limit():
    x = np.random.default_rng(0).uniform(0, 100, 60)
    assert resolved_harmonics(x, 1, wanted=12) == 12
    assert resolved_harmonics(np.arange(20.0), 500, wanted=4) == 4


def test_a_known_period_shorter_than_the_step_is_resolved_unless_its_phase_stands_still():
    days = np.arange(200.0)
    assert resolved_harmonics(days, 12.42 / 24, wanted=2) == 2
    assert resolved_harmonics(days, 1, wanted=2) == 0
    assert resolved_harmonics(days, 0.5, wanted=2) == 0

"""Periods are found where there are some, and only there."""

import numpy as np
import pytest
from scipy.optimize import minimize_scalar
from scipy.signal import lfilter

from basisgui import InputError
from basisgui.core.periods.finder import find_period, propose_periods

TAU = 2 * np.pi
PLACEMENTS = {
    "even": lambda rng: np.linspace(0, 100, 240),
    "scattered": lambda rng: rng.uniform(0, 100, 240),
    "missing rows": lambda rng: rng.choice(np.linspace(0, 100, 600), 240, replace=False),
    "two runs": lambda rng: np.r_[np.linspace(0, 30, 120), np.linspace(70, 100, 120)],
    "triplicates": lambda rng: np.repeat(np.linspace(0, 100, 80), 3),
    "jittered": lambda rng: np.repeat(np.linspace(0, 100, 80), 3) + rng.normal(0, 0.01, 240),
}
SHAPES = {
    "sine": lambda turns: np.sin(TAU * turns),
    "sawtooth": lambda turns: 2 * (turns % 1),
    "pulses": lambda turns: 3 * np.exp(4 * (np.cos(TAU * turns) - 1)),
    "strong second harmonic": lambda turns: 0.4 * np.sin(TAU * turns) + np.cos(2 * TAU * turns),
}
APERIODIC = {
    "white noise": lambda x, noise: noise,
    "red noise": lambda x, noise: lfilter([1], [1, -0.9], noise),
    "random walk": lambda x, noise: noise.cumsum(),
    "smooth walk": lambda x, noise: noise.cumsum().cumsum(),
    "growth": lambda x, noise: np.exp(x / 15) + noise,
    "step": lambda x, noise: (x > 37) + 0.02 * noise,
    "peak": lambda x, noise: np.exp(-(((x - 20) / 4) ** 2)) + 0.01 * noise,
    "exact parabola": lambda x, noise: x**2,
}


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("shape", SHAPES)
@pytest.mark.parametrize("placement", PLACEMENTS)
def test_the_fundamental_is_found_beside_a_trend(rng, placement, shape):
    x = PLACEMENTS[placement](rng)
    y = SHAPES[shape](x / 8.37) + 0.002 * (x - 30) ** 2 + rng.normal(0, 0.15, len(x))
    assert propose_periods(x, y)[0].period == pytest.approx(8.37, rel=0.004)
    assert find_period(x, y, harmonics=3) == pytest.approx(8.37, rel=0.004)


@pytest.mark.parametrize("kind", APERIODIC)
@pytest.mark.parametrize("placement", PLACEMENTS)
def test_noise_and_trends_have_no_period(rng, placement, kind):
    for _ in range(3):
        x = np.sort(PLACEMENTS[placement](rng))
        assert propose_periods(x, APERIODIC[kind](x, rng.standard_normal(len(x)))) == []


def test_inputs_over_decades_or_in_clusters_have_no_period(rng):
    decades = np.geomspace(1e-9, 0.1, 17)
    assert propose_periods(decades, np.log(decades) + rng.normal(0, 0.05, 17)) == []
    for _ in range(20):
        clusters = np.repeat(rng.random(8), 25) + rng.normal(0, 0.003, 200)
        assert propose_periods(clusters, np.exp(6 * clusters) + rng.normal(0, 0.01, 200)) == []


def test_the_period_is_that_of_least_squares(rng):
    x = rng.uniform(0, 30, 80)
    weights = rng.uniform(0.1, 10, 80)
    y = np.sin(TAU * x / 4.63) + 0.1 * x + rng.normal(0, 0.1, 80) / np.sqrt(weights)

    def squares(period):
        design = np.column_stack([x**0, x, np.cos(TAU * x / period), np.sin(TAU * x / period)])
        return np.linalg.lstsq(design * np.sqrt(weights)[:, None], y * np.sqrt(weights))[1][0]

    expected = minimize_scalar(squares, bounds=(4.5, 4.8), options={"xatol": 1e-9}).x
    assert find_period(x, y, weights, trend=1) == pytest.approx(expected, rel=2e-5)


@pytest.mark.parametrize("cycles", [0.7, 1.3, 2.1, 3.7, 19.4])
@pytest.mark.parametrize("harmonics", [1, 3])
def test_an_exact_wave_gives_its_exact_period(cycles, harmonics):
    x = 1.7e9 + np.arange(101) * 60.0
    y = 1e-7 * np.cos(TAU * cycles * (x - x[0]) / 6000 + 1)
    assert find_period(x, y, harmonics=harmonics) == pytest.approx(6000 / cycles, rel=1e-9)


@pytest.mark.parametrize("shape", SHAPES)
def test_two_cycles_are_enough_when_a_period_is_asked_for(rng, shape):
    x = np.linspace(0, 10, 150)
    y = SHAPES[shape](x / 4.6 + 0.2) + rng.normal(0, 0.05, 150)
    assert find_period(x, y, harmonics=5) == pytest.approx(4.6, rel=0.02)


def test_a_proposal_counts_the_harmonics_and_judges_the_trend():
    rng = np.random.default_rng(1)
    x = np.arange(480) / 24
    seasons = np.sin(TAU * x) + 0.3 * np.cos(3 * TAU * x) + rng.normal(0, 0.1, 480)
    assert propose_periods(x, seasons + 0.1 * x) == [(1, 3, 1)]
    assert propose_periods(x, seasons + np.tanh(x - 8)) == [(1, 3, 2)]


def test_a_week_and_its_stronger_day_are_both_proposed(rng):
    hours = np.arange(24 * 7 * 8.0)
    y = 3 * np.sin(TAU * hours / 24) - (hours % 168 >= 120) + rng.normal(0, 0.3, len(hours))
    assert [each.period for each in propose_periods(hours, y)] == [168, 24]
    assert find_period(hours, y, harmonics=2) == 24
    assert find_period(hours, y, harmonics=10) == 168


def test_nightly_samples_give_the_period_and_not_its_daily_alias(rng):
    x = rng.choice(300, 90, replace=False) + rng.normal(0, 0.03, 90)
    y = np.sin(TAU * x / 9.43) + rng.normal(0, 0.3, 90)
    assert propose_periods(x, y)[0].period == pytest.approx(9.43, rel=0.005)


def test_uneven_samples_reveal_a_period_shorter_than_their_spacing(rng):
    x = rng.uniform(0, 100, 70)
    y = np.sin(TAU * x / 0.737) + rng.normal(0, 0.2, 70)
    assert propose_periods(x, y)[0].period == pytest.approx(0.737, rel=1e-3)


def test_calendar_months_give_a_year(rng):
    days = np.arange("2001-01", "2013-01", dtype="M8[M]").astype("M8[D]").astype(float)
    y = np.cos(TAU * days / 365.25) + rng.normal(0, 0.3, len(days))
    assert propose_periods(days, y)[0].period == 365.25


def test_spikes_and_rows_without_weight_hide_nothing(rng):
    x = np.linspace(0, 50, 200)
    y = np.sin(TAU * x / 3.37) + rng.normal(0, 0.1, 200)
    spiked = y + 1e4 * np.isin(np.arange(200), [17, 120])
    assert propose_periods(x, spiked)[0].period == pytest.approx(3.37, rel=0.01)

    drowned = y + 50 * np.sin(x) * (x > 25)
    assert find_period(x, drowned, 1.0 * (x <= 25)) == pytest.approx(3.37, rel=0.01)


@pytest.mark.parametrize("even", [True, False])
def test_a_long_series_shows_a_wave_far_below_its_noise(rng, even):
    x = np.arange(100_000.0) if even else rng.uniform(0, 1e5, 100_000)
    y = 0.05 * np.sin(TAU * x / 17.321) + x / 1e4 + rng.standard_normal(len(x))
    assert [each.period for each in propose_periods(x, y)] == [pytest.approx(17.321, rel=5e-5)]


@pytest.mark.parametrize(
    ("x", "y"), [([1, 2, 3, 4], [0, 1, 0, 1]), ([1, 2] * 9, range(18)), (range(20), [3] * 20)]
)
def test_too_few_places_or_constant_values_are_refused(x, y):
    x, y = np.array(x, float), np.array(y, float)
    assert propose_periods(x, y) == []
    with pytest.raises(InputError, match="values that vary, at 5 or more"):
        find_period(x, y)


def test_any_small_table_gets_a_finite_period(rng):
    for count in range(5, 16):
        for x in (np.arange(count) * 1.0, rng.random(count), np.geomspace(1, 1e9, count)):
            for harmonics, trend in ((1, 0), (6, 3)):
                period = find_period(x, rng.random(count), harmonics=harmonics, trend=trend)
                assert 0 < period < np.inf


def test_published_series(reference_data):
    dates, ppm = np.loadtxt(reference_data / "co2_mm_mlo.txt", usecols=(2, 3)).T
    assert propose_periods(dates, ppm)[0].period == pytest.approx(1, abs=0.001)
    assert find_period(dates, ppm) == pytest.approx(1, abs=0.001)

    pressure, months = np.loadtxt(reference_data / "ENSO.dat", skiprows=60).T
    assert [each.period for each in propose_periods(months, pressure)] == [12]
    assert find_period(months, pressure, harmonics=4) == 12

    years, spots = np.loadtxt(reference_data / "sunspots.csv", skiprows=1, delimiter=",").T
    assert find_period(years, spots, harmonics=12) == pytest.approx(11, abs=0.1)


@pytest.mark.parametrize("cycles", [3.3, 7.77, 31])
def test_an_exact_wave_is_proposed_with_nothing_else(cycles):
    x = np.linspace(0, 1, 400)
    (proposal,) = propose_periods(x, np.sin(TAU * cycles * x))
    assert proposal == (pytest.approx(1 / cycles, rel=1e-11), 1, 0)


def test_a_week_is_proposed_beside_a_stronger_year(rng):
    days = np.arange(1461.0)
    y = 9 * np.sin(TAU * days / 365.25) + 4 * (days % 7 < 2) + rng.standard_normal(len(days))
    assert [each.period for each in propose_periods(days, y)] == [365.25, 7]


@pytest.mark.parametrize(
    "starts", [(0, 5000), (0, 1e6), (0, 1700, 2900, 7000), range(0, 9000, 730)]
)
def test_short_runs_far_apart_show_their_period(rng, starts):
    x = np.add.outer(starts, np.arange(120.0)).ravel()
    y = np.sin(TAU * x / 8.976) + rng.normal(0, 0.1, len(x))
    period = propose_periods(x, y)[0].period
    assert period == pytest.approx(8.976, rel=2e-3)
    assert find_period(x, y) == pytest.approx(8.976, rel=2e-3)
    # It keeps all the runs in step.
    assert abs(np.mean(y * np.exp(1j * TAU * x / period))) == pytest.approx(0.5, abs=0.03)

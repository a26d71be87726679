"""The spectrum's amplitudes, and which of its peaks are named."""

import numpy as np
import pytest

from basisgui import InputError
from basisgui.core.periods.spectrum import spectrum

TAU = 2 * np.pi


@pytest.mark.parametrize("count", [600, 300_000])
@pytest.mark.parametrize("even", [True, False])
def test_each_wave_is_a_peak_of_its_own_amplitude(even, count):
    rng = np.random.default_rng(0)
    x = np.linspace(0, 200, count) if even else rng.uniform(0, 200, count)
    waves = 3 * np.sin(TAU * x / 7.3) + 1.5 * np.cos(TAU * x / 2.45)
    found = spectrum(x, 500 + 0.01 * x**2 + waves + rng.normal(0, 0.1, count))

    assert [peak.period for peak in found.peaks] == pytest.approx([7.3, 2.45], rel=2e-3)
    assert [peak.amplitude for peak in found.peaks] == pytest.approx([3, 1.5], rel=0.15)
    assert found.amplitudes.max() == found.peaks[0].amplitude
    assert len(found.periods) <= 4000


def test_amplitudes_are_those_of_the_fourier_sum():
    x = np.arange(50.0)
    y = np.random.default_rng(0).standard_normal(50)
    found = spectrum(x, y)

    detrended = y - np.polynomial.Polynomial.fit(x, y, 1)(x)
    sums = np.exp(1j * TAU * np.outer(1 / found.periods, x)) @ detrended
    assert found.amplitudes == pytest.approx(2 * np.abs(sums) / 50)
    assert found.periods[[0, -1]] == pytest.approx([2, 49], rel=0.07)


def test_white_noise_and_a_smooth_trend_have_no_named_peak():
    x = np.linspace(0, 5, 400)
    assert spectrum(x, np.random.default_rng(0).standard_normal(400)).peaks == ()
    assert spectrum(x, np.exp(x)).peaks == ()


@pytest.mark.parametrize(
    ("x", "cause"), [(np.arange(30.0), "line or a parabola"), (np.arange(30.0) % 4, "12 or more")]
)
def test_samples_without_a_spectrum_are_refused(x, cause):
    with pytest.raises(InputError, match=cause):
        spectrum(x, x**2)


def test_enso_shows_the_three_periods_that_nist_certifies(reference_data):
    pressure, months = np.loadtxt(reference_data / "ENSO.dat", skiprows=60).T
    periods = [peak.period for peak in spectrum(months, pressure).peaks]
    assert periods[:3] == pytest.approx([12, 44.31, 26.89], rel=0.03)

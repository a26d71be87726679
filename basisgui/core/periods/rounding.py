"""Turns an estimated period into the round one that it most likely is."""

import math

from basisgui.core.periods.durations import DAYS_PER_YEAR
from basisgui.core.periods.series import Series
from basisgui.core.periods.waves import WaveFit

# An estimate is rounded if a round period lies within this many standard errors of it,
_NEAR = 2.5
# and round periods are this many standard errors apart, so that one is seldom near by chance.
_APART = 15


def fitted_period(series: Series, fit: WaveFit) -> float:
    """The least-squares period near a fit's, without the digits that are left to chance.

    Calendars and clocks make periods of a whole number of years, of the input's units, or of the
    steps between samples. One of those is returned if the estimate agrees with it.
    """
    fit = fit.polished()
    period = series.span / fit.frequency
    error = period * fit.frequency_error() / fit.frequency

    units = [DAYS_PER_YEAR, 1.0]
    if series.step is not None:
        units.append(series.step * series.span)
    for unit in units:
        whole = unit * round(period / unit)
        if unit > _APART * error and whole > 0 and abs(whole - period) < _NEAR * error:
            return float(f"{whole:.12g}")

    # Rounding by a hundredth of the error costs the fit nothing.
    digits = 2 + math.ceil(math.log10(period / error))
    return float(f"{period:.{min(max(digits, 5), 15)}g}")

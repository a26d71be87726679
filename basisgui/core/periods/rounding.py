"""Turns an estimated period into the round one that it most likely is."""

import math

DAYS_PER_YEAR = 365.25
# An estimate is rounded if a round period lies within this many standard errors of it,
_NEAR = 2.5
# and round periods are this many standard errors apart, so that one is seldom near by chance.
_APART = 15


def rounded_period(period: float, error: float, step: float | None) -> float:
    """The period without the digits that its standard error leaves to chance.

    Calendars and clocks make periods of a whole number of units, of a year, or of a whole number
    of the steps between samples. One of those is returned if the estimate agrees with it.
    """
    for unit in (DAYS_PER_YEAR, 1.0, step):
        if unit is None or unit < _APART * error:
            continue
        whole = unit * round(period / unit)
        if whole > 0 and abs(whole - period) < _NEAR * error:
            period = whole
            break
    # Keep a digit beyond the error's first two, so that rounding costs the fit nothing.
    digits = 2 + math.ceil(math.log10(period / error))
    return float(f"{period:.{min(max(digits, 5), 15)}g}")

"""Numbers that instruments and archives write in place of a missing value."""

from collections.abc import Sequence

import numpy as np

from basisgui.core.arrays import Array, Mask

_NINES = [999, 999.9, 999.99, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999, 9999999]
# SCPI's overflow and NaN, float32's limit, NetCDF's fill, Surfer's blank and others.
_HUGE = [9.9e37, 9.91e37, 3.4028235e38, 9.96921e36, 1.70141e38, 1e20, 1e30, 1e34]
_NEGATIVE = [9.99, 99, 99.9, 99.99, 999.25, 6999, 7999, 32767, 32768, 2**31]
WELL_KNOWN = [*_NINES, *_HUGE, 32767, 65535, *(-code for code in _NINES + _HUGE + _NEGATIVE)]


def is_among(values: Array, codes: Sequence[float]) -> Mask:
    """Which values are one of the codes, as written or as a float32 holds it."""
    with np.errstate(over="ignore"):
        spellings = {*codes, *np.array(codes, np.float32).tolist()}
    # np.isin would import numpy.ma, which takes longer than reading a small table.
    is_code = np.zeros(values.shape, dtype=bool)
    for code in spellings:
        is_code |= values == code
    return is_code


def far_codes(values: Array) -> list[float]:
    """The well-known codes among the values that lie far from all the others."""
    ends = np.array([np.fmin.reduce(values, None), np.fmax.reduce(values, None)])
    if not is_among(ends, WELL_KNOWN).any():
        return []
    is_code = is_among(values, WELL_KNOWN)
    rest = values[~is_code & ~np.isnan(values)]
    if len(rest) < 2:
        return []
    low, high = rest.min(), rest.max()
    # A quantity may well grow to 999; it seldom falls to -999, and never if it is positive.
    lowest = -90 if low >= 0 and high > 45 else low - (high - low)
    highest = high + 3 * max(high - low, abs(high) / 10)
    return [code for code in np.unique(values[is_code]).tolist() if not lowest <= code <= highest]

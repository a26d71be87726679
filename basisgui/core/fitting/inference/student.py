"""Student's t distribution. Importing scipy's would take a third of a small `basisgui fit`.

Craig's formula for the normal tail, averaged over the measured variance, gives for any ν > 0

    P(|T| > t) = (1/π) ∫ (1 + t²·(1 + e²ˢ)/ν)^(−ν/2) / cosh s  ds,   over all real s.

The integrand is smooth and dies away, so the trapezoid rule is exact to round-off.
"""

import math
from functools import lru_cache

import numpy as np

from basisgui.core.arrays import Array

_STEP = 0.125
_NODES = np.arange(-40, 40, _STEP)
_WEIGHTS = _STEP / math.pi / np.cosh(_NODES)
# log(1 + e²ˢ)
_LOG_STRETCH = np.logaddexp(0, 2 * _NODES)
# With so many degrees of freedom, the distribution is the normal one in every digit.
NORMAL_DOF = 1e30
_MOST_NEWTON_STEPS = 50
_LAST_NEWTON_STEP = 1e-9


def tail(t: Array, dof: float) -> Array:
    """Return the chance that |T| exceeds each t, which is 0 or more."""
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.minimum(np.exp(-dof / 2 * _log_base(np.log(t), dof)) @ _WEIGHTS, 1)


@lru_cache(maxsize=64)
def critical_value(chance: float, dof: float) -> float:
    """Return the t that |T| exceeds with this chance, by Newton's method on log P against log t."""
    log_t = np.ones(1)
    for _ in range(_MOST_NEWTON_STEPS):
        log_base = _log_base(log_t, dof)
        terms = np.exp(-dof / 2 * log_base) * _WEIGHTS
        slope = dof * np.sum(terms * np.expm1(-log_base)) / terms.sum()
        step = np.log(terms.sum() / chance) / slope
        log_t -= step
        if abs(step) < _LAST_NEWTON_STEP:
            break
    with np.errstate(over="ignore"):
        return float(np.exp(log_t[0]))


def _log_base(log_t: Array, dof: float) -> Array:
    """Return log(1 + t²·(1 + e²ˢ)/ν), with a row for each t and a column for each node."""
    return np.logaddexp(0, 2 * log_t[:, None] + _LOG_STRETCH - math.log(dof))

"""Fits a smooth trend together with as many harmonics of a period as earn their place."""

import numpy as np

from basisgui.core.data.places import Places
from basisgui.core.errors import InputError
from basisgui.core.fitting.smooth.curve import Curve, fit_curve, fit_on
from basisgui.core.models.curve import Seasons
from basisgui.core.periods.spacing import resolved_harmonics
from basisgui.core.periods.waves import MAX_HARMONICS

# Bins must be far narrower than the period, so there are more of them than for a curve alone.
_MOST_PLACES = 16_384
# The trend takes three places, and each harmonic should have at least this many.
_TREND_PLACES, _PLACES_PER_HARMONIC = 3, 4
# What a harmonic must add to χ², where noise adds 2.
_EARNED = 5.0


def fit_seasonal(places: Places, period: float) -> tuple[Curve, Seasons]:
    """The likeliest curve through places of one input, and the harmonics that it has."""
    (span,) = places.span
    x = span.low + span.width * places.units[0]
    affordable = min((places.count - _TREND_PLACES) // _PLACES_PER_HARMONIC, MAX_HARMONICS)
    most = resolved_harmonics(x, period, max(affordable, 0)) if period <= span.width else 0
    if most == 0:
        raise InputError(
            f"The samples are too few or too far apart to show a period of {period:g}."
        )
    binned, means = places.binned(_MOST_PLACES)
    rows = np.column_stack([means(term) for term in Seasons(period, most).terms(x)])
    curve = fit_curve(binned, rows)

    # Keep the run of first harmonics whose weights stand furthest above their errors.
    seasonal = slice(len(curve.splines.knots), None)
    variances = curve.noise_variance * np.sum(curve.covariance_root[seasonal] ** 2, axis=1)
    chi_squared = (curve.weights[seasonal] ** 2 / variances).reshape(most, 2).sum(axis=1)
    harmonics = 1 + int(np.argmax(np.cumsum(chi_squared - _EARNED)))
    if harmonics < most:
        curve = fit_on(binned, rows[:, : 2 * harmonics], curve.knots, curve.kinds)
    return curve, Seasons(period, harmonics)

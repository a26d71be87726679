"""Fits a smooth trend together with as many harmonics of a period as earn their place."""

import numpy as np

from basisgui.core.data.places import Places
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.fitting.smooth.curve import Curve, fit_curve, fit_on
from basisgui.core.models.curve import Seasons
from basisgui.core.periods.spacing import resolved_harmonics, runs_along
from basisgui.core.periods.waves import MAX_HARMONICS

# The trend takes three places, and each harmonic should have at least this many.
_TREND_PLACES, _PLACES_PER_HARMONIC = 3, 4
# What a harmonic must add to χ², where noise adds 2.
_EARNED = 5.0


def fit_seasonal(samples: Samples, places: Places, period: float) -> tuple[Curve, Seasons]:
    """The likeliest curve through the places of samples, and the harmonics that it has."""
    (span,) = places.span
    x = places.coordinates[0]
    if places.independent < samples.count:
        # Bins do not show how the samples are spaced.
        x = samples.coordinates[0][runs_along(samples.coordinates[0])]
    affordable = min((places.count - _TREND_PLACES) // _PLACES_PER_HARMONIC, MAX_HARMONICS)
    most = resolved_harmonics(x, period, max(affordable, 0)) if period <= span.width else 0
    if most == 0:
        raise InputError(
            f"The samples are too few or too far apart to show a period of {period:g}."
        )
    terms = Seasons(period, most).terms
    rows = places.means_of(samples, lambda block: terms(block.coordinates[0])).T
    curve = fit_curve(places, rows)

    # Keep the run of first harmonics whose weights stand furthest above their errors.
    seasonal = slice(len(curve.splines.knots), None)
    variances = curve.noise_variance * np.sum(curve.covariance_root[seasonal] ** 2, axis=1)
    chi_squared = (curve.weights[seasonal] ** 2 / variances).reshape(most, 2).sum(axis=1)
    harmonics = 1 + int(np.argmax(np.cumsum(chi_squared - _EARNED)))
    if harmonics < most:
        curve = fit_on(places, rows[:, : 2 * harmonics], curve.knots, curve.kinds)
    return curve, Seasons(period, harmonics)

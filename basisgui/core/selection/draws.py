"""Refits a model to many draws of the noise, to split its error into bias² and variance."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.samples import Scatter
from basisgui.core.errors import InputError
from basisgui.core.fitting.problem import Solver
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import ScoredFit

# The points at which the curves are compared with the formula.
_POINTS = 200


@dataclass(frozen=True, eq=False)
class Draws:
    """The fitted curve for each draw of the noise, and the two parts of their mean error."""

    x: Array
    # Of shape (draws, points). A draw that could not be fitted is all NaN.
    curves: Array
    bias_squared: float
    variance: float


def repeat_draws(
    scored_fit: ScoredFit, noise: float, seed: int, count: int, solver: Solver
) -> Draws:
    """Return `count` refits to a formula of one input, with the same points, order and ridge."""
    fit = scored_fit.fit
    truth = fit.dataset.observations.truth
    assert truth is not None
    method = fit.method.but(ridge=fit.ridge)
    points = fit.samples.coordinates
    (interval,) = fit.domain
    x = interval.midpoints(_POINTS)
    exact_values = truth(points)

    random = np.random.RandomState([seed, 2])
    curves = np.full((count, _POINTS), np.nan)
    with np.errstate(all="ignore"):
        for draw in steps(range(count)):
            values = exact_values + noise * random.standard_normal(len(exact_values))
            dataset = replace(fit.dataset, fitted=Scatter(coordinates=points, values=values))
            with suppress(InputError):
                curves[draw] = fit_method(method, dataset, solver).model.at([x])

        # Average each part over the points where the formula is defined.
        target = truth([x])
        is_defined = ~np.isnan(target)
        bias = curves.mean(axis=0) - target
        variance = curves.var(axis=0)
        return Draws(
            x=x,
            curves=curves,
            bias_squared=float(np.mean(bias[is_defined] ** 2)),
            variance=float(np.mean(variance[is_defined])),
        )

"""Refits a model to many draws of the noise, to split its error into bias² and variance."""

from dataclasses import dataclass, replace

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.samples import Scatter
from basisgui.core.errors import InputError
from basisgui.core.fitting.problem import Solver
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import ScoredFit

_POINTS = 200


@dataclass(frozen=True, eq=False)
class Draws:
    x: Array
    curves: Array  # (draws, points)
    bias_squared: float
    variance: float


def repeat_draws(scored: ScoredFit, noise: float, seed: int, count: int, solver: Solver) -> Draws:
    """For a formula of one input. The points, the order and the ridge stay as in `scored`."""
    fit, truth = scored.fit, scored.dataset.observations.truth
    assert truth is not None
    method = fit.method.but(ridge=fit.ridge)
    (span,) = fit.domain
    x = span.midpoints(_POINTS)
    points, exact = fit.samples.coordinates, truth(fit.samples.coordinates)
    random, curves = np.random.RandomState([seed, 2]), []
    with np.errstate(all="ignore"):
        for _ in steps(range(count)):
            samples = Scatter(points, exact + noise * random.standard_normal(len(exact)))
            try:
                drawn = fit_method(method, replace(fit.dataset, fitted=samples), solver)
                curves.append(drawn.model.at([x]))
            except InputError:
                curves.append(np.full(_POINTS, np.nan))
        table, target = np.array(curves), truth([x])
        defined = ~np.isnan(target)
        bias = np.mean((table.mean(axis=0) - target)[defined] ** 2)
        return Draws(x, table, float(bias), float(table.var(axis=0)[defined].mean()))

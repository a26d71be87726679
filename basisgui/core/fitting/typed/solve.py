"""From a typed formula and samples to the value of each parameter."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.errors import InputError
from basisgui.core.fitting.typed.conventions import conventional, unwound
from basisgui.core.fitting.typed.objective import Objective
from basisgui.core.fitting.typed.search import CHECKED_ROWS, search
from basisgui.core.formula.expression import Apply, nodes
from basisgui.core.formula.typed import ModelFormula
from basisgui.core.linalg.marquardt import polish
from basisgui.core.linalg.projection import Projection
from basisgui.core.linalg.subsets import Rows
from basisgui.core.text import point_text
from basisgui.core.threads import threads_for

# An input is far from 0 if it is this many times its range away. exp(x/τ) may then overflow.
_FAR = 3
# Whether two sets of values give the same curve is judged on this many.
_COMPARED_ROWS = 100


class Solution(NamedTuple):
    # In the order of the formula's parameters.
    values: Array
    has_pole: bool


def solve(formula: ModelFormula, rows: Rows) -> Solution:
    """Return the parameters with the least sum of squares."""
    objective = Objective(formula)
    theta: Array = np.zeros(0)
    with threads_for(len(formula.parameters), CHECKED_ROWS):
        if objective.nonlinear:
            theta = _nonlinear_values(objective, rows)
        projection = objective.project(theta[None], rows)
    if not np.isfinite(projection.residuals).all():
        raise _undefined(formula, objective, theta, rows)
    _check_origin(formula, objective, projection, rows)
    by_parameter = dict(zip(objective.nonlinear, theta, strict=True))
    by_parameter |= zip(objective.linear, projection.weights[0], strict=True)
    values = np.array([by_parameter.get(p, p.low) for p in formula.parameters])
    return Solution(values=values, has_pole=bool(objective.has_pole(theta[None], rows)[0]))


def _nonlinear_values(objective: Objective, rows: Rows) -> Array:
    random = np.random.default_rng(0)
    deviations = (rows.values - rows.values.mean()) * rows.factors
    checked = rows.subset(CHECKED_ROWS, random, deviations).with_edges_of(rows)
    theta, cost = search(objective, checked, clue_rows=rows)
    if cost == np.inf:
        return theta

    is_started = any(p.start is not None for p in objective.nonlinear)
    if not is_started:
        theta = unwound(objective, theta, checked)

    # A long valley may take many steps yet.
    theta = objective.descend(theta[None], checked, iterations=400, tolerance=1e-12).points[0]
    if not is_started:
        compared = checked.subset(max(_COMPARED_ROWS, 10 * len(theta)), random)
        theta = conventional(objective, theta, compared.with_edges_of(rows))

    # Digits beyond these are slow to get from many rows, and far inside the standard errors.
    tolerance = 1e-12
    if rows.size > CHECKED_ROWS:
        theta = objective.descend(theta[None], rows, iterations=30, tolerance=1e-7).points[0]
        tolerance = 1e-8
    return polish(
        lambda points: objective.linearize(points, rows),
        theta,
        tolerance=tolerance,
        bounds=objective.bounds,
    )


def _check_origin(
    formula: ModelFormula, objective: Objective, projection: Projection, rows: Rows
) -> None:
    """Refuse a fit that was spoiled by the range of floats, as a·exp(−x/τ) is on timestamps."""
    weights = zip(objective.linear, projection.weights[0], strict=True)
    sizes = np.abs([w for parameter, w in weights if w not in (parameter.low, parameter.high)])
    has_exponential = any(
        isinstance(n, Apply) and n.head in ("exp", "^") for n in nodes(formula.tree)
    )
    if not has_exponential or ((sizes > 1e-200) & (sizes < 1e200)).all():
        return
    cost = float((projection.residuals**2).sum())
    for axis, name in enumerate(formula.inputs.printed.values()):
        x = rows.points[axis]
        origin = float(x.min())
        if objective.nonlinear and abs(origin) > _FAR * np.ptp(x) > 0:
            shifted = rows._replace(
                points=[*rows.points[:axis], x - origin, *rows.points[axis + 1 :]]
            )
            theta = _nonlinear_values(objective, shifted)
            if objective.costs(theta[None], shifted)[0] < 0.99 * cost - rows.round_off:
                raise InputError(
                    f"{name} is so far from 0 that the parameters overflow: "
                    f"write ({name} {'-' if origin > 0 else '+'} {abs(origin):.12g}) in its place."
                )


def _undefined(formula: ModelFormula, objective: Objective, theta: Array, rows: Rows) -> InputError:
    undefined = np.flatnonzero(objective.undefined(theta[None], rows)[0])
    if not len(undefined):
        return InputError("The model's values are too large to fit.")
    place = point_text(formula.inputs.printed.values(), [x[undefined[0]] for x in rows.points])
    return InputError(f"The model is undefined or infinite at {place}.")

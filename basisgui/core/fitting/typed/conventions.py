"""Of parameter values that give the same curve, picks those that a person would write.

Widths, frequencies and amplitudes are positive where they can be, a phase is within half a turn of
0, like terms come in rising order, and a parameter that changes nothing is 0 or 1.
"""

import itertools
import math
from collections.abc import Iterator

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.fitting.typed.objective import Objective
from basisgui.core.fitting.typed.starts import PERIODIC
from basisgui.core.formula.derivatives import derivative
from basisgui.core.formula.expression import Apply, Expression, nodes
from basisgui.core.formula.functions import evaluate, inputs_used
from basisgui.core.linalg.subsets import Rows


def conventional(objective: Objective, theta: Array, rows: Rows) -> Array:
    """Return the plainest θ that leaves the same residuals."""
    residuals = objective.project(theta[None], rows).residuals
    allowed = 1e-16 * float((residuals**2).sum()) + 1e6 * rows.round_off
    rates = _phase_rates(objective)
    terms = _term_parameters(objective)
    for _ in range(4 * len(theta)):
        half_turns = _half_turns(objective, rates, theta)
        options = np.array([theta, *_variations(theta, half_turns, terms)])
        options = options[_is_within_bounds(objective, options)]
        projection = objective.project(options, rows)
        with np.errstate(all="ignore"):
            same = np.flatnonzero(((projection.residuals - residuals) ** 2).sum(axis=1) <= allowed)
        awkwardness = [_awkwardness(options[i], projection.weights[i], half_turns) for i in same]
        if not awkwardness or min(awkwardness) == awkwardness[0]:
            break
        theta = options[same[awkwardness.index(min(awkwardness))]]
    return theta


def unwound(objective: Objective, theta: Array, rows: Rows) -> Array:
    """Return θ without whole turns in its phases, where a descent may have left millions."""
    for j, half_turn in _half_turns(objective, _phase_rates(objective), theta).items():
        options = np.array([theta, theta])
        options[1, j] = math.remainder(theta[j], 2 * half_turn)
        before, after = objective.costs(options, rows)
        if after <= 1.01 * before and _is_within_bounds(objective, options)[1]:
            theta = options[1]
    return theta


def _is_within_bounds(objective: Objective, options: Array) -> Mask:
    if objective.bounds is None:
        return np.ones(len(options), dtype=bool)
    return (objective.bounds.clip(options) == options).all(axis=1)


def _awkwardness(theta: Array, weights: Array, half_turns: dict[int, float]) -> tuple[float, ...]:
    others = np.delete(theta, list(half_turns))
    return (
        int((others < 0).sum()),
        int((theta != 0).sum() + ((theta != 0) & (theta != 1)).sum()),
        # A weight's sign counts only beside a phase or a sign that can make up for it.
        int((weights < 0).sum()),
        round(sum(abs(theta[j]) / half_turn for j, half_turn in half_turns.items()), 6),
        *np.abs(others).tolist(),
    )


def _variations(
    theta: Array, half_turns: dict[int, float], terms: list[list[int]]
) -> Iterator[Array]:
    def changed(places: list[int], values: Array | float) -> Array:
        variation = theta.copy()
        variation[places] = values
        return variation

    for j in range(len(theta)):
        yield changed([j], -theta[j])
        yield changed([j], 0.0)
        yield changed([j], 1.0)
    for term in terms:
        for pair in itertools.combinations(term[:6], 2):
            yield changed(list(pair), -theta[list(pair)])
        yield changed(term, -theta[term])
    for j, half_turn in half_turns.items():
        for nearby in (-1, 0, 1):
            yield changed([j], theta[j] - half_turn * (np.rint(theta[j] / half_turn) + nearby))
    for first, second in itertools.combinations(terms, 2):
        if len(first) == len(second) and not set(first) & set(second):
            yield changed(first + second, theta[second + first])


def _term_parameters(objective: Objective) -> list[list[int]]:
    """For each linear weight, the places in θ of the parameters in what it multiplies; and all."""
    symbols = [p.symbol for p in objective.nonlinear]
    terms = [list(range(len(symbols)))]
    for weight in objective.linear:
        used = inputs_used(derivative(objective.tree, weight.symbol))
        term = [j for j, symbol in enumerate(symbols) if symbol in used]
        if term and term not in terms:
            terms.append(term)
    return terms


def _phase_rates(objective: Objective) -> dict[int, Expression]:
    """For each parameter that only shifts an angle: the angle's derivative by it."""
    rates = {}
    for node in nodes(objective.tree):
        if isinstance(node, Apply) and node.head in PERIODIC:
            for j, parameter in enumerate(objective.nonlinear):
                if parameter.symbol in inputs_used(node):
                    rate = derivative(node.arguments[0], parameter.symbol)
                    if not inputs_used(rate) & {parameter.symbol, *objective.inputs}:
                        rates[j] = rate
    return rates


def _half_turns(
    objective: Objective, rates: dict[int, Expression], theta: Array
) -> dict[int, float]:
    values = {p.symbol: np.array(v) for p, v in zip(objective.nonlinear, theta, strict=True)}
    speeds = {j: abs(float(evaluate(rate, values))) for j, rate in rates.items()}
    return {j: np.pi / speed for j, speed in speeds.items() if 1e-300 < speed < np.inf}

"""The Convergence page: each card's error against its size, and the cost that a rule minimised."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.progress import steps
from basisgui.core.selection import rules
from basisgui.core.selection.rules import Rule
from basisgui.core.selection.scored_fit import Result, ScoredFit
from basisgui.core.selection.sweeps import Sweep
from basisgui.core.study.card import MAX_CARDS, FitCard
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Curve, Study
from basisgui.core.text import shortest
from basisgui.gui.pages.comparison import Comparison
from basisgui.gui.pages.scales import ends_of, log_scale, padded
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.pictures import (
    Dash,
    Dots,
    Key,
    Layer,
    Line,
    Notice,
    Plot,
    PlotCell,
    Scale,
    Targets,
)


class _Kind(NamedTuple):
    title: str
    dash: Dash
    of: Callable[[ScoredFit], float | None]


KINDS: dict[Curve, _Kind] = {
    "training": _Kind("training", "solid", lambda scored: scored.fit.mse),
    "loo": _Kind("leave-one-out", "dashed", lambda scored: scored.fit.loo_mse),
    "true": _Kind("true", "dotted", lambda scored: scored.true_mse),
}


def _point_ids(orders: Array, position: int) -> Indices:
    """One number for an order and a card, which `with_picked_order` takes apart."""
    return orders.astype(np.intp) * MAX_CARDS + position


def with_picked_order(study: Study, ids: list[int]) -> Study:
    order, position = divmod(ids[0], MAX_CARDS)
    card = study.fitting.cards[position].at_order(order)
    return study.but(fitting=study.fitting.with_card(position, card))


def convergence(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    has_truth = evaluator.dataset(study.fitting).observations.truth is not None
    kinds = [
        kind
        for name, kind in KINDS.items()
        if name in study.view.curves and (has_truth or name != "true")
    ]
    sweeps = []
    for card in steps(study.fitting.cards):
        sweeps.append(evaluator.sweep(study.fitting, card))
        for kind in steps(kinds):
            evaluator.remember(_errors, sweeps[-1], kind)
    comparison = Comparison.of(evaluator, study)
    cells = [PlotCell(_error_plot(comparison, sweeps, kinds), 0, "all")]
    for column, card, scored in comparison.fitted:
        if card.rule is not None and card.has_automatic_order:
            cells.append(
                PlotCell(_cost_plot(sweeps[column - 1], card, card.rule, scored, column), 1, column)
            )
    if len(cells) == 1:
        yield comparison.scene(cells, (1,))
    else:
        hint = Notice("The cost that each automatic card minimised; its choice is ringed.")
        by_hand = (
            c for c, card in enumerate(study.fitting.cards, start=1) if not card.has_automatic_order
        )
        cells += [PlotCell(Notice("Order set by hand"), 1, column) for column in by_hand]
        yield comparison.scene([*cells, PlotCell(hint, 1, 0)], (2, 1))


def _errors(sweep: Sweep, kind: _Kind) -> Array:
    return _drawable([kind.of(scored) for scored in steps(sweep.scored_fits)], sweep.scored_fits)


def _drawable(errors: list[float | None], scored_fits: list[ScoredFit]) -> Array:
    """The error of a fit through every sample is round-off, and counts as the 0 that it is."""
    values = np.array(errors, dtype=float)
    for i, fit in enumerate(scored.fit for scored in scored_fits):
        if fit.effective_dof >= fit.samples.count and values[i] < 1e6 * fit.rounding**2:
            values[i] = 0
    return values


def _on_axis(values: Array, scale: Scale) -> Array:
    """Zero has no place on a log axis, so it rests on the bottom edge."""
    return np.maximum(values, 10.0 ** (scale.low + 1e-3))


def _zero_remark(values: Array) -> str:
    return "0 is drawn on the bottom edge" if (values == 0).any() else ""


def _error_plot(comparison: Comparison, sweeps: list[Sweep], kinds: list[_Kind]) -> Plot | Notice:
    study, remember = comparison.study, comparison.evaluator.remember
    errors = [[remember(_errors, sweep, kind) for kind in kinds] for sweep in sweeps]
    every_error = np.concatenate([np.empty(0), *chain.from_iterable(errors)])
    if not np.isfinite(every_error).any():
        return Notice("No error to show: switch a curve on, or use more samples.")
    # Errors far above the variance are all equally useless, and would squeeze the rest.
    up = log_scale("MSE", every_error, 1e3 * comparison.dataset.fitted.variance or np.inf)
    layers: list[Layer] = []
    rings, points = [], []
    for position, (card, sweep) in enumerate(zip(study.fitting.cards, sweeps, strict=True)):
        orders = np.array([scored.fit.method.family.order for scored in sweep.scored_fits], float)
        terms = np.array([scored.fit.terms for scored in sweep.scored_fits], float)
        x = terms if study.view.against == "terms" else orders
        for kind, values in zip(kinds, errors[position], strict=True):
            y = _on_axis(values, up)
            layers.append(Line(x, y, card.colour, 1.6, kind.dash))
            if kind is kinds[0]:
                layers.append(Dots(x, y, card.colour, size=4.5))
                rings.append(_ring(x, y, sweep, comparison.results[position], card))
            points.append([x, y, _point_ids(orders, position)])
    x, y, ids = np.hstack(points)
    low, high = ends_of(x)
    margin = max(0.02 * (high - low), 0.3)
    across = Scale(study.view.against, low - margin, high + margin, "whole")
    keys = [
        Key(f"{i}. {card.family.title}", card.colour)
        for i, card in enumerate(study.fitting.cards, 1)
    ]
    keys += [Key(kind.title, "muted", kind.dash) for kind in kinds]
    title, targets = _zero_remark(every_error), Targets(x, y, ids.astype(np.intp))
    return Plot(across, up, (*layers, *rings), title, tuple(keys), targets)


def _ring(x: Array, y: Array, sweep: Sweep, result: Result, card: FitCard) -> Dots:
    """Around the point of the order that the card has."""
    order = result.fit.method.family.order if isinstance(result, ScoredFit) else None
    chosen = np.array(
        [scored.fit.method.family.order == order for scored in sweep.scored_fits], bool
    )
    return Dots(x[chosen], y[chosen], card.colour, "halo", 10)


def _cost_plot(
    sweep: Sweep, card: FitCard, rule: Rule, chosen: ScoredFit, column: int
) -> Plot | Notice:
    orders = np.array([scored.fit.method.family.order for scored in sweep.scored_fits])
    x = orders.astype(float)
    costs = [rules.cost(scored.fit, rule, card.penalty) for scored in sweep.scored_fits]
    y = np.array(costs, dtype=float)
    if np.isnan(y).all():
        return Notice(chosen.reason)
    if rule in ("aicc", "bic") or (rule == "safe" and not chosen.dataset.observations.exact):
        up = padded("cost", ends_of(y), 0.1)
    else:
        y = _drawable(costs, sweep.scored_fits)
        up = log_scale("cost", y, 10 * y[np.isfinite(y)][0] or np.inf)
        y = _on_axis(y, up)
    layers = (
        Line(x, y, card.colour, 1.6),
        Dots(x, y, card.colour, size=4.5),
        _ring(x, y, sweep, chosen, card),
    )
    title = rules.RULE_TITLES[rule].replace("λ", shortest(card.penalty))
    across = Scale("order", x[0] - 0.5, x[-1] + 0.5, "whole")
    return Plot(across, up, layers, title, targets=Targets(x, y, _point_ids(x, column - 1)))

"""The Convergence page: each card's error against its size, and the cost that a rule minimised."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.card import MAX_CARDS, Card, Rule
from basisgui.core.progress import steps
from basisgui.core.selection import rules
from basisgui.core.selection.outcome import Outcome
from basisgui.core.selection.sweeps import Sweep
from basisgui.core.study import Curve, Study
from basisgui.core.words import shortest
from basisgui.core.workbench import Workbench
from basisgui.gui.pages.comparison import Comparison
from basisgui.gui.pages.scales import ends_of, log_scale, padded
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.pictures import (
    Cell,
    Dash,
    Dots,
    Key,
    Layer,
    Line,
    Notice,
    Plot,
    Scale,
    Targets,
)


class _Kind(NamedTuple):
    title: str
    dash: Dash
    of: Callable[[Outcome], float | None]


KINDS: dict[Curve, _Kind] = {
    "training": _Kind("training", "solid", lambda outcome: outcome.fit.mse),
    "loo": _Kind("leave-one-out", "dashed", lambda outcome: outcome.fit.loo_mse),
    "true": _Kind("true", "dotted", lambda outcome: outcome.true_mse),
}


def with_picked_order(study: Study, point: int) -> Study:
    order, position = divmod(point, MAX_CARDS)
    card = study.cards[position]
    return study.with_card(position, card.but(basis=card.basis.but(order=order), rule=None))


def convergence(bench: Workbench, study: Study) -> Iterator[Scene]:
    has_truth = bench.dataset(study).observations.truth is not None
    kinds = [
        kind
        for name, kind in KINDS.items()
        if name in study.view.curves and (has_truth or name != "true")
    ]
    sweeps = []
    for card in steps(study.cards):
        sweeps.append(bench.sweep(study, card))
        for kind in steps(kinds):
            bench.remember(_errors, sweeps[-1], kind)
    comparison = Comparison.of(bench, study)
    cells = [Cell(_error_plot(comparison, sweeps, kinds), 0, "all")]
    for column, card, outcome in comparison.fitted:
        if card.rule is not None and card.automatic:
            cells.append(
                Cell(_cost_plot(sweeps[column - 1], card, card.rule, outcome, column), 1, column)
            )
    if len(cells) == 1:
        yield comparison.scene(cells, (1,))
    else:
        hint = Notice("The cost that each automatic card minimised; its choice is ringed.")
        yield comparison.scene([*cells, Cell(hint, 1, 0)], (1.7, 1))


def _errors(sweep: Sweep, kind: _Kind) -> Array:
    return np.array([_drawable(outcome, kind) for outcome in steps(sweep.outcomes)])


def _drawable(outcome: Outcome, kind: _Kind) -> float:
    """An error of exactly 0 has no place on a log axis, so round-off stands in for it."""
    error = kind.of(outcome)
    return np.nan if error is None else max(error, outcome.fit.rounding**2 / 1e3)


def _error_plot(comparison: Comparison, sweeps: list[Sweep], kinds: list[_Kind]) -> Plot | Notice:
    study = comparison.study
    by_terms = study.view.against == "terms"

    def size(outcome: Outcome) -> float:
        return outcome.fit.terms if by_terms else outcome.fit.basis.order

    layers: list[Layer] = []
    points = []
    for position, (card, sweep) in enumerate(zip(study.cards, sweeps, strict=True)):
        x = np.array([size(outcome) for outcome in sweep.outcomes], dtype=float)
        ids = [outcome.fit.basis.order * MAX_CARDS + position for outcome in sweep.outcomes]
        for kind in kinds:
            y = comparison.bench.remember(_errors, sweep, kind)
            layers.append(Line(x, y, card.colour, 1.6, kind.dash))
            layers += [Dots(x, y, card.colour, size=4.5)] * (kind is kinds[0])
            points.append(np.array([x, y, ids]))
    rings = [
        Dots(
            np.array([size(outcome)], float),
            np.array([_drawable(outcome, kind)]),
            card.colour,
            "halo",
            10,
        )
        for _, card, outcome in comparison.fitted
        for kind in kinds[:1]
    ]
    x, y, picks = np.hstack([np.empty((3, 0)), *points])
    if not np.isfinite(y).any():
        return Notice("No error to show: switch a curve on, or use more samples.")
    low, high = ends_of(np.concatenate([x, *(ring.x for ring in rings)]))
    margin = max(0.02 * (high - low), 0.3)
    across = Scale("terms" if by_terms else "order", low - margin, high + margin, "whole")
    # Errors far above the variance are all equally useless, and would squeeze the rest.
    ceiling = 1e3 * comparison.dataset.fitted.variance or np.inf
    up = log_scale("mean squared error", np.concatenate([y, *(r.y for r in rings)]), ceiling)
    keys = [Key(card.basis.title, card.colour) for card in study.cards]
    keys += [Key(kind.title, "muted", kind.dash) for kind in kinds]
    targets = Targets(x, y, picks.astype(np.intp))
    return Plot(across, up, (*layers, *rings), keys=tuple(keys), targets=targets)


def _cost_plot(sweep: Sweep, card: Card, rule: Rule, chosen: Outcome, column: int) -> Plot | Notice:
    orders = np.array([outcome.fit.basis.order for outcome in sweep.outcomes])
    x = orders.astype(float)
    y = np.array([rules.cost(o.fit, rule, card.penalty) for o in sweep.outcomes], dtype=float)
    if np.isnan(y).all():
        return Notice(chosen.reason)
    if rule in ("aicc", "bic"):
        up = padded("cost", ends_of(y), 0.1)
    else:
        y = np.maximum(y, chosen.fit.rounding**2 / 1e3)
        up = log_scale("cost", y, 10 * y[np.isfinite(y)][0])
    picked = orders == chosen.fit.basis.order
    layers = (
        Line(x, y, card.colour, 1.6),
        Dots(x, y, card.colour, size=4.5),
        Dots(x[picked], y[picked], card.colour, "halo", 10),
    )
    title = rules.RULE_TITLES[rule].replace("λ", shortest(card.penalty))
    across = Scale("order", x[0] - 0.5, x[-1] + 0.5, "whole")
    return Plot(across, up, layers, title, targets=Targets(x, y, orders * MAX_CARDS + column - 1))

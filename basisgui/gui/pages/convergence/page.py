"""The Convergence page: how each card's error changes with its size, its ridge or the samples."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

import numpy as np

from basisgui.core.progress import steps
from basisgui.core.selection import rules
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.card import MAX_CARDS, FitCard
from basisgui.core.study.convergence import Trace, at_stop, trace
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Curve, Study
from basisgui.core.text import shortest
from basisgui.gui.pages.convergence.error_plot import (
    DASHES,
    axes_for,
    curve_layers,
    error_plot,
    ring,
)
from basisgui.gui.pages.convergence.errors import KINDS, without_round_off
from basisgui.gui.pages.convergence.measured import (
    Errors,
    measure,
    point_ids,
    with_exact_fits_at_zero,
)
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.fits.small_plots import fit_plot
from basisgui.gui.pages.scales import ends_of, log_scale, padded
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layout import PlotCell
from basisgui.gui.plots.pictures import Legend, Notice, Plot, Targets
from basisgui.gui.plots.scale import Scale


def with_picked_stops(study: Study, ids: list[int]) -> Study:
    """Return the study with each card at the first of its points that were picked."""
    fitting = study.fitting
    for point in reversed(ids):
        stop, position = divmod(point, MAX_CARDS)
        fitting = at_stop(fitting, position, study.view.against, stop)
    return study.but(fitting=fitting)


def convergence(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """Yield the errors, with each card's own fit or the cost by which its order was chosen."""
    curves = [name for name in KINDS if name in study.view.curves and KINDS[name].applies(study)]
    comparison = Comparison.of(evaluator, study)
    traces = _measured(comparison, curves) if curves else []
    cells = _error_cells(comparison, traces)

    cells += [cell._replace(row=1) for cell in comparison.failure_notices(rows=1)]
    for column, card, scored in comparison.fitted:
        below: Plot | Notice
        if card.has_automatic_order and study.view.against in ("terms", "order"):
            below = _cost_plot(comparison, card, scored, column)
        else:
            # A click on a sample must not be taken for one on a curve.
            below = replace(fit_plot(evaluator, scored, card.colour), targets=None)
        cells.append(PlotCell(below, row=1, column=column))

    # Playing takes all the traces on together; the samples are the same for every card.
    played = traces[:1] if study.view.against == "samples" else traces
    abreast = zip_longest(*(errors.ids.tolist() for errors in played))
    frames = tuple([point for point in frame if point is not None] for frame in abreast)
    yield replace(comparison.scene(cells, heights=(2, 1)), frames=frames)


def _measured(comparison: Comparison, curves: list[Curve]) -> list[Errors]:
    """Return the errors along each distinct trace."""
    study = comparison.study
    positions: dict[Trace, list[int]] = {}
    for position, card in enumerate(steps(study.fitting.cards)):
        result = comparison.results[position]
        found = trace(comparison.evaluator, study.fitting, card, result, study.view.against)
        positions.setdefault(found, []).append(position)
    traces = [
        measure(comparison, found, positions[found], curves)
        for found in steps(positions)
        if found.by_stop
    ]
    return with_exact_fits_at_zero(comparison, traces)


def _error_cells(comparison: Comparison, traces: list[Errors]) -> list[PlotCell]:
    """Return one plot for all cards; or one each, if there are more curves than kinds of dash."""
    curves = list(traces[0].y) if traces else []
    missing = [name for name in curves if all(np.isnan(each.y[name]).all() for each in traces)]
    remark = ""
    if "held_out" in missing:
        remark = "To hold samples out, set Keep every to 2 or more."
    if missing == curves:
        text = remark or "No error to show: choose a curve, another axis, or more samples."
        return [PlotCell(Notice(text), row=0, column="all")]

    axes = axes_for(comparison, traces)
    if len(traces) == 1 or len(curves) <= len(DASHES):
        plot = replace(error_plot(comparison, traces, axes), remark=remark)
        return [PlotCell(plot, row=0, column="all")]
    cells = []
    for errors in traces:
        # The curves' keys are the same in every plot, and only the slopes are its own.
        plot = error_plot(comparison, [errors], axes)
        legend = Legend(plot.keys[: len(curves)])
        plot = replace(plot, title="", keys=plot.keys[len(curves) :])
        cells += [PlotCell(plot, row=0, column=position + 1) for position in errors.positions]
    return [*cells, PlotCell(legend, row=0, column="legend")]


def _cost_plot(
    comparison: Comparison, card: FitCard, chosen: ScoredFit, column: int
) -> Plot | Notice:
    """Return the cost that the card's rule minimised, with a ring around its choice."""
    rule = card.rule
    assert rule is not None
    scored_fits = comparison.evaluator.sweep(comparison.study.fitting, card).scored_fits
    orders = [scored.fit.method.family.order for scored in scored_fits]
    costs = [rules.cost(scored.fit, rule, card.penalty) for scored in scored_fits]
    x = np.array(orders, dtype=float)
    y = np.array(costs, dtype=float)
    if not np.isfinite(y).any():
        return Notice(chosen.reason)
    if rule in ("aicc", "bic") or (rule == "safe" and not chosen.dataset.observations.exact):
        y_scale = padded("cost", ends_of(y), share=0.1)
    else:
        y = np.array(list(map(without_round_off, scored_fits, costs)))
        y_scale = log_scale("cost", y, ceiling=10 * y[np.isfinite(y)][0] or np.inf)

    own = orders.index(chosen.fit.method.family.order)
    return Plot(
        x=Scale("order", x[0] - 0.5, x[-1] + 0.5, kind="whole"),
        y=y_scale,
        layers=(*curve_layers(x, y, card.colour), ring(x[own], y[own], card.colour)),
        title=rules.RULE_TITLES[rule].replace("λ", shortest(card.penalty)),
        targets=Targets(x, y, ids=point_ids(orders, column - 1)),
    )

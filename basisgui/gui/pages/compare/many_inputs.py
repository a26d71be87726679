"""The Compare page for three or more inputs."""

from dataclasses import replace

import numpy as np

from basisgui.core.data.slices import Slice
from basisgui.core.fitting.results.effects import Shares, shares_of
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.card import FitCard
from basisgui.gui.pages.compare.profiles import profiles
from basisgui.gui.pages.compare.slice_maps import slice_scene
from basisgui.gui.pages.fits.agreement import predicted_against_actual, residuals_against_inputs
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layout import PlotCell
from basisgui.gui.plots.pictures import Bar, Bars, Notice

# The row under the blocks takes one more share of the height for each so many inputs.
_INPUTS_PER_SHARE = 25
# With more cards than these, profiles have so large a share that other plots may give way.
_FEW_CARDS = 4
_LEADING_SHARE = 2
# A joint share below this would be too short to see.
_VISIBLE_SHARE = 0.01


def many_input_scene(comparison: Comparison) -> Scene:
    held = Slice(shown=_shown_inputs(comparison), fixed=comparison.point)
    if comparison.study.view.plots == "maps":
        return replace(slice_scene(comparison, held), held=held)

    remember = comparison.evaluator.remember
    cells = comparison.failure_notices(rows=1)
    for column, card, scored in comparison.fitted:
        plot = remember(predicted_against_actual, scored, card.colour)
        cells.append(PlotCell(plot, row=0, column=column))
    if not comparison.fitted:
        cells.append(PlotCell(Notice(""), row=0, column=0))
        return replace(comparison.scene(cells, heights=(1,)), held=held)

    card, scored = _chosen(comparison, comparison.study.view.card)
    shares = remember(shares_of, scored.fit)
    bars = share_bars(shares, comparison.dataset.observations.input_names, card.colour)
    cells.append(PlotCell(bars, row=0, column=0))
    share = 0.8 + comparison.dataset.dimension / _INPUTS_PER_SHARE
    hint = "Drag across a profile to hold its input elsewhere; double-click to enlarge."
    if comparison.study.view.plots == "residuals":
        hint = "Click a card to see its residuals; double-click a plot to enlarge it."
        panels = remember(residuals_against_inputs, scored, card.colour, comparison.in_percent)
    else:
        panels = profiles(comparison, foremost=scored)
        if len(comparison.results) > _FEW_CARDS:
            share = _LEADING_SHARE
    cells.append(PlotCell(panels, row=1, column="all"))
    return replace(comparison.scene(cells, heights=(1, share)), held=held, hint=hint)


def share_bars(shares: Shares, names: tuple[str, ...], ink: int) -> Bars:
    """Return the inputs, ranked by their share of the fit's variance."""
    alone, total = shares
    bars = [
        Bar(label=names[i], length=total[i], solid_length=alone[i], text=f"{total[i]:.0%}")
        for i in np.argsort(-total, kind="stable")
    ]
    note = "pale: jointly" if (total - alone).max() > _VISIBLE_SHARE else ""
    return Bars(tuple(bars), title="share of the variance", ink=ink, note=note)


def _chosen(comparison: Comparison, position: int | None) -> tuple[FitCard, ScoredFit]:
    """Return the card at a position if it has a fit, and else the best one."""
    fitted = {column - 1: (card, scored) for column, card, scored in comparison.fitted}
    return next(fitted[each] for each in (position, comparison.winner, *fitted) if each in fitted)


def _shown_inputs(comparison: Comparison) -> tuple[int, ...]:
    """Return the two that the user chose, or else the two that matter most to the best fit."""
    shown = comparison.study.view.shown
    if shown and min(shown) < max(shown) < comparison.dataset.dimension:
        return shown
    if not comparison.fitted:
        return (0, 1)
    _, scored = _chosen(comparison, position=None)
    shares = comparison.evaluator.remember(shares_of, scored.fit)
    return tuple(sorted(np.argsort(-shares.total, kind="stable")[:2].tolist()))

"""The target or a fit in a single plot, for pages that show many."""

from dataclasses import replace

from basisgui.core.data.dataset import Dataset
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.evaluator import Evaluator
from basisgui.gui.pages.fits import curves, maps
from basisgui.gui.pages.fits.agreement import predicted_against_actual
from basisgui.gui.plots.pictures import Plot


def target_plot(evaluator: Evaluator, dataset: Dataset) -> Plot:
    """Return the samples by themselves: as dots, or as a map."""
    remember = evaluator.remember
    if dataset.dimension == 2:
        return remember(maps.target_pictures, remember(maps.background, dataset)).map
    background = remember(curves.curve_background, dataset)
    layers = (*background.under, *background.samples)
    return Plot(background.x, background.y, layers, targets=background.targets, inputs=1)


def fit_plot(evaluator: Evaluator, scored: ScoredFit, ink: int) -> Plot:
    """Return a fit: as a curve through its samples, as a map, or as predicted against actual."""
    remember, dataset = evaluator.remember, scored.dataset
    if dataset.dimension > 2:
        return remember(predicted_against_actual, scored, ink)
    if dataset.dimension == 2:
        return remember(maps.fit_pictures, remember(maps.background, dataset), scored).map
    plot = target_plot(evaluator, dataset)
    curve = remember(curves.fit_curve, scored, ink, plot.x, False)
    return replace(plot, layers=(*plot.layers, curve.line))

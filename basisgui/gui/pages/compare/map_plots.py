"""The Compare page for two inputs: surfaces over heatmaps."""

from dataclasses import replace

import numpy as np

from basisgui.gui.pages.fits import maps
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.scales import error_scale, is_round_off, range_warning
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layers import ColourBar
from basisgui.gui.plots.layout import PlotCell
from basisgui.gui.plots.pictures import Plot


def map_scene(comparison: Comparison) -> Scene:
    remember = comparison.evaluator.remember
    background = remember(maps.background, comparison.dataset)
    target = remember(maps.target_pictures, background)
    pictures = {
        column: remember(maps.fit_pictures, background, scored)
        for column, _, scored in comparison.fitted
    }
    heatmaps = {column: each.map for column, each in pictures.items()}
    bars = [PlotCell(background.bar, row=1, column="margin")]
    if comparison.study.view.errors:
        heatmaps, error_bar = _error_maps(comparison, background)
        bars = [
            PlotCell(background.bar, row=0, column="margin"),
            PlotCell(error_bar, row=1, column="margin"),
        ]

    cells = [PlotCell(target.surface, row=0, column=0), PlotCell(target.map, row=1, column=0)]
    cells += [*bars, *comparison.failure_notices(rows=2)]
    warnings = {}
    for column, each in pictures.items():
        cells.append(PlotCell(each.surface, row=0, column=column))
        cells.append(PlotCell(heatmaps[column], row=1, column=column))
        warnings[column] = range_warning(each.ends, background.box[2])
    return comparison.scene(cells, heights=(1, 1), warnings=warnings)


def _error_maps(
    comparison: Comparison, background: maps.MapBackground
) -> tuple[dict[int, Plot], ColourBar]:
    """The map of each column's errors, and the colour bar that they share."""
    remember, percent = comparison.evaluator.remember, comparison.in_percent
    errors = {
        column: remember(maps.errors, background, scored, percent)
        for column, _, scored in comparison.fitted
    }
    ends = [
        errors[column].ends
        for column, _, scored in comparison.fitted
        if not is_round_off(errors[column].ends, scored, percent)
    ]
    # One poor card must not wash out the maps of the good ones.
    typical = float(np.median([high for _, high in ends] or 0))
    cap = min(comparison.error_cap * 2, 2 * typical or np.inf)
    bar = ColourBar(error_scale("error (%)" if percent else "error", ends, cap), diverging=True)
    heatmaps = {}
    for column, each in errors.items():
        plot = remember(maps.sample_map, background, each.samples, bar)
        heatmaps[column] = replace(plot, layers=(*plot.layers, *each.rings), title="target − fit")
    return heatmaps, bar

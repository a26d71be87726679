"""The Compare page for two inputs: surfaces over heatmaps."""

from dataclasses import replace

import numpy as np

from basisgui.gui.pages.fits import maps
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.scales import Ends, error_label, error_scale, is_round_off, range_warning
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layers import ColourBar, Layer
from basisgui.gui.plots.layout import PlotCell
from basisgui.gui.plots.pictures import Plot


def map_scene(comparison: Comparison) -> Scene:
    remember = comparison.evaluator.remember
    background = remember(maps.background, comparison.dataset)
    fits = {
        column: remember(maps.fit_pictures, background, scored)
        for column, _, scored in comparison.fitted
    }
    errors = {}
    if comparison.study.view.errors:
        errors = {
            column: remember(maps.errors, background, scored, comparison.in_percent)
            for column, _, scored in comparison.fitted
        }
    bar = error_colour_bar(comparison, {column: each.ends for column, each in errors.items()})
    error_maps = {c: remember(maps.error_map, background, each, bar) for c, each in errors.items()}

    pictures = {0: remember(maps.target_pictures, background), **fits}
    cells = map_cells(comparison, pictures, background.bar, error_maps, bar)
    if comparison.point:
        pin = remember(maps.pin_at, *comparison.point)
        cells = [_with_layer(cell, pin) for cell in cells]
    warnings = {c: range_warning(each.ends, background.box[2]) for c, each in fits.items()}
    return comparison.scene(cells, heights=(1, 1), warnings=warnings)


def map_cells(
    comparison: Comparison,
    pictures: dict[int, maps.Pictures],
    value_bar: ColourBar,
    error_maps: dict[int, Plot],
    error_bar: ColourBar,
) -> list[PlotCell]:
    """Return each column's surface over its map, or over the map of its errors if there is one."""
    cells = comparison.failure_notices(rows=2)
    for column, each in pictures.items():
        cells.append(PlotCell(each.surface, row=0, column=column))
        cells.append(PlotCell(error_maps.get(column, each.map), row=1, column=column))
    if error_maps:
        cells.append(PlotCell(value_bar, row=0, column="margin"))
        cells.append(PlotCell(error_bar, row=1, column="margin"))
    else:
        cells.append(PlotCell(value_bar, row=1, column="margin"))
    return cells


def error_colour_bar(comparison: Comparison, ends: dict[int, Ends]) -> ColourBar:
    """Return the colour bar that maps of errors share, from the ends of each column's errors."""
    percent = comparison.in_percent
    inexact = [
        ends[column]
        for column, _, scored in comparison.fitted
        if column in ends and not is_round_off(ends[column], scored, percent)
    ]
    # One poor card must not wash out the maps of the good ones.
    typical = float(np.median([high for _, high in inexact] or 0))
    cap = 2 * min(comparison.error_cap, typical or np.inf)
    return ColourBar(error_scale(error_label("error", percent), inexact, cap), diverging=True)


def _with_layer(cell: PlotCell, layer: Layer) -> PlotCell:
    if not isinstance(cell.picture, Plot):
        return cell
    return cell._replace(picture=replace(cell.picture, layers=(*cell.picture.layers, layer)))

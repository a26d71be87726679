"""Surfaces and maps over two inputs, with the others held."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid, Scatter
from basisgui.core.data.slices import Slice
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits import maps
from basisgui.gui.pages.fits.agreement import value_scale
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.fits.held import held_text, input_scales
from basisgui.gui.pages.scales import (
    ends_of,
    error_scale,
    in_percent,
    output_scale,
    spaced,
    value_ends,
)
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.flat.items import MAX_DOTS
from basisgui.gui.plots.layers import ColourBar, Dots
from basisgui.gui.plots.layout import PlotCell, ReadoutItem
from basisgui.gui.plots.pictures import Plot, Surface
from basisgui.gui.plots.surfaces.mesh import cloud, thinned

# Along each side of a map. Every one is computed again at each step of a drag.
_POINTS = 49
_WIDEST = 1.8


def slice_scene(comparison: Comparison, held: Slice) -> Scene:
    remember, dataset = comparison.evaluator.remember, comparison.dataset
    background = remember(_background, dataset, held.shown)
    if truth := dataset.observations.truth:
        target = _pictures(background, held, truth)
    else:
        target = remember(_sample_pictures, background, held.shown)
    pictures = {
        column: remember(_fit_pictures, background, held, scored_fit)
        for column, _, scored_fit in comparison.fitted
    }
    heatmaps = {column: each.map for column, each in pictures.items()}
    cells = [PlotCell(background.bar, row=1, column="margin")]
    if comparison.study.view.errors:
        heatmaps, error_bar = _error_maps(comparison, background, held)
        cells = [cells[0]._replace(row=0), PlotCell(error_bar, row=1, column="margin")]

    cells += [PlotCell(target.surface, row=0, column=0), PlotCell(target.map, row=1, column=0)]
    cells += comparison.failure_notices(rows=2)
    for column, each in pictures.items():
        cells.append(PlotCell(each.surface, row=0, column=column))
        cells.append(PlotCell(heatmaps[column], row=1, column=column))
    scene = comparison.scene(cells, heights=(1, 1))

    others = [axis for axis in range(dataset.dimension) if axis not in held.shown]
    places = [f"{dataset.inputs[i].name} = {held_text(dataset, i, held.fixed[i])}" for i in others]
    return replace(
        scene,
        title=f"{scene.title}, at {', '.join(places)}",
        plots=replace(scene.plots, probe=partial(_probe, comparison, held)),
    )


def _background(dataset: Dataset, shown: tuple[int, ...]) -> maps.MapBackground:
    x, y = (input_scales(dataset)[axis] for axis in shown)
    return maps.MapBackground(
        dataset=dataset,
        box=(x, y, value_scale(dataset)),
        bar=ColourBar(output_scale(dataset, value_ends(dataset))),
        map=Plot(x=x, y=y, layers=(), inputs=2, widest=_WIDEST),
        marks=(),
        crosses=(),
        points=None,
    )


def _axes(background: maps.MapBackground, held: Slice) -> list[Array]:
    spans = [background.dataset.domain[axis] for axis in held.shown]
    pairs = zip(background.box, spans, strict=False)
    return [spaced(scale, (span.low, span.low + span.width), _POINTS) for scale, span in pairs]


def _pictures(
    background: maps.MapBackground, held: Slice, function: Callable[[Coordinates], Array]
) -> maps.Pictures:
    """Return a function's pictures: faint beyond the samples, and with a pin at the held point."""
    axes = _axes(background, held)
    outside = background.dataset.outside_hull(held.points(axes)).reshape(_POINTS, _POINTS)
    x, y = (np.array([held.fixed[axis]]) for axis in held.shown)
    return maps.smooth_pictures(
        replace(background, marks=(Dots(x, y, shape="pin", size=6),)),
        axes=axes,
        values=held.values(function, axes),
        faint=outside if outside.mean() > maps.LEAST_MARKED else None,
    )


def _fit_pictures(
    background: maps.MapBackground, held: Slice, scored_fit: ScoredFit
) -> maps.Pictures:
    return _pictures(background, held, scored_fit.fit.model.at)


def _projected(dataset: Dataset, shown: tuple[int, ...]) -> tuple[Scatter, Scatter]:
    """Return as many samples as can be told apart: in all inputs, and in the shown ones alone."""
    samples = dataset.fitted.rows(thinned(dataset.fitted.count, MAX_DOTS))
    return samples, Scatter(tuple(samples.coordinates[axis] for axis in shown), samples.values)


def _sample_pictures(background: maps.MapBackground, shown: tuple[int, ...]) -> maps.Pictures:
    _, flat = _projected(background.dataset, shown)
    points = cloud(flat.coordinates, flat.values, background.box, background.bar)
    return maps.Pictures(
        surface=Surface(background.box, mesh=None, cloud=points),
        map=_dot_map(background, shown, flat, background.bar, title="all samples"),
        ends=flat.extremes,
    )


def _dot_map(
    background: maps.MapBackground,
    shown: tuple[int, ...],
    samples: Scatter,
    bar: ColourBar,
    title: str,
) -> Plot:
    """Return a map of samples, with room for the whole of the outer dots."""
    x, y = (input_scales(background.dataset, margin=0.05)[axis] for axis in shown)
    return replace(maps.sample_map(background, samples, bar), x=x, y=y, title=title)


def _error_maps(
    comparison: Comparison, background: maps.MapBackground, held: Slice
) -> tuple[dict[int, Plot], ColourBar]:
    """Return each column's errors, over the slice for a formula and else at all the samples."""
    dataset, percent = comparison.dataset, comparison.in_percent
    axes = tuple(_axes(background, held))
    samples, flat = _projected(dataset, held.shown)
    points, values = samples.coordinates, samples.values
    if truth := dataset.observations.truth:
        points = tuple(held.points(axes))
        values = truth(points)

    errors = {}
    for column, _, scored_fit in comparison.fitted:
        with np.errstate(all="ignore"):
            error = values - scored_fit.fit.model.at(points)
        errors[column] = in_percent(error, values) if percent else error
    ends = map(ends_of, errors.values())
    scale = error_scale("error (%)" if percent else "error", ends, comparison.error_cap)
    bar = ColourBar(scale, diverging=True)

    def heatmap(error: Array) -> Plot:
        if truth is None:
            dots = replace(flat, values=error)
            return _dot_map(background, held.shown, dots, bar, title="all samples − fit")
        plot = maps.sample_map(background, Grid(axes, error.reshape(_POINTS, _POINTS)), bar)
        return replace(plot, title="target − fit")

    return {column: heatmap(error) for column, error in errors.items()}, bar


def _probe(comparison: Comparison, held: Slice, position: tuple[float, ...]) -> list[ReadoutItem]:
    if len(position) != len(held.shown):
        return []
    point = held.points([np.array([x]) for x in position])
    pairs = zip(held.shown, position, strict=True)
    items = [ReadoutItem(comparison.dataset.inputs[axis].name, f"{x:.4g}") for axis, x in pairs]
    with np.errstate(all="ignore"):
        for _, card, scored_fit in comparison.fitted:
            value = scored_fit.fit.model.at(point)[0]
            items.append(ReadoutItem(scored_fit.fit.name, f"{value:.6g}", card.colour))
    return items

"""Surfaces and maps over two inputs, with the others held."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid, Samples, Scatter
from basisgui.core.data.slices import Slice
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.compare.map_plots import error_colour_bar, map_cells
from basisgui.gui.pages.fits import maps
from basisgui.gui.pages.fits.agreement import value_scale
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.fits.held import held_text
from basisgui.gui.pages.fits.readout import fit_items
from basisgui.gui.pages.scales import (
    in_percent,
    input_scales,
    output_scale,
    usual_ends,
    value_ends,
)
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.flat.items import MAX_DOTS
from basisgui.gui.plots.layers import ColourBar
from basisgui.gui.plots.layout import ReadoutItem
from basisgui.gui.plots.pictures import Plot, Surface
from basisgui.gui.plots.surfaces.mesh import cloud, thinned

# Along each side of a map. Every one is computed again at each step of a drag.
_POINTS = 49


def slice_scene(comparison: Comparison, held: Slice) -> Scene:
    remember, dataset = comparison.evaluator.remember, comparison.dataset
    background = remember(_background, dataset, held.shown)
    if truth := dataset.observations.truth:
        target = _pictures(background, held, truth)
    else:
        target = remember(_sample_pictures, background, held.shown)
    pictures = {0: target}
    for column, _, scored in comparison.fitted:
        pictures[column] = remember(_fit_pictures, background, held, scored)
    errors = _errors(comparison, background, held) if comparison.study.view.errors else {}
    bar = error_colour_bar(comparison, {c: usual_ends(each.values) for c, each in errors.items()})
    error_maps = {c: _error_map(background, held, each, bar) for c, each in errors.items()}
    cells = map_cells(comparison, pictures, background.bar, error_maps, bar)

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
        map=Plot(x=x, y=y, layers=(), inputs=2, widest=maps.WIDEST),
        marks=(),
        crosses=(),
        points=None,
    )


def _axes(background: maps.MapBackground, held: Slice) -> tuple[Array, ...]:
    return maps.even_axes(background, [background.dataset.domain[i] for i in held.shown], _POINTS)


def _pictures(
    background: maps.MapBackground, held: Slice, function: Callable[[Coordinates], Array]
) -> maps.Pictures:
    """Return a function's pictures: faint beyond the samples, and with a pin at the held point."""
    axes = _axes(background, held)
    outside = background.dataset.outside_hull(held.points(axes)).reshape(_POINTS, _POINTS)
    pin = maps.pin_at(*(held.fixed[axis] for axis in held.shown))
    return maps.smooth_pictures(
        replace(background, marks=(pin,)),
        axes=axes,
        values=held.values(function, axes),
        faint=maps.worth_marking(outside),
    )


def _fit_pictures(background: maps.MapBackground, held: Slice, scored: ScoredFit) -> maps.Pictures:
    return _pictures(background, held, scored.fit.model.at)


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


def _errors(
    comparison: Comparison, background: maps.MapBackground, held: Slice
) -> dict[int, Samples]:
    """Return each column's errors, over the slice for a formula and else at all the samples."""
    dataset = comparison.dataset
    flat: Samples
    if truth := dataset.observations.truth:
        axes = _axes(background, held)
        points = held.points(axes)
        flat = Grid(axes, held.values(truth, axes))
    else:
        samples, flat = _projected(dataset, held.shown)
        points = list(samples.coordinates)

    errors = {}
    for column, _, scored in comparison.fitted:
        with np.errstate(all="ignore"):
            error: Array = flat.values - scored.fit.model.at(points).reshape(flat.values.shape)
        if comparison.in_percent:
            error = in_percent(error, flat.values)
        errors[column] = replace(flat, values=error)
    return errors


def _error_map(
    background: maps.MapBackground, held: Slice, errors: Samples, bar: ColourBar
) -> Plot:
    if isinstance(errors, Scatter):
        return _dot_map(background, held.shown, errors, bar, title="all samples − fit")
    return replace(maps.sample_map(background, errors, bar), title="target − fit")


def _probe(comparison: Comparison, held: Slice, position: tuple[float, ...]) -> list[ReadoutItem]:
    if len(position) != len(held.shown):
        return []
    point = held.points([np.array([x]) for x in position])
    pairs = zip(held.shown, position, strict=True)
    inputs = [ReadoutItem(comparison.dataset.inputs[axis].name, f"{x:.4g}") for axis, x in pairs]
    return [*inputs, *fit_items(comparison.fitted, point)]

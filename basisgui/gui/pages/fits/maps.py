"""The surfaces and heatmaps of two inputs: of the target, of fits and of their errors."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import Interval
from basisgui.core.data.samples import Grid, Samples, Scatter
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits.drawn import outliers_of
from basisgui.gui.pages.fits.extremes import extreme_rings
from basisgui.gui.pages.fits.sample_images import cell_edges, sample_layer
from basisgui.gui.pages.fits.samples import outlier_rings
from basisgui.gui.pages.scales import (
    Ends,
    ends_of,
    in_percent,
    input_scale,
    input_scales,
    output_scale,
    pinned,
    spaced,
    usual_ends,
    value_ends,
)
from basisgui.gui.plots.flat.items import MAX_DOTS
from basisgui.gui.plots.layers import ColourBar, Dots, Image, Layer, Shades
from basisgui.gui.plots.pictures import Cloud, Plot, Surface, Targets
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.surfaces.mesh import cloud, lit_mesh, thinned

# The points along each side of a smooth map.
_FINE = 143
# More marks than this on a grid are a pattern that hides the map.
_MAX_GRID_MARKS = 450
_MAX_TARGETS = 1_000_000
# A map of the mean error in each bin needs no more scattered samples than this.
_MAX_BINNED = 500_000
# Red, which no part of the colour map for values has.
_RING_INK = 7
# Scattered samples always miss the very corners, and that share of the map is not marked.
_LEAST_MARKED = 0.12
# The most that one side of a map is of the other: in true proportion, and otherwise.
_MAX_TRUE_ASPECT = 4
WIDEST = 1.8
# The unit at the end of a column's name, as in "depth (m)" or "depth [m]".
_UNIT = re.compile(r"[(\[]([^()\[\]]*)[)\]]\s*$")


@dataclass(frozen=True, eq=False)
class MapBackground:
    """What all pictures of one dataset share."""

    dataset: Dataset
    box: tuple[Scale, Scale, Scale]
    bar: ColourBar
    # The frame of a heatmap, which holds the whole of a grid's outer cells.
    map: Plot
    # Where the fitted samples are, unless they fill the grid; and where the excluded ones are.
    marks: tuple[Dots, ...]
    crosses: tuple[Dots, ...]
    points: Cloud | None

    @cached_property
    def beyond_samples(self) -> Mask | None:
        """Which points of a fit's map are extrapolation; None if too few to be worth marking."""
        mesh = np.meshgrid(*_fine_axes(self), indexing="ij")
        outside = self.dataset.outside_hull([x.ravel() for x in mesh]).reshape(mesh[0].shape)
        return worth_marking(outside)


class Pictures(NamedTuple):
    surface: Surface
    map: Plot
    ends: Ends


def background(dataset: Dataset) -> MapBackground:
    samples = dataset.observations.samples
    is_grid = isinstance(samples, Grid)
    ends = value_ends(dataset)
    x, y = input_scales(dataset)
    box = (x, y, output_scale(dataset, ends, margin=0.25))
    targets = None
    crosses: tuple[Dots, ...] = ()
    if dataset.observations.truth is None:
        # A table's map has room for the whole of a grid's outer cells, or of the outer dots.
        x, y = input_scales(dataset, margin=0.03)
        if is_grid:
            edges = map(cell_edges, box, samples.coordinates)
            x, y = (input_scale(dataset, axis, each) for axis, each in enumerate(edges))
        if samples.count <= _MAX_TARGETS:
            targets, crosses = _targets_and_crosses(dataset, x, y)

    points = None
    if not is_grid:
        shown = dataset.fitted.rows(thinned(dataset.fitted.count, MAX_DOTS))
        points = cloud(shown.coordinates, shown.values, box)
    frame = Plot(x, y, layers=(), targets=targets, inputs=2, widest=WIDEST)
    return MapBackground(
        dataset=dataset,
        box=box,
        bar=ColourBar(output_scale(dataset, ends)),
        map=replace(frame, aspect=_true_aspect(x, y)),
        marks=_pins(dataset),
        crosses=crosses,
        points=points,
    )


def _targets_and_crosses(dataset: Dataset, x: Scale, y: Scale) -> tuple[Targets, tuple[Dots, ...]]:
    """Return a table's samples as targets for a click, and a cross on each excluded one."""
    samples = dataset.observations.samples
    excluded = None if dataset.rejected is None else dataset.rejected.ravel()
    across, up = samples.rows(slice(None)).coordinates
    across, up = pinned(across, x, excluded), pinned(up, y, excluded)
    # Any point of a grid's cell picks it.
    reach = np.inf if isinstance(samples, Grid) else Targets.reach
    targets = Targets(across, up, ids=np.arange(samples.count), reach=reach)
    if excluded is None:
        return targets, ()
    return targets, (Dots(across[excluded], up[excluded], shape="cross"),)


def _pins(dataset: Dataset) -> tuple[Dots, ...]:
    """Return a pin at each fitted sample, unless they fill a grid or would hide the map."""
    is_grid = isinstance(dataset.observations.samples, Grid)
    most = _MAX_GRID_MARKS if is_grid else MAX_DOTS
    if (is_grid and dataset.held_out is None) or dataset.fitted.count > most:
        return ()
    x, y = dataset.fitted.rows(slice(None)).coordinates
    return (Dots(x, y, shape="pin", size=4),)


def _true_aspect(x: Scale, y: Scale) -> float | None:
    """Return the ratio of the sides of a map in true proportion; None for unlike units."""
    if not (x.kind == y.kind == "linear" and _UNIT.findall(x.label) == _UNIT.findall(y.label)):
        return None
    aspect = (x.high - x.low) / (y.high - y.low)
    return aspect if 1 / _MAX_TRUE_ASPECT <= aspect <= _MAX_TRUE_ASPECT else None


def target_pictures(background: MapBackground) -> Pictures:
    """Return the pictures of the samples; or of a formula itself, unless its samples are a grid."""
    observations = background.dataset.observations
    samples, box, bar = observations.samples, background.box, background.bar
    if isinstance(samples, Grid):
        surface = Surface(box, mesh=lit_mesh(samples.coordinates, samples.values, box, bar))
    elif observations.truth is None:
        points = cloud(samples.coordinates, samples.values, box, bar)
        surface = Surface(box, mesh=None, cloud=points)
    else:
        axes = _fine_axes(background)
        return smooth_pictures(background, axes, observations.truth(np.ix_(*axes)))
    return Pictures(surface, map=sample_map(background, samples, bar), ends=bar.scale.ends)


def fit_pictures(background: MapBackground, scored: ScoredFit) -> Pictures:
    """Return a fit's pictures. Beyond the samples, the map is faint and there is no surface."""
    axes = _fine_axes(background)
    with np.errstate(all="ignore"):
        values = scored.fit.model.on(axes)
    pictures = smooth_pictures(background, axes, values, background.beyond_samples)
    plot = pictures.map
    if rings := outlier_rings(scored, _RING_INK):
        title = " · ".join(filter(None, ["rings: outliers", plot.title]))
        plot = replace(plot, layers=(*plot.layers, *rings), title=title)
    return pictures._replace(map=plot)


@dataclass(frozen=True, eq=False)
class Errors:
    """The target less the fit: everywhere for a formula, and at the samples of a table."""

    samples: Samples
    ends: Ends
    rings: tuple[Dots, ...]


def errors(background: MapBackground, scored: ScoredFit, percent: bool) -> Errors:
    dataset = scored.dataset
    target = dataset.observations.samples
    # Excluded samples and outliers have no part in the scale.
    is_usual = np.ones(target.values.shape, bool)
    if dataset.excluded is not None:
        is_usual = ~dataset.excluded
    is_usual.flat[outliers_of(scored)] = False
    if (truth := dataset.observations.truth) is not None:
        axes = _fine_axes(background)
        target = Grid(axes, truth(np.ix_(*axes)))
        is_usual = np.ones(target.values.shape, bool)
    elif isinstance(target, Scatter) and target.count > _MAX_BINNED:
        # An even share could fall into step with rows that repeat.
        some = np.random.default_rng(0).integers(target.count, size=_MAX_BINNED)
        target, is_usual = target.rows(some), is_usual[some]

    with np.errstate(all="ignore"):
        values = scored.fit.model.residuals(target)
    if percent:
        values = in_percent(values, target.values)
    ends = usual_ends(values[is_usual])
    rings = (*outlier_rings(scored, ink="text"), *extreme_rings(scored))
    return Errors(samples=replace(target, values=values), ends=ends, rings=rings)


def error_map(background: MapBackground, errors: Errors, bar: ColourBar) -> Plot:
    plot = sample_map(background, errors.samples, bar)
    return replace(plot, layers=(*plot.layers, *errors.rings), title="target − fit")


def sample_map(background: MapBackground, samples: Samples, bar: ColourBar) -> Plot:
    across, up, _ = background.box
    # Coloured dots already show where the samples are.
    marks = background.marks if isinstance(samples, Grid) else ()
    layers = (sample_layer(samples, across, up, bar), *marks, *background.crosses)
    return replace(background.map, layers=layers)


def smooth_pictures(
    background: MapBackground, axes: Coordinates, values: Array, faint: Mask | None = None
) -> Pictures:
    """Return the pictures of a function's values on a fine grid."""
    colours = Shades(values, background.bar, faint)
    if faint is not None:
        values = np.where(faint, np.nan, values)
    x, y, _ = background.box
    image = Image(colours, cell_edges(x, axes[0]), cell_edges(y, axes[1]), smooth=True)
    mesh = lit_mesh(axes, values, background.box, background.bar)
    remark = "" if faint is None else "faint: extrapolation"
    layers: tuple[Layer, ...] = (image, *background.marks, *background.crosses)
    return Pictures(
        surface=Surface(background.box, mesh, background.points),
        map=replace(background.map, layers=layers, title=remark),
        ends=ends_of(values),
    )


def pin_at(x: float, y: float) -> Dots:
    """Return the mark of the point at which the fits are read off."""
    return Dots(np.array([x]), np.array([y]), shape="pin", size=6)


def worth_marking(outside: Mask) -> Mask | None:
    """Return the points of a map that are extrapolation; None if they are too few to mark."""
    return outside if outside.mean() > _LEAST_MARKED else None


def even_axes(
    background: MapBackground, spans: Sequence[Interval], count: int
) -> tuple[Array, ...]:
    """Return so many values of each of two inputs, which lie evenly along the map's sides."""
    pairs = zip(background.box, spans, strict=False)
    return tuple(spaced(scale, (span.low, span.low + span.width), count) for scale, span in pairs)


def _fine_axes(background: MapBackground) -> tuple[Array, ...]:
    return even_axes(background, background.dataset.domain, _FINE)

"""The marks of samples on any flat plot: dots, error bars, rings on outliers, and their keys."""

from functools import partial
from typing import NamedTuple

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Scatter
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.fits.drawn import Drawn, Placing, outliers_of
from basisgui.gui.pages.scales import in_percent, pinned
from basisgui.gui.plots.layers import Dots, ErrorBars, Layer, OffScale, Shape
from basisgui.gui.plots.pictures import Key, Targets
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink

_MAX_ERROR_BARS = 300
_OUTSIDE = "outside the range"
_RING_SIZE = 11
# The marks of samples, from the bottom to the top.
_STACKING = ("ring", "dot", "cross")
OUTLIER_KEY = Key("outliers", ink="muted", style="halo")


class Marks(NamedTuple):
    layers: tuple[Layer, ...]
    # Where the samples are drawn.
    targets: Targets

    def targets_in(self, dataset: Dataset) -> Targets | None:
        """Return the targets if the samples are a table's. A formula's cannot be excluded."""
        return self.targets if dataset.observations.truth is None else None


def along(axis: int) -> Placing:
    """Return the placing of each sample's number against one of its inputs."""

    def placing(samples: Scatter, numbers: Array) -> tuple[Array, Array]:
        return samples.coordinates[axis], numbers

    return placing


def sample_marks(drawn: Drawn, placing: Placing, across: Scale, up: Scale, ink: Ink) -> Marks:
    """Return a mark for each sample. One that is out of view is marked at the edge."""
    dataset = drawn.dataset
    is_excluded = drawn.among(dataset.rejected)
    x, y = placing(drawn.samples, drawn.numbers)
    x = pinned(x, across, is_excluded)

    layers: list[Layer] = []
    kinds = sorted(_kinds(dataset), key=lambda kind: _STACKING.index(kind[1]))
    for label, shape, mask in kinds:
        which = drawn.among(mask) if len(kinds) > 1 else slice(None)
        layers.append(Dots(x[which], y[which], _ink_of(label, ink), shape))
    if drawn.is_outlier.any():
        which = drawn.is_outlier
        layers.append(Dots(x[which], y[which], ink, shape="halo", size=_RING_SIZE))

    # At the edge, an excluded sample keeps its cross, and an outlier its ring.
    low, high = up.ends
    is_off = ((y < low) | (y > high)) & ~drawn.among(dataset.outside)
    groups: list[tuple[Shape, float, Mask]] = [
        ("arrow", Dots.size, is_off & ~is_excluded),
        ("cross", Dots.size, is_off & is_excluded),
        ("halo", _RING_SIZE, is_off & drawn.is_outlier),
    ]
    for shape, size, which in groups:
        if which.any():
            layers.append(OffScale(x[which], y[which], ink, shape=shape, size=size))

    in_box = partial(drawn.in_box, placing) if drawn.is_thinned else None
    targets = Targets(x, y, ids=drawn.positions, off_scale=is_off, undrawn=in_box)
    return Marks(tuple(layers), targets)


def outlier_rings(scored: ScoredFit, ink: Ink) -> tuple[Dots, ...]:
    """Return a ring around each outlier: on the curve of one input, or on the map of two."""
    if not scored.fit.outliers:
        return ()
    samples = scored.dataset.observations.samples.rows(outliers_of(scored))
    x, y, *_ = *samples.coordinates, samples.values
    return (Dots(x, y, ink, shape="halo", size=_RING_SIZE),)


def error_bars(drawn: Drawn, ink: Ink = "muted", percent: bool = False) -> tuple[ErrorBars, ...]:
    """Return a bar through each sample of one input, if σ is known and bars can be told apart."""
    samples = drawn.samples
    if samples.sigma is None or samples.count > _MAX_ERROR_BARS:
        return ()
    sigma = in_percent(samples.sigma, samples.values) if percent else samples.sigma
    return (ErrorBars(samples.coordinates[0], drawn.numbers, sigma, ink),)


def sample_keys(dataset: Dataset) -> list[Key]:
    return [Key(label, _ink_of(label, "text"), shape) for label, shape, _ in _kinds(dataset)]


def _ink_of(kind: str, usual: Ink) -> Ink:
    return "muted" if kind == _OUTSIDE else usual


def _kinds(dataset: Dataset) -> list[tuple[str, Shape, Mask]]:
    """Return the kinds of sample that there are: each with its name, its mark and its members."""
    alone = dataset.held_out is None and dataset.excluded is None
    kinds: list[tuple[str, Shape, Mask | None]] = [
        ("samples" if alone else "fitted", "dot", dataset.used),
        ("held out", "ring", dataset.held_out),
        ("excluded", "cross", dataset.rejected),
        (_OUTSIDE, "dot", dataset.outside),
    ]
    return [(label, shape, mask) for label, shape, mask in kinds if mask is not None]

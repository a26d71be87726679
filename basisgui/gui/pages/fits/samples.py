"""The marks of samples on any flat plot: dots, error bars, rings on outliers, and their keys."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.scales import in_percent
from basisgui.gui.plots.layers import Dots, ErrorBars, Layer, OffScale, Shape
from basisgui.gui.plots.pictures import Key, Targets
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink

# A density image of this many points looks the same as one of more.
_MAX_DRAWN = 300_000
_MAX_ERROR_BARS = 300
_OUTSIDE = "outside the range"
_RING_SIZE = 11
OUTLIER_KEY = Key("outliers", ink="muted", style="halo")


class Marks(NamedTuple):
    layers: tuple[Layer, ...]
    targets: Targets | None


def fit_marks(scored: ScoredFit, x: Array, y: Array, ink: Ink, scale: Scale) -> Marks:
    """Return the marks of something that a fit has at each sample, such as its residual.

    A sample that lies beyond the `scale` of y is marked at the edge, and can be clicked there.
    """
    dataset = scored.dataset
    outliers = outliers_of(scored)
    layers: list[Layer] = list(sample_dots(dataset, x, y, ink))
    if len(outliers):
        layers.append(Dots(x[outliers], y[outliers], ink, shape="halo", size=_RING_SIZE))

    low, high = scale.value(np.array([scale.low, scale.high]))
    is_off = (y < low) | (y > high)
    if not is_off.any():
        return Marks(tuple(layers), targets=click_targets(dataset, x, y))

    # An excluded sample keeps its cross, and an outlier its ring.
    is_excluded = np.zeros_like(is_off) if dataset.rejected is None else dataset.rejected.ravel()
    groups: dict[Shape, Indices] = {
        "arrow": np.flatnonzero(is_off & ~is_excluded),
        "cross": np.flatnonzero(is_off & is_excluded),
        "halo": outliers[is_off[outliers]],
    }
    for shape, which in groups.items():
        if len(which):
            size = _RING_SIZE if shape == "halo" else Dots.size
            layers.append(OffScale(x[which], y[which], ink, shape=shape, size=size))
    return Marks(tuple(layers), targets=click_targets(dataset, x, y, off_scale=is_off))


def outliers_of(scored: ScoredFit) -> Indices:
    """Return the positions, among the observed samples, of those that a robust fit set aside."""
    return scored.dataset.observed_positions(scored.fit.estimate.outliers)


def outlier_rings(scored: ScoredFit, ink: Ink) -> tuple[Dots, ...]:
    """Return a ring around each outlier: on the curve of one input, or on the map of two."""
    if not scored.fit.outliers:
        return ()
    samples = scored.dataset.observations.samples.rows(outliers_of(scored))
    x, y, *_ = *samples.coordinates, samples.values
    return (Dots(x, y, ink, shape="halo", size=_RING_SIZE),)


def click_targets(
    dataset: Dataset, x: Array, y: Array, off_scale: Mask | None = None
) -> Targets | None:
    """Return a table's samples as targets for a click; None for those of a formula."""
    if dataset.observations.truth is not None:
        return None
    return Targets(x, y, ids=np.arange(len(x)), off_scale=off_scale)


def error_bars(
    dataset: Dataset, x: Array, y: Array, ink: Ink = "muted", percent: bool = False
) -> tuple[ErrorBars, ...]:
    """Return a bar through each sample, where σ is known and the bars can be told apart."""
    samples = dataset.observations.samples
    if samples.sigma is None or len(x) > _MAX_ERROR_BARS:
        return ()
    sigma = in_percent(samples.sigma, samples.values) if percent else samples.sigma
    return (ErrorBars(x, y, sigma, ink),)


def sample_keys(dataset: Dataset) -> list[Key]:
    return [Key(label, _ink_of(label, "text"), shape) for label, shape, _ in _kinds(dataset)]


def sample_dots(dataset: Dataset, x: Array, y: Array, ink: Ink) -> tuple[Dots, ...]:
    """Return a layer for each kind of sample, with the fitted ones on top."""
    layers = []
    for label, shape, mask in reversed(_kinds(dataset)):
        shown = np.flatnonzero(mask)
        if len(shown) > _MAX_DRAWN:
            shown = _sampled_with_extremes(shown, y[shown])
        layers.append(Dots(x[shown], y[shown], _ink_of(label, ink), shape))
    return tuple(layers)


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


def _sampled_with_extremes(positions: Indices, y: Array) -> Indices:
    """An even share of the points, and the highest and lowest of each run, so outliers show."""
    run = 8 * -(-len(y) // _MAX_DRAWN)
    runs = y[: len(y) // run * run].reshape(-1, run)
    starts = run * np.arange(len(runs))
    extremes = [starts + runs.argmin(axis=1), starts + runs.argmax(axis=1)]
    return positions[np.concatenate([np.arange(0, len(y), run // 8), *extremes])]

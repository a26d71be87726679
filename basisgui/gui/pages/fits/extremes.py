"""Marks where a minimax fit reaches its largest error."""

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.pages.scales import in_percent
from basisgui.gui.plots.layers import Dots, Layer, Level
from basisgui.gui.theme import Ink

_RING_SIZE = 9
_INSET = 0.005
# More rings than this would hide the error that they mark.
_MOST_RINGS = 150


def has_extremes(fit: Fit) -> bool:
    """Return whether the fit has extremes to mark: an error of round-off has no pattern."""
    optimality = fit.estimate.optimality
    return optimality is not None and not optimality.is_round_off


def extreme_marks(scored: ScoredFit, ink: Ink, percent: bool) -> tuple[Layer, ...]:
    """Return, for a plot of errors along one input, rings on them and lines at their level."""
    fit = scored.fit
    if not has_extremes(fit):
        return ()
    (x,), values = fit.extremes.points, fit.extremes.values
    errors: Array = values - fit.model.at([x])
    if percent:
        errors = in_percent(errors, values)
    marks: list[Layer] = []
    if percent == fit.method.relative:
        level = float(np.abs(errors).max(initial=0))
        marks += [Level(sign * level, ink, "dotted") for sign in (-1, 1)]
    if len(x) <= _MOST_RINGS:
        marks.append(Dots(x, errors, ink, shape="halo", size=_RING_SIZE))
    return tuple(marks)


def extreme_rings(scored: ScoredFit) -> tuple[Dots, ...]:
    """Return rings for a map of the errors in two inputs."""
    fit = scored.fit
    if not has_extremes(fit) or fit.extremes.points.shape[1] > _MOST_RINGS:
        return ()
    # Most lie on the map's very edge, where a marker would not be drawn.
    low, high = np.array(fit.domain).T[:, :, None]
    x, y = fit.extremes.points.clip(low + _INSET * (high - low), high - _INSET * (high - low))
    return (Dots(x, y, "text", shape="halo", size=_RING_SIZE),)

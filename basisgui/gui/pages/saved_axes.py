"""Turns the axes that the user has set into a part of the study's view, and back."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from basisgui.core.limits import MAX_MAGNITUDE
from basisgui.core.study.study import AxisLimits
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.view_state import ChosenAxes, can_be_drawn


def limits_of(axes: ChosenAxes) -> tuple[AxisLimits, ...]:
    """Return the axes as they are saved, with their ends as values and not as exponents."""
    saved = []
    for (direction, label), scale in axes.items():
        ends = np.array(scale.ends)
        least = np.finfo(float).tiny if scale.kind == "log" else -MAX_MAGNITUDE
        low, high = ends.clip(least, MAX_MAGNITUDE).tolist()
        if low < high:
            fields = {"kind": scale.kind, "inverted": scale.inverted, "low": low, "high": high}
            saved.append(AxisLimits.checked(direction=direction, label=label, **fields))
    return tuple(saved)


def axes_of(limits: Sequence[AxisLimits]) -> ChosenAxes:
    """Return saved axes as scales, without any that is too narrow to be drawn."""
    axes = {}
    for axis in limits:
        scale = Scale(axis.label, low=0, high=1, kind=axis.kind, inverted=axis.inverted)
        low, high = scale.position(np.array([axis.low, axis.high])).tolist()
        if can_be_drawn(low, high):
            axes[axis.direction, axis.label] = replace(scale, low=low, high=high)
    return axes

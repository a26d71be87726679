"""The plot of some cards' errors against their order, terms, ridge or number of samples."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.card import MAX_CARDS
from basisgui.gui.pages.convergence.errors import (
    KINDS,
    Slope,
    final_slope,
)
from basisgui.gui.pages.convergence.measured import Errors, rounding_of
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.scales import ends_of, log_scale
from basisgui.gui.plots.layers import Dash, Dots, Layer, Line
from basisgui.gui.plots.pictures import Key, Plot, Targets
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink

DASHES: tuple[Dash, ...] = ("solid", "dashed", "dotted")
# The cards' colours, in an order in which neighbours differ most.
_CURVE_INKS = (0, 1, 2, 7, 5, 6, 4, 3)
_LINE_WIDTH, _DOT_SIZE, _RING_SIZE = 1.6, 4.5, 10
# The stretch over which a slope is measured is marked by a broad, pale line.
_GUIDE_WIDTH = 7
# The least and the most that the axis reaches above the values' variance, as a factor.
_HEADROOM = (5, 1e3)


class Axes(NamedTuple):
    x: Scale
    y: Scale


def axes_for(comparison: Comparison, traces: list[Errors]) -> Axes:
    view = comparison.study.view
    own = [x for errors in traces for x, _, _ in errors.rings]
    x = np.concatenate([own, *(errors.x for errors in traces)])
    if view.log_log or view.against in ("ridge", "samples"):
        low, high = ends_of(np.log10(x[x > 0]))
        margin = max(0.02 * (high - low), 0.02)
        x_scale = Scale(view.against, low - margin, high + margin, kind="log")
    else:
        low, high = ends_of(x)
        margin = max(0.02 * (high - low), 0.3)
        x_scale = Scale(view.against, low - margin, high + margin, kind="whole")

    curves = list(traces[0].y)
    y = np.concatenate([values for errors in traces for values in errors.y.values()])
    rings = np.array([error for errors in traces for _, error, _ in errors.rings])
    variance = comparison.dataset.fitted.variance
    label = "squared error" if "largest" in curves else "MSE"
    if curves == ["largest"]:
        label = "largest error"
        ceiling = np.sqrt(_ceiling(y**2, rings**2, variance))
    else:
        ceiling = _ceiling(y, rings, variance)
    return Axes(x=x_scale, y=log_scale(label, y, ceiling))


def _ceiling(errors: Array, own: Array, variance: float) -> float:
    """Return where the axis of some squared errors ends, if any are larger.

    The useful fits err by less than the values' variance, and get about two thirds of the axis.
    The cards' `own` errors stay in view.
    """
    if not variance:
        return np.inf
    least = errors[errors > 0].min(initial=variance)
    wanted = max(np.sqrt(variance / least), own[np.isfinite(own)].max(initial=0) / variance)
    return variance * float(np.clip(wanted, *_HEADROOM))


def error_plot(comparison: Comparison, traces: list[Errors], axes: Axes) -> Plot:
    """Return the plot. Colours tell several traces apart, or else the curves of a single one."""
    curves = list(traces[0].y)
    cards = comparison.study.fitting.cards
    is_by_card = len(traces) > 1 or len(curves) == 1
    inks = _curve_inks([card.colour for card in cards])
    layers: list[Layer] = []
    keys = []
    slopes = []
    points = []
    for errors in traces:
        card = cards[errors.positions[0]]
        if is_by_card:
            keys.append(Key(_name(comparison, errors), card.colour))
        for index, y in enumerate(errors.y.values()):
            ink = card.colour if is_by_card else inks[index]
            dash = DASHES[index % len(DASHES)]
            if slope := _slope(comparison, errors.x, y, axes):
                layers.append(Line(slope.x, slope.y, ink, width=_GUIDE_WIDTH, opacity=0.2))
                slopes.append(Key(f"slope {slope.power:.1f}".replace("-", "−"), ink, dash))
            layers += curve_layers(errors.x, y, ink, dash)
            points.append([errors.x, y, errors.ids])
    for index, curve in enumerate(curves):
        title = KINDS[curve].title
        if curve == "largest" and len(curves) > 1:
            title += ", squared"
        if len(curves) > 1 or curve != "largest":
            key_ink: Ink = "muted" if is_by_card else inks[index]
            keys.append(Key(title, key_ink, DASHES[index % len(DASHES)]))

    for errors in traces:
        layers += [ring(x, y, ink) for x, y, ink in errors.rings]
    x, y, ids = np.hstack(points)
    return Plot(
        x=axes.x,
        y=axes.y,
        layers=tuple(layers),
        title="" if is_by_card else _name(comparison, traces[0]),
        keys=(*keys, *slopes),
        targets=Targets(x, y, ids=ids.astype(np.intp)),
    )


def curve_layers(x: Array, y: Array, ink: Ink, dash: Dash = "solid") -> list[Layer]:
    """Return a curve, with dots if it is solid."""
    layers: list[Layer] = [Line(x, y, ink, width=_LINE_WIDTH, dash=dash)]
    if dash == "solid" or len(x) == 1:
        layers.append(Dots(x, y, ink, size=_DOT_SIZE))
    return layers


def ring(x: float, y: float, ink: Ink) -> Dots:
    return Dots(np.array([x], float), np.array([y]), ink, "halo", size=_RING_SIZE)


def _curve_inks(taken: list[int]) -> list[int]:
    """Return a colour for each curve of one trace. Those of several cards are left to them."""
    free = [ink for ink in _CURVE_INKS if ink not in taken]
    if len(taken) == 1:
        return taken + free
    return [*free, *taken] * MAX_CARDS


def _slope(comparison: Comparison, x: Array, y: Array, axes: Axes) -> Slope | None:
    """Return the power law that a curve ends in, on axes where that is a straight line."""
    if axes.x.kind != "log" or comparison.study.view.against == "ridge":
        return None
    rounding = rounding_of(comparison)
    return final_slope(x, y, floor=rounding if axes.y.label == "largest error" else rounding**2)


def _name(comparison: Comparison, errors: Errors) -> str:
    """Return the model's name, without what the axis varies."""
    method = comparison.study.fitting.cards[errors.positions[0]].method
    result = comparison.results[errors.positions[0]]
    observations = comparison.dataset.observations
    against = comparison.study.view.against
    parts = [method.family.title]
    if against in ("ridge", "samples") and isinstance(result, ScoredFit):
        parts = [result.fit.method.family.heading]
    parts += method.option_words(observations.input_names, observations.output_name)
    if method.ridge and against != "ridge":
        parts.append(f"ridge {method.ridge}")
    if len(errors.positions) == 1:
        return f"{errors.positions[0] + 1}. {', '.join(parts)}"
    return ", ".join(parts)

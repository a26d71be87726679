"""The basis inspector's two plots: the sizes of the weights, and one term by itself."""

import numpy as np

from basisgui.core.data.domain import input_names
from basisgui.gui.pages.reports import Weights
from basisgui.gui.pages.scales import ends_of, error_scale, log_scale, padded
from basisgui.gui.plots.layers import ColourBar, Dots, Image, Line, Shades
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Bar, Bars, Plot, Targets
from basisgui.gui.plots.scale import Scale

# Along each axis, for one input and for two.
_POINTS = {1: 600, 2: 120}


def inspection(weights: Weights, term: int) -> PlotLayout:
    picture = _sizes(weights, term) if weights.effects is None else _ranking(weights)
    cells = [PlotCell(picture, row=0, column=0)]
    if len(weights.domain) <= 2:
        cells += _term(weights, term)
    return PlotLayout(tuple(cells))


def _ranking(weights: Weights) -> Bars:
    """Return the terms by falling effect, without the constant, which has none."""
    assert weights.effects is not None
    effects = np.nan_to_num(weights.effects, posinf=0)
    ranked = [j for j in np.argsort(-effects, kind="stable") if weights.labels[j] != "1"]
    bars = tuple(
        Bar(weights.labels[j], effects[j], effects[j], f"{effects[j]:.3g}") for j in ranked
    )
    return Bars(
        bars, title="effect of each term", ink=weights.colour, note="as a standard deviation"
    )


def _sizes(weights: Weights, term: int) -> Plot:
    """Return a stem for each weight, with a ring on that of one term."""
    sizes = np.abs(weights.values)
    numbers = np.arange(1.0, len(sizes) + 1)
    up = log_scale("|weight|", sizes)
    floor = 10.0 ** max(up.low, -300)
    stems = np.column_stack([np.full_like(sizes, floor), sizes, np.full_like(sizes, np.nan)])
    layers = (
        Line(numbers.repeat(3), stems.ravel(), ink=weights.colour, width=1, opacity=0.5),
        Dots(numbers, sizes, ink=weights.colour),
        Dots(numbers[term : term + 1], sizes[term : term + 1], shape="halo", size=9),
    )
    return Plot(
        x=Scale("term", low=0.3, high=len(sizes) + 0.7, kind="whole"),
        y=up,
        layers=layers,
        title="size of each weight",
        targets=Targets(numbers, sizes, ids=np.arange(len(sizes)), reach=20),
        axis_labels="ticks",
    )


def _term(weights: Weights, term: int) -> list[PlotCell]:
    """Return one term as a curve, or as a map with its colour bar."""
    names, title = input_names(len(weights.domain)), weights.labels[term]
    scales = [padded(name, span) for name, span in zip(names, weights.domain, strict=True)]
    axes = [np.linspace(*scale.ends, _POINTS[len(scales)]) for scale in scales]
    with np.errstate(all="ignore"):
        mesh = np.meshgrid(*axes, indexing="ij")
        values = weights.term(term, [x.ravel() for x in mesh]).reshape(mesh[0].shape)

    if len(axes) == 1:
        line = Line(axes[0], values, ink=weights.colour)
        up = padded("", ends_of(values), share=0.1)
        plot = Plot(scales[0], up, layers=(line,), title=title, axis_labels="ticks")
        return [PlotCell(plot, row=0, column=1)]
    x, y = scales
    bar = ColourBar(error_scale("", [ends_of(values)]), diverging=True, axis_labels="ticks")
    image = Image(Shades(values, bar), x=x.ends, y=y.ends, smooth=True)
    plot = Plot(x, y, layers=(image,), title=title, axis_labels="ticks")
    return [PlotCell(plot, row=0, column=1), PlotCell(bar, row=0, column="margin")]

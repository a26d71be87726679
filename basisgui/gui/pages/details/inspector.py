"""The basis inspector's two plots: the sizes of the weights, and one term by itself."""

import numpy as np

from basisgui.core.data.domain import input_names
from basisgui.gui.pages.reports import Weights
from basisgui.gui.pages.scales import ends_of, error_scale, log_scale, padded
from basisgui.gui.plots.layers import ColourBar, Dots, Image, Line, Shades
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Bar, Bars, Plot, Targets
from basisgui.gui.plots.scale import Scale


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
    sizes = np.abs(weights.values)
    numbers = np.arange(1.0, len(sizes) + 1)
    up = log_scale("|weight|", sizes)
    floor = 10.0 ** max(up.low, -300)
    stems = np.column_stack([np.full_like(sizes, floor), sizes, np.full_like(sizes, np.nan)])
    layers = (
        Line(numbers.repeat(3), stems.ravel(), weights.colour, 1, opacity=0.5),
        Dots(numbers, sizes, weights.colour),
        Dots(numbers[term : term + 1], sizes[term : term + 1], "text", "halo", 9),
    )
    across = Scale("term", 0.3, len(sizes) + 0.7, "whole")
    targets = Targets(numbers, sizes, np.arange(len(sizes)), 20)
    return Plot(across, up, layers, "size of each weight", targets=targets, axis_labels="ticks")


def _term(weights: Weights, term: int) -> list[PlotCell]:
    names, title = input_names(len(weights.domain)), weights.labels[term]
    scales = [padded(name, span) for name, span in zip(names, weights.domain, strict=True)]
    axes = [np.linspace(s.low, s.high, 600 if len(scales) == 1 else 120) for s in scales]
    with np.errstate(all="ignore"):
        mesh = np.meshgrid(*axes, indexing="ij")
        values = weights.term(term, [x.ravel() for x in mesh]).reshape(mesh[0].shape)
    if len(axes) == 1:
        line = Line(axes[0], values, weights.colour)
        return [
            PlotCell(
                Plot(
                    scales[0], padded("", ends_of(values), 0.1), (line,), title, axis_labels="ticks"
                ),
                0,
                1,
            )
        ]
    bar = ColourBar(error_scale("", [ends_of(values)]), diverging=True, axis_labels="ticks")
    x, y = scales
    image = Image(Shades(values, bar), (x.low, x.high), (y.low, y.high), smooth=True)
    return [
        PlotCell(Plot(x, y, (image,), title, axis_labels="ticks"), 0, 1),
        PlotCell(bar, 0, "margin"),
    ]

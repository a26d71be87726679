"""What the Basis tab shows of one card: its functions, how they add up, and its matrices."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.typed import TypedText
from basisgui.core.data.domain import input_names
from basisgui.core.data.slices import Slice
from basisgui.core.fitting.inference.linear import NormalEquationInference
from basisgui.core.fitting.inference.significance import in_names
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.linalg.rows import accumulate, weighted_blocks
from basisgui.core.models.rational import RationalModel
from basisgui.core.models.typed import TypedModel
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.card import MAX_CARDS
from basisgui.core.text import brief
from basisgui.gui.pages.details.equation import DIGITS, fit_equation, linear_equation
from basisgui.gui.pages.fits.held import middle_of
from basisgui.gui.pages.reports import Column, TableContent, Weights
from basisgui.gui.pages.scales import ends_of, input_scale, padded, spaced
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.colours import coloured
from basisgui.gui.plots.layers import ColourBar, Line
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Colours, Plot
from basisgui.gui.plots.scale import Scale

# For one input and for two: the most functions that are drawn, and the points along each axis.
_MOST_DRAWN = {1: 200, 2: 125}
_POINTS = {1: 600, 2: 48}
# A term below this share of the sum is round-off.
_ROUND_OFF = 1e-12
# On one axis, a function is a flat line beside one that is so many times as large.
_UNLIKE_SIZES = 100
# So many derivatives of a model that is not a sum are drawn.
_MOST_DERIVATIVES = 5
# Larger matrices than these cannot be read.
_MOST_ROWS, _MOST_COLUMNS = 100, 25


class Thumbnail(NamedTuple):
    label: str
    colours: Colours


class Matrix(NamedTuple):
    title: str
    content: TableContent


# Two plots for one input, a gallery for two, or the matrices of the normal equation.
Exhibit = PlotLayout | list[Thumbnail] | tuple[Matrix, Matrix]


class BasisView(NamedTuple):
    equation: str
    remark: str
    # By the title under which each is offered.
    exhibits: dict[str, Exhibit]


def basis_view(scene: Scene, position: int) -> BasisView:
    """Return all that there is to see of the basis of the card at that position."""
    weights = scene.report.summed_weights(position)
    result = scene.report.results[position]
    fit = result.fit if isinstance(result, ScoredFit) else None
    dimension = min(len(weights.domain), 2)
    names = input_names(len(weights.domain))
    scales = [
        input_scale(fit.dataset, axis, span) if fit else padded(name, span)
        for axis, (name, span) in enumerate(zip(names, weights.domain, strict=True))
    ]
    held = Slice(shown=tuple(range(dimension)), fixed=(0.0,) * dimension)
    if fit and len(names) > 2:
        held = scene.held or held._replace(fixed=middle_of(fit.dataset))
    axes = [spaced(scales[i], weights.domain[i], _POINTS[dimension]) for i in held.shown]
    points = held.points(axes)
    count = min(len(weights.labels), _MOST_DRAWN[dimension])
    with np.errstate(all="ignore"):
        functions = np.array([weights.term(j, points) for j in steps(range(count))])
        functions = functions.reshape(count, *map(len, axes))
        total = _total(weights, fit, points)

    remark, digits = "", DIGITS
    if total is None:
        remark = "This model is not a weighted sum, so its derivatives by the weights are drawn."
    elif count < len(weights.labels):
        remark = f"The first {count} of {len(weights.labels):,} functions are drawn."
    elif len(names) <= 2:
        # Of more inputs, a term that is 0 where they are held need not be so elsewhere.
        weights, digits = _for_reading(weights, functions, total)
    if len(names) > 2:
        across, up = (scales[i].label for i in held.shown)
        remark += f" Drawn over {across} and {up}, with the other inputs held."
    exhibits: dict[str, Exhibit]
    if dimension == 1:
        name = fit.scales.output.label.format("f") if fit else "v"
        exhibits = {"Functions": _plots(weights, scales[0], axes[0], functions, total, name)}
    else:
        exhibits = _galleries(weights, functions, total)
    if fit and (matrices := _matrices(fit)):
        exhibits["Matrices"] = matrices

    if fit:
        equation = fit_equation(fit, weights.values, digits)
        if len(names) > 2 and not isinstance(fit.method.family, TypedText):
            (equation,) = in_names([equation], fit.dataset.observations.input_names)
        return BasisView(equation, remark, exhibits)
    equation = linear_equation(weights.name, "s", weights.labels, weights.values, digits)
    return BasisView(f"{equation}\n{weights.remark}".strip(), remark, exhibits)


def _total(weights: Weights, fit: Fit | None, points: Coordinates) -> Array | None:
    """Return what the weighted terms add up to; None for a model that is not their sum."""
    if fit is None:
        assert weights.total is not None
        return weights.total(points)
    if isinstance(fit.estimate.model, RationalModel | TypedModel):
        return None
    return fit.estimate.model.at(fit.scales.points(points))


def _for_reading(weights: Weights, functions: Array, total: Array) -> tuple[Weights, int]:
    """Return the weights without round-off, and enough digits for terms that nearly cancel."""
    size = max(map(abs, ends_of(total))) or 1.0
    shares = (
        np.array([max(map(abs, ends_of(term))) for term in _weighted(weights, functions)]) / size
    )
    cancelled_digits = math.log10(np.clip(shares.max(), 1, 1 / _ROUND_OFF))
    values = np.where(shares < _ROUND_OFF, 0.0, weights.values)
    return weights._replace(values=values), DIGITS + int(cancelled_digits)


def _plots(
    weights: Weights, x_scale: Scale, x: Array, functions: Array, total: Array | None, name: str
) -> PlotLayout:
    def plot(title: str, curves: Array, *bold: Line) -> Plot:
        lines = [Line(x, y, ink=j % MAX_CARDS, width=1.3) for j, y in enumerate(curves)]
        values = np.concatenate([curves.ravel(), *(line.y for line in bold)])
        y_scale = padded("", ends_of(values), share=0.06)
        return Plot(x=x_scale, y=y_scale, layers=(*lines, *bold), title=title, axis_labels="ticks")

    if total is None:
        # Each has units of its own, and so a plot of its own.
        pairs = zip(weights.labels[:_MOST_DERIVATIVES], functions, strict=False)
        plots = [plot(label, y[None]) for label, y in pairs]
    else:
        title, shapes = "functions φ", functions
        sizes = np.array([max(map(abs, ends_of(y))) or 1.0 for y in functions])
        if sizes.max() > _UNLIKE_SIZES * sizes.min():
            title, shapes = "functions φ, each scaled to 1", functions / sizes[:, None]
        plots = [
            plot(title, shapes),
            plot(
                f"terms w·φ, and their sum {name} in bold",
                _weighted(weights, functions),
                Line(x, total, ink="text", width=2.6),
            ),
        ]
    return PlotLayout(tuple(PlotCell(each, row=0, column=i) for i, each in enumerate(plots)))


def _galleries(weights: Weights, functions: Array, total: Array | None) -> dict[str, Exhibit]:
    """Return the functions, each with its own colours, and the terms, which share theirs."""
    pairs = zip(weights.labels, functions, strict=False)
    galleries: dict[str, Exhibit] = {
        "Functions": [Thumbnail(label, _colouring(z)(z)) for label, z in pairs]
    }
    if total is not None:
        terms = np.concatenate(
            [total.reshape(1, *functions.shape[1:]), _weighted(weights, functions)]
        )
        weighted = zip(weights.labels, weights.values.tolist(), strict=True)
        labels = ["their sum", *(f"{w:.3g} × {label}" for label, w in weighted)]
        galleries["Weighted terms"] = list(map(Thumbnail, labels, map(_colouring(terms), terms)))
    return galleries


def _colouring(values: Array) -> Callable[[Array], Colours]:
    """Return a colouring that is centred on 0, and reaches the largest of the values."""
    reach = max(map(abs, ends_of(values))) or 1.0
    bar = ColourBar(Scale("", -reach, reach), diverging=True)
    return lambda z: coloured(z, bar)


def _weighted(weights: Weights, functions: Array) -> Array:
    with np.errstate(all="ignore"):
        return np.asarray((functions.T * weights.values[: len(functions)]).T)


def _matrices(fit: Fit) -> tuple[Matrix, Matrix] | None:
    """Return X and XᵀX as the normal equation formed them, if it did and they are small."""
    inference = fit.inference
    if not isinstance(inference, NormalEquationInference) or fit.terms > _MOST_COLUMNS:
        return None
    features, samples = inference.equation.features, inference.samples
    labels = fit.labels
    if inference.equation.reported is None:
        labels, _ = inference.basis.feature_labels(inference.domain)
    first = samples.rows(slice(_MOST_ROWS))
    X = features.columns(first.coordinates).T
    gram, _ = accumulate(weighted_blocks(features, samples), features.count)

    x_title = f"X, {samples.count:,} × {fit.terms}"
    if first.row_scale is not None:
        X = X / first.row_scale[:, None]
        x_title += ", with each row weighted"
    if first.count < samples.count:
        x_title += f": its first {first.count} rows"
    solved = "with the ridge added, it" if fit.ridge else "it"
    gram_title = f"XᵀX; {solved} has condition number {brief(inference.equation.condition)}"
    numbers = [str(row + 1) for row in range(first.count)]
    return (
        Matrix(x_title, _table(numbers, labels, X)),
        Matrix(gram_title, _table(labels, labels, gram)),
    )


def _table(rows: list[str], columns: list[str], entries: Array) -> TableContent:
    headings = [Column(label, text=lambda entry: f"{entry:.4g}") for label in columns]
    cells = [[name, *row] for name, row in zip(rows, entries.tolist(), strict=True)]
    return TableContent(columns=[Column("", numeric=False), *headings], rows=cells)

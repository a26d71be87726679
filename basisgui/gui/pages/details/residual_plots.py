"""The plots by which residuals are judged: a histogram, a normal plot and the autocorrelation."""

import math

import numpy as np

from basisgui.core.fitting.results.diagnostics import Diagnostics
from basisgui.core.models.transforms.linear import LINEAR
from basisgui.gui.pages.fits.captions import short_names
from basisgui.gui.pages.scales import ends_of, error_scale, padded
from basisgui.gui.plots.layers import Band, Dots, Layer, Level, Line
from basisgui.gui.plots.pictures import Plot
from basisgui.gui.plots.scale import Scale
from basisgui.gui.theme import Ink

_FEWEST_BINS, _MOST_BINS = 6, 40
# Of more residuals than this, the normal plot shows so many, with all of both tails.
_MOST_DOTS, _TAIL = 1500, 200
# 95% of the autocorrelations of noise lie within so many standard errors.
_BOUND = 1.96


def residual_plots(diagnostics: Diagnostics, ink: Ink) -> list[Plot]:
    """Return the three plots, or none if the residuals have no distribution."""
    if diagnostics.nothing_to_show:
        return []
    scale = error_scale(_label(diagnostics), [ends_of(diagnostics.residuals)])
    return [
        _histogram(diagnostics, scale, ink),
        _normal_plot(diagnostics, scale, ink),
        _autocorrelation(diagnostics, ink),
    ]


def _label(diagnostics: Diagnostics) -> str:
    fit = diagnostics.fit
    if fit.inference and fit.samples.sigma is not None:
        return "residual / σ"
    if fit.inference and fit.method.relative:
        return "relative residual"
    if fit.inference and fit.method.loss == "weighted":
        return "weighted residual"
    if fit.scales.output is not LINEAR:
        _, name = short_names(fit.dataset)
        return f"residual in {fit.scales.output.title.format(name)}"
    return "residual"


def _histogram(diagnostics: Diagnostics, scale: Scale, ink: Ink) -> Plot:
    residuals = diagnostics.residuals
    # Rice's rule.
    bins = int(np.clip(2 * len(residuals) ** (1 / 3), _FEWEST_BINS, _MOST_BINS))
    counts, edges = np.histogram(residuals, bins=bins)
    x = np.repeat(edges, 3)[1:-1]
    heights = np.column_stack([counts, counts, np.zeros(bins)]).ravel()
    heights = np.concatenate([[0], heights])

    # The counts that a normal law of the same mean and deviation would give.
    fine, deviation = np.linspace(scale.low, scale.high, 200), residuals.std(ddof=1)
    peak = len(residuals) * (edges[1] - edges[0]) / (deviation * math.sqrt(2 * math.pi))
    normal = peak * np.exp(-(((fine - residuals.mean()) / deviation) ** 2) / 2)
    layers: tuple[Layer, ...] = (
        Band(x, np.zeros(len(x)), heights, ink=ink, opacity=0.3),
        Line(x, heights, ink=ink, width=1),
        Line(fine, normal, ink="muted", width=1.2, dash="dashed"),
    )
    top = 1.1 * max(counts.max(), peak)
    return Plot(x=scale, y=Scale("samples", 0, top, "whole"), layers=layers, title="histogram")


def _normal_plot(diagnostics: Diagnostics, scale: Scale, ink: Ink) -> Plot:
    scores, ordered = diagnostics.normal_scores, diagnostics.ordered
    ends = 1.1 * scores[[0, -1]]
    line = ordered.mean() + ordered.std(ddof=1) * ends
    if (count := len(scores)) > _MOST_DOTS:
        middle = np.linspace(_TAIL, count - _TAIL - 1, _MOST_DOTS - 2 * _TAIL).astype(np.intp)
        shown = np.r_[:_TAIL, middle, count - _TAIL : count]
        scores, ordered = scores[shown], ordered[shown]
    layers: tuple[Layer, ...] = (
        Line(ends, line, ink="muted", width=1.2, dash="dashed"),
        Dots(scores, ordered, ink=ink, size=4),
    )
    return Plot(
        x=padded("normal score", ends_of(ends)), y=scale, layers=layers, title="normal plot"
    )


def _autocorrelation(diagnostics: Diagnostics, ink: Ink) -> Plot:
    correlations = diagnostics.autocorrelations
    lags = np.arange(1.0, len(correlations) + 1)
    ends = np.array([0.3, lags[-1] + 0.7])
    bound = np.full(2, _BOUND / math.sqrt(len(diagnostics.residuals)))
    # A stem for each lag, with a break after it.
    stems = np.column_stack([0 * lags, correlations, np.nan * lags]).ravel()
    layers: tuple[Layer, ...] = (
        Band(ends, -bound, bound, ink="muted", opacity=0.15),
        Level(0),
        Line(np.repeat(lags, 3), stems, ink=ink, width=3),
    )
    across = Scale("lag, in samples", *ends_of(ends), kind="whole")
    up = error_scale("correlation", [ends_of(correlations), ends_of(1.5 * bound)], cap=1)
    return Plot(x=across, y=up, layers=layers, title="autocorrelation")

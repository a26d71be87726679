"""The Compare page: the target beside each card's fit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from basisgui.core.data.domain import outside
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.evaluator import Evaluation, Evaluator
from basisgui.core.study.study import Study
from basisgui.gui.pages import curves, maps
from basisgui.gui.pages.comparison import Comparison
from basisgui.gui.pages.scales import ends_of, error_scale, range_warning
from basisgui.gui.pages.scene import PENDING, Caption, Scene
from basisgui.gui.plots.pictures import ColourBar, Dots, Key, Layer, Level, Notice, Plot, PlotCell

_ZERO = Level(0)
_SLOW_SAMPLES = 100_000


def compare(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    is_new, dataset = (
        not evaluator.has_sampled(study.fitting.source),
        evaluator.dataset(study.fitting),
    )
    show = _surfaces if dataset.dimension == 2 else _curves
    if is_new and study.fitting.source.kind == "table" and dataset.fitted.count > _SLOW_SAMPLES:
        # The samples by themselves, while the orders are being chosen.
        cards = study.fitting.cards
        unfitted = Evaluation(dataset=dataset, cards=cards, results=[Failure("")] * len(cards))
        early = show(Comparison(evaluator, study, unfitted))
        waiting = tuple(
            Caption(card.family.title, scores=(PENDING,)) for card in study.fitting.cards
        )
        cells = tuple(cell for cell in early.plots.cells if cell.column in (0, "margin"))
        yield replace(
            early, captions=waiting, plots=replace(early.plots, cells=cells), growing=True
        )
    yield show(Comparison.of(evaluator, study))


def _surfaces(comparison: Comparison) -> Scene:
    remember = comparison.evaluator.remember
    background = remember(maps.background, comparison.dataset)
    target = remember(maps.target_pictures, background)
    pictures = {c: remember(maps.fit_pictures, background, o) for c, _, o in comparison.fitted}
    heatmaps = {column: each.map for column, each in pictures.items()}
    bars = [PlotCell(background.bar, 1, "margin")]
    if comparison.study.view.errors:
        errors = {column: remember(maps.errors, o) for column, _, o in comparison.fitted}
        spread = background.bar.scale.high - background.bar.scale.low
        # One poor card must not wash out the maps of the good ones.
        ends = [each.ends for each in errors.values()]
        typical = float(np.median([high for _, high in ends] or 0))
        bar = ColourBar(error_scale("error", ends, min(spread, 2 * typical or spread)), True)
        heatmaps = {
            column: replace(
                remember(maps.sample_map, background, e.samples, bar), title="target − fit"
            )
            for column, e in errors.items()
        }
        bars = [PlotCell(background.bar, 0, "margin"), PlotCell(bar, 1, "margin")]
    cells = [
        PlotCell(target.surface, 0, 0),
        PlotCell(target.map, 1, 0),
        *bars,
        *_failures(comparison),
    ]
    for column, each in pictures.items():
        cells += [PlotCell(each.surface, 0, column), PlotCell(heatmaps[column], 1, column)]
    warnings = {
        column: range_warning(each.ends, background.box[2]) for column, each in pictures.items()
    }
    return comparison.scene(cells, (1, 1), warnings)


def _curves(comparison: Comparison) -> Scene:
    remember, view, at = comparison.evaluator.remember, comparison.study.view, comparison.point
    point = [np.array([x]) for x in at]
    with np.errstate(all="ignore"):
        read = {column: o.fit.model.at(point) for column, _, o in comparison.fitted if at}
    beyond = bool(read) and outside(comparison.dataset.domain, point)[0]
    readings = ends_of(np.concatenate(list(read.values()))) if beyond else None
    back = remember(curves.curve_background, comparison.dataset, at if beyond else (), readings)
    bands: dict[int, tuple[Layer, ...]] = {}
    lines: dict[int, tuple[Layer, ...]] = {}
    residuals, warnings = {}, {}
    for column, card, scored in comparison.fitted:
        curve = remember(curves.fit_curve, scored, card.colour, back.x if back.extends else None)
        bands[column] = remember(curves.bands, scored, curve.line) if view.bands else ()
        marker = [Dots(point[0], read[column], card.colour, "halo", 8)] if at else []
        lines[column] = (curve.line, *marker)
        residuals[column] = remember(curves.residuals, scored, card.colour)
        warnings[column] = range_warning(curve.ends, back.y)
    spread = back.y.high - back.y.low
    error = error_scale("residual", (each.ends for each in residuals.values()), spread / 2)

    def upper(columns: list[int], keys: tuple[Key, ...] = ()) -> Plot:
        below = [layer for column in columns for layer in bands[column]]
        above = [layer for column in columns for layer in lines[column]]
        layers = (*back.under, *below, *back.samples, *above)
        return Plot(back.x, back.y, layers, "", keys, back.targets, 1, "nothing")

    def lower(columns: list[int]) -> Plot:
        dots = [layer for column in columns for layer in residuals[column].dots]
        targets = residuals[columns[0]].targets if len(columns) == 1 else None
        return Plot(back.x, error, (_ZERO, *dots), targets=targets, inputs=1)

    if view.overlay:
        keys = tuple(Key(o.fit.name, card.colour) for _, card, o in comparison.fitted)
        cells = [
            PlotCell(upper(list(lines), back.keys + keys), 0, "all"),
            PlotCell(lower(list(lines)), 1, "all"),
        ]
        return comparison.scene(cells, (3.5, 1), warnings)
    cells = [*_target_cells(comparison, upper([], back.keys)), *_failures(comparison)]
    for column in lines:
        title = "95% confidence and prediction" if bands[column] else ""
        cells += [
            PlotCell(replace(upper([column]), title=title), 0, column),
            PlotCell(lower([column]), 1, column),
        ]
    return comparison.scene(cells, (2.4, 1), warnings)


def _target_cells(comparison: Comparison, plot: Plot) -> list[PlotCell]:
    """Under the target: how far each fit is from the true curve, or all the residuals."""
    remember, fitted = comparison.evaluator.remember, comparison.fitted
    cap = (plot.y.high - plot.y.low) / 2
    layers: list[Layer]
    if comparison.dataset.observations.truth is None:
        residuals = [remember(curves.residuals, scored, card.colour) for _, card, scored in fitted]
        scale = error_scale("residual", (each.ends for each in residuals), cap)
        layers, title = [dots for each in residuals for dots in each.dots], "all fits"
    else:
        errors = [remember(curves.true_error, scored, card.colour) for _, card, scored in fitted]
        scale = error_scale("error", (each.ends for each in errors), cap)
        layers, title = [each.line for each in errors], "true − fit"
    return [
        PlotCell(plot, 0, 0),
        PlotCell(Plot(plot.x, scale, (_ZERO, *layers), title, inputs=1), 1, 0),
    ]


def _failures(comparison: Comparison) -> list[PlotCell]:
    results = enumerate(comparison.results, start=1)
    return [PlotCell(Notice("No fit"), 0, c, rows=2) for c, r in results if isinstance(r, Failure)]

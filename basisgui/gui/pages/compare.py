"""The Compare page: the target beside each card's fit."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from basisgui.core.domain import outside
from basisgui.core.selection.outcome import Failure
from basisgui.core.study import Study
from basisgui.core.workbench import Workbench
from basisgui.gui.pages import curves, fields
from basisgui.gui.pages.comparison import Comparison
from basisgui.gui.pages.scales import ends_of, error_scale, range_warning
from basisgui.gui.pages.scene import Caption, Scene
from basisgui.gui.plots.pictures import Cell, ColourBar, Dots, Key, Layer, Level, Notice, Plot

_ZERO = Level(0)
_SLOW_SAMPLES = 100_000


def compare(bench: Workbench, study: Study) -> Iterator[Scene]:
    is_new, dataset = not bench.has_sampled(study.source), bench.dataset(study)
    show = _surfaces if dataset.dimension == 2 else _curves
    if is_new and study.source.kind == "table" and dataset.fitted.count > _SLOW_SAMPLES:
        # The samples by themselves, while the orders are being chosen.
        early = show(Comparison(bench, study, dataset, [Failure("")] * len(study.cards)))
        waiting = tuple(Caption(card.basis.title, score="…") for card in study.cards)
        cells = tuple(cell for cell in early.sheet.cells if cell.column in (0, "margin"))
        yield replace(
            early, captions=waiting, sheet=replace(early.sheet, cells=cells), growing=True
        )
    yield show(Comparison.of(bench, study))


def _surfaces(comparison: Comparison) -> Scene:
    remember = comparison.bench.remember
    stage = remember(fields.stage, comparison.dataset)
    target = remember(fields.target_pictures, stage)
    pictures = {c: remember(fields.fit_pictures, stage, o) for c, _, o in comparison.fitted}
    maps = {column: each.map for column, each in pictures.items()}
    bars = [Cell(stage.bar, 1, "margin")]
    if comparison.study.view.errors:
        errors = {column: remember(fields.errors, o) for column, _, o in comparison.fitted}
        spread = stage.bar.scale.high - stage.bar.scale.low
        # One poor card must not wash out the maps of the good ones.
        ends = [each.ends for each in errors.values()]
        typical = float(np.median([high for _, high in ends] or 0))
        bar = ColourBar(error_scale("error", ends, min(spread, 2 * typical or spread)), True)
        maps = {
            column: replace(
                remember(fields.sample_map, stage, e.samples, bar), title="target − fit"
            )
            for column, e in errors.items()
        }
        bars = [Cell(stage.bar, 0, "margin"), Cell(bar, 1, "margin")]
    cells = [Cell(target.surface, 0, 0), Cell(target.map, 1, 0), *bars, *_failures(comparison)]
    for column, each in pictures.items():
        cells += [Cell(each.surface, 0, column), Cell(maps[column], 1, column)]
    warnings = {column: range_warning(each.ends, stage.box[2]) for column, each in pictures.items()}
    return comparison.scene(cells, (1, 1), warnings)


def _curves(comparison: Comparison) -> Scene:
    remember, view, at = comparison.bench.remember, comparison.study.view, comparison.point
    point = [np.array([x]) for x in at]
    with np.errstate(all="ignore"):
        read = {column: o.fit.at(point) for column, _, o in comparison.fitted if at}
    beyond = bool(read) and outside(comparison.dataset.domain, point)[0]
    readings = ends_of(np.concatenate(list(read.values()))) if beyond else None
    back = remember(curves.backdrop, comparison.dataset, at if beyond else (), readings)
    bands: dict[int, tuple[Layer, ...]] = {}
    lines: dict[int, tuple[Layer, ...]] = {}
    residuals, warnings = {}, {}
    for column, card, outcome in comparison.fitted:
        curve = remember(curves.fit_curve, outcome, card.colour, back.x if back.extends else None)
        bands[column] = remember(curves.bands, outcome, curve.line) if view.bands else ()
        marker = [Dots(point[0], read[column], card.colour, "halo", 8)] if at else []
        lines[column] = (curve.line, *marker)
        residuals[column] = remember(curves.residuals, outcome, card.colour)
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
        keys = tuple(Key(o.fit.basis.heading, card.colour) for _, card, o in comparison.fitted)
        cells = [
            Cell(upper(list(lines), back.keys + keys), 0, "all"),
            Cell(lower(list(lines)), 1, "all"),
        ]
        return comparison.scene(cells, (3.5, 1), warnings)
    cells = [*_target_cells(comparison, upper([], back.keys)), *_failures(comparison)]
    for column in lines:
        title = "95% confidence and prediction" if bands[column] else ""
        cells += [
            Cell(replace(upper([column]), title=title), 0, column),
            Cell(lower([column]), 1, column),
        ]
    return comparison.scene(cells, (2.4, 1), warnings)


def _target_cells(comparison: Comparison, plot: Plot) -> list[Cell]:
    """Under the target: how far each fit is from the true curve, or all the residuals."""
    remember, fitted = comparison.bench.remember, comparison.fitted
    cap = (plot.y.high - plot.y.low) / 2
    layers: list[Layer]
    if comparison.dataset.observations.truth is None:
        residuals = [
            remember(curves.residuals, outcome, card.colour) for _, card, outcome in fitted
        ]
        scale = error_scale("residual", (each.ends for each in residuals), cap)
        layers, title = [dots for each in residuals for dots in each.dots], "all fits"
    else:
        errors = [remember(curves.true_error, outcome, card.colour) for _, card, outcome in fitted]
        scale = error_scale("error", (each.ends for each in errors), cap)
        layers, title = [each.line for each in errors], "true − fit"
    return [Cell(plot, 0, 0), Cell(Plot(plot.x, scale, (_ZERO, *layers), title, inputs=1), 1, 0)]


def _failures(comparison: Comparison) -> list[Cell]:
    results = enumerate(comparison.results, start=1)
    return [Cell(Notice("No fit"), 0, c, rows=2) for c, r in results if isinstance(r, Failure)]

"""The Sample density page: every card fitted to ever fewer of the same samples."""

from collections.abc import Iterator
from dataclasses import replace

from basisgui.core.data.dataset import Dataset
from basisgui.core.progress import steps
from basisgui.core.selection.draws import Draws, repeat_draws
from basisgui.core.selection.scored_fit import Failure, ScoredFit
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Study
from basisgui.core.text import brief, counted
from basisgui.gui.pages import curves, maps
from basisgui.gui.pages.comparison import Comparison
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.pictures import AxisLabels, Line, Notice, Plot, PlotCell

_DRAWS_SHOWN = 30


def repeats_draws(study: Study) -> bool:
    """Whether the target is one whose noise can be drawn again."""
    source = study.fitting.source
    return source.kind == "formula" and source.dimension == 1 and source.noise > 0


def density(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    cells: list[PlotCell] = []
    rows = len(study.fitting.density.steps)
    for row, every in enumerate(steps(study.fitting.density.steps)):
        thinned = evaluator.evaluate(study.fitting.but(every=every))
        dataset = thinned.dataset
        axis_labels: AxisLabels = "title" if row == rows - 1 else "nothing"
        title = f"every {every}: {counted(dataset.fitted.count, 'sample')}"
        cells.append(
            PlotCell(
                replace(_target(evaluator, dataset), title=title, axis_labels=axis_labels), row, 0
            )
        )
        pairs = list(zip(thinned.cards, thinned.results, strict=True))
        for column, (card, result) in enumerate(steps(pairs), start=1):
            if isinstance(result, Failure):
                cells.append(PlotCell(Notice(result.message), row, column))
            else:
                cells.append(
                    PlotCell(
                        replace(_panel(evaluator, study, card, result), axis_labels=axis_labels),
                        row,
                        column,
                    )
                )
    if dataset.dimension == 2:
        cells.append(PlotCell(evaluator.remember(maps.background, dataset).bar, 0, "margin", rows))
    # The last row also holds the axis that all of them share.
    yield Comparison.of(evaluator, study).scene(cells, (*[1.0] * (rows - 1), 1 + 0.1 * rows))


def _target(evaluator: Evaluator, dataset: Dataset) -> Plot:
    if dataset.dimension == 2:
        return evaluator.remember(
            maps.target_pictures, evaluator.remember(maps.background, dataset)
        ).map
    back = evaluator.remember(curves.curve_background, dataset)
    return Plot(back.x, back.y, (*back.under, *back.samples), targets=back.targets, inputs=1)


def _panel(evaluator: Evaluator, study: Study, card: FitCard, scored: ScoredFit) -> Plot:
    fit, dataset, source = scored.fit, scored.dataset, study.fitting.source
    facts = [f"order {fit.order}"] if card.has_automatic_order else []
    if fit.rank < fit.terms and not fit.ridge:
        facts.append("not unique")
    remarks = [", ".join(facts)]
    if dataset.dimension == 2:
        plot = evaluator.remember(
            maps.fit_pictures, evaluator.remember(maps.background, dataset), scored
        ).map
    else:
        plot = _target(evaluator, dataset)
        lines: tuple[Line, ...] = (
            evaluator.remember(curves.fit_curve, scored, card.colour, plot.x, False).line,
        )
        if study.fitting.density.draws and source.kind == "formula" and repeats_draws(study):
            settings = source.noise, source.seed, study.fitting.density.draws, study.fitting.solver
            draws = evaluator.remember(repeat_draws, scored, *settings)
            lines = evaluator.remember(_draw_lines, draws, card.colour)
            remarks += [f"bias² {brief(draws.bias_squared)}", f"variance {brief(draws.variance)}"]
        plot = replace(plot, layers=(*plot.layers, *lines))
    title = f"train {brief(0 if fit.rmse < fit.rounding else fit.mse)}"
    if scored.held_out_mse is not None:
        title += f" · held-out {brief(scored.held_out_mse)}"
    return replace(plot, title=title, remark="\n".join(remarks).strip())


def _draw_lines(draws: Draws, ink: int) -> tuple[Line, ...]:
    """Some of the fits, faintly, under their mean."""
    faint = (Line(draws.x, y, ink, 1, opacity=0.22) for y in draws.curves[:_DRAWS_SHOWN])
    return (*faint, Line(draws.x, draws.curves.mean(axis=0), ink))

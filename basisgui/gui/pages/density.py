"""The Sample density page: every card fitted to ever fewer of the same samples."""

from collections.abc import Iterator
from dataclasses import replace

from basisgui.core.card import Card
from basisgui.core.progress import steps
from basisgui.core.sampling.dataset import Dataset
from basisgui.core.selection.draws import Draws, repeat_draws
from basisgui.core.selection.outcome import Failure, Outcome
from basisgui.core.study import Study
from basisgui.core.words import brief, counted
from basisgui.core.workbench import Workbench
from basisgui.gui.pages import curves, fields
from basisgui.gui.pages.comparison import Comparison
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.pictures import Cell, Footing, Line, Notice, Plot

_DRAWS_SHOWN = 30


def repeats_draws(study: Study) -> bool:
    """Whether the target is one whose noise can be drawn again."""
    source = study.source
    return source.kind == "formula" and source.dimension == 1 and source.noise > 0


def density(bench: Workbench, study: Study) -> Iterator[Scene]:
    cells: list[Cell] = []
    rows = len(study.density.steps)
    for row, every in enumerate(steps(study.density.steps)):
        dataset = bench.dataset(study, every)
        footing: Footing = "title" if row == rows - 1 else "nothing"
        title = f"every {every}: {counted(dataset.fitted.count, 'sample')}"
        cells.append(Cell(replace(_target(bench, dataset), title=title, footing=footing), row, 0))
        for column, card in enumerate(steps(study.cards), start=1):
            result = bench.result(study, card, every)
            if isinstance(result, Failure):
                cells.append(Cell(Notice(result.message), row, column))
            else:
                cells.append(
                    Cell(replace(_panel(bench, study, card, result), footing=footing), row, column)
                )
    if dataset.dimension == 2:
        cells.append(Cell(bench.remember(fields.stage, dataset).bar, 0, "margin", rows))
    # The last row also holds the axis that all of them share.
    yield Comparison.of(bench, study).scene(cells, (*[1.0] * (rows - 1), 1 + 0.1 * rows))


def _target(bench: Workbench, dataset: Dataset) -> Plot:
    if dataset.dimension == 2:
        return bench.remember(fields.target_pictures, bench.remember(fields.stage, dataset)).map
    back = bench.remember(curves.backdrop, dataset)
    return Plot(back.x, back.y, (*back.under, *back.samples), targets=back.targets, inputs=1)


def _panel(bench: Workbench, study: Study, card: Card, outcome: Outcome) -> Plot:
    fit, dataset, source = outcome.fit, outcome.dataset, study.source
    facts = [f"order {fit.order}"] if card.automatic else []
    if fit.rank < fit.terms and not fit.ridge:
        facts.append("not unique")
    remarks = [", ".join(facts)]
    if dataset.dimension == 2:
        plot = bench.remember(
            fields.fit_pictures, bench.remember(fields.stage, dataset), outcome
        ).map
    else:
        plot = _target(bench, dataset)
        lines: tuple[Line, ...] = (
            bench.remember(curves.fit_curve, outcome, card.colour, None).line,
        )
        if study.density.draws and source.kind == "formula" and repeats_draws(study):
            settings = source.noise, source.seed, study.density.draws, study.solver
            draws = bench.remember(repeat_draws, outcome, *settings)
            lines = bench.remember(_draw_lines, draws, card.colour)
            remarks += [f"bias² {brief(draws.bias_squared)}", f"variance {brief(draws.variance)}"]
        plot = replace(plot, layers=(*plot.layers, *lines))
    title = f"train {brief(0 if fit.rmse < fit.rounding else fit.mse)}"
    if outcome.held_out_mse is not None:
        title += f" · held-out {brief(outcome.held_out_mse)}"
    return replace(plot, title=title, remark="\n".join(remarks).strip())


def _draw_lines(draws: Draws, ink: int) -> tuple[Line, ...]:
    """Some of the fits, faintly, under their mean."""
    faint = (Line(draws.x, y, ink, 1, opacity=0.22) for y in draws.curves[:_DRAWS_SHOWN])
    return (*faint, Line(draws.x, draws.curves.mean(axis=0), ink))

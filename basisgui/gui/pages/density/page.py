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
# The last row holds the axis that all rows share, which takes this share of the page's height.
_AXIS_SHARE = 0.1


def repeats_draws(study: Study) -> bool:
    """Return whether the target is one whose noise can be drawn again."""
    source = study.fitting.source
    return source.kind == "formula" and source.dimension == 1 and source.noise > 0


def density(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """Yield one scene, with a row of plots for each step by which the samples are thinned."""
    cells: list[PlotCell] = []
    rows = len(study.fitting.density.steps)
    for row, every in enumerate(steps(study.fitting.density.steps)):
        thinned = evaluator.evaluate(study.fitting.but(every=every))
        dataset = thinned.dataset
        axis_labels: AxisLabels = "title" if row == rows - 1 else "nothing"
        title = f"every {every}: {counted(dataset.fitted.count, 'sample')}"
        target = replace(_target_plot(evaluator, dataset), title=title, axis_labels=axis_labels)
        cells.append(PlotCell(target, row=row, column=0))

        pairs = list(zip(thinned.cards, thinned.results, strict=True))
        for column, (card, result) in enumerate(steps(pairs), start=1):
            if isinstance(result, Failure):
                cells.append(PlotCell(Notice(result.message), row=row, column=column))
            else:
                plot = replace(_fit_plot(evaluator, study, card, result), axis_labels=axis_labels)
                cells.append(PlotCell(plot, row=row, column=column))

    if dataset.dimension == 2:
        background = evaluator.remember(maps.background, dataset)
        cells.append(PlotCell(background.bar, row=0, column="margin", rows=rows))
    heights = [1.0] * rows
    heights[-1] += _AXIS_SHARE * rows
    yield Comparison.of(evaluator, study).scene(cells, tuple(heights))


def _target_plot(evaluator: Evaluator, dataset: Dataset) -> Plot:
    if dataset.dimension == 2:
        map_background = evaluator.remember(maps.background, dataset)
        return evaluator.remember(maps.target_pictures, map_background).map
    background = evaluator.remember(curves.curve_background, dataset)
    return Plot(
        x=background.x,
        y=background.y,
        layers=(*background.under, *background.samples),
        targets=background.targets,
        inputs=1,
    )


def _fit_plot(evaluator: Evaluator, study: Study, card: FitCard, scored_fit: ScoredFit) -> Plot:
    fit = scored_fit.fit
    facts = []
    if card.has_automatic_order:
        facts.append(f"order {fit.order}")
    if fit.rank < fit.terms and not fit.ridge:
        facts.append("not unique")
    remarks = [", ".join(facts)]

    if fit.dataset.dimension == 2:
        background = evaluator.remember(maps.background, fit.dataset)
        plot = evaluator.remember(maps.fit_pictures, background, scored_fit).map
    else:
        plot = _target_plot(evaluator, fit.dataset)
        draws = _draws(evaluator, study, scored_fit)
        if draws is None:
            extends = False
            curve = evaluator.remember(curves.fit_curve, scored_fit, card.colour, plot.x, extends)
            lines: tuple[Line, ...] = (curve.line,)
        else:
            lines = evaluator.remember(_draw_lines, draws, card.colour)
            remarks.append(f"bias² {brief(draws.bias_squared)}")
            remarks.append(f"variance {brief(draws.variance)}")
        plot = replace(plot, layers=(*plot.layers, *lines))
    return replace(plot, title=_errors_text(scored_fit), remark="\n".join(remarks).strip())


def _errors_text(scored_fit: ScoredFit) -> str:
    fit = scored_fit.fit
    # An error that is only round-off is shown as 0.
    mse = 0 if fit.rmse < fit.rounding else fit.mse
    if scored_fit.held_out_mse is None:
        return f"train {brief(mse)}"
    return f"train {brief(mse)} · held-out {brief(scored_fit.held_out_mse)}"


def _draws(evaluator: Evaluator, study: Study, scored_fit: ScoredFit) -> Draws | None:
    """Return the refits to other draws of the noise, if they are asked for and can be made."""
    source = study.fitting.source
    count = study.fitting.density.draws
    if not (count and source.kind == "formula" and repeats_draws(study)):
        return None
    solver = study.fitting.solver
    return evaluator.remember(repeat_draws, scored_fit, source.noise, source.seed, count, solver)


def _draw_lines(draws: Draws, ink: int) -> tuple[Line, ...]:
    """Return faint lines for some of the fits, and a full one for the mean of all."""
    shown = draws.curves[:_DRAWS_SHOWN]
    faint = [Line(draws.x, y, ink=ink, width=1, opacity=0.22) for y in shown]
    return (*faint, Line(draws.x, draws.curves.mean(axis=0), ink=ink))

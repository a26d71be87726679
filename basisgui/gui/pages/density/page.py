"""The Sample density page: every card fitted to ever fewer of the same samples."""

from collections.abc import Iterator
from dataclasses import replace

from basisgui.core.fitting.bias_variance import Noise, decompose, redrawn
from basisgui.core.fitting.problem import Solver
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import Failure, ScoredFit
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Study
from basisgui.core.text import brief, counted
from basisgui.gui.pages.fits import curves, maps
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.pages.fits.samples import sample_keys
from basisgui.gui.pages.fits.small_plots import fit_plot, target_plot
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layers import AxisLabels, Line
from basisgui.gui.plots.layout import PlotCell
from basisgui.gui.plots.pictures import Legend, Notice, Plot

_DRAWS_SHOWN, _POINTS = 30, 200


def repeats_draws(study: Study) -> bool:
    """Return whether the target is one whose noise can be drawn again."""
    source = study.fitting.source
    return source.kind == "formula" and source.dimension == 1 and source.noise > 0


def density(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    cells: list[PlotCell] = []
    rows = len(study.fitting.density.steps)
    for row, every in enumerate(steps(study.fitting.density.steps)):
        thinned = evaluator.evaluate(study.fitting.but(every=every))
        dataset = thinned.dataset
        axis_labels: AxisLabels = "title" if row == rows - 1 else "nothing"
        share = "all" if every == 1 else f"1 in {every}:"
        title = f"{share} {counted(dataset.fitted.count, 'sample')}"
        if dataset.dimension == 2:
            target = replace(target_plot(evaluator, dataset), title=title, axis_labels=axis_labels)
            cells.append(PlotCell(target, row=row, column=0))
        pairs = list(zip(thinned.cards, thinned.results, strict=True))
        for column, (card, result) in enumerate(steps(pairs), start=1):
            picture: Plot | Notice
            if isinstance(result, Failure):
                picture = Notice(result.message)
            else:
                picture = replace(_panel(evaluator, study, card, result), axis_labels=axis_labels)
                # With no target to head the row, the first card does.
                if dataset.dimension != 2 and column == 1:
                    picture = replace(picture, remark=f"{title}\n{picture.remark}")
            cells.append(PlotCell(picture, row=row, column=column))
    if dataset.dimension == 2:
        bar = evaluator.remember(maps.background, dataset).bar
        cells.append(PlotCell(bar, row=0, column="margin", rows=rows))
    else:
        keys = tuple(sample_keys(dataset))
        if dataset.dimension == 1:
            keys = evaluator.remember(curves.curve_background, dataset).keys
        cells.append(PlotCell(Legend(keys), row=0, column="legend"))
    yield Comparison.of(evaluator, study).scene(cells, heights=(1.0,) * rows)


def _panel(evaluator: Evaluator, study: Study, card: FitCard, scored: ScoredFit) -> Plot:
    fit, fitting, source = scored.fit, study.fitting, study.fitting.source
    facts = [f"order {fit.order}"] if card.has_automatic_order else []
    if fit.rank < fit.terms and not fit.ridge:
        facts.append("too few samples" if fit.samples.count < fit.terms else "weights not unique")
    title = f"MSE {brief(0 if fit.rmse < fit.rounding else fit.mse)}"
    if scored.held_out_mse is not None:
        title += f" · held-out {brief(scored.held_out_mse)}"

    plot = fit_plot(evaluator, scored, card.colour)
    if fitting.density.draws and source.kind == "formula" and repeats_draws(study):
        noise = Noise(deviation=source.noise, seed=source.seed, draws=fitting.density.draws)
        parts = evaluator.remember(decompose, fit, noise, fitting.solver)
        lines = evaluator.remember(_draw_lines, fit, noise, fitting.solver, card.colour)
        mean = Line(parts.points[0], parts.mean, card.colour)
        plot = replace(plot, layers=(*plot.layers[:-1], *lines, mean))
        title = f"bias² {brief(parts.bias_squared)} · variance {brief(parts.variance)}"
    return replace(plot, title=title, remark=", ".join(facts))


def _draw_lines(fit: Fit, noise: Noise, solver: Solver, ink: int) -> list[Line]:
    """Return the fits to the first draws, as faint lines."""
    x = fit.domain[0].midpoints(_POINTS)
    first = noise._replace(draws=min(noise.draws, _DRAWS_SHOWN))
    return [Line(x, y, ink, width=1, opacity=0.22) for y in redrawn(fit, first, solver, [x])]

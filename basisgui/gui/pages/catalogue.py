"""The list of pages."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from basisgui.core.errors import InputError
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Page, Study
from basisgui.gui.pages.compare.page import compare, preview
from basisgui.gui.pages.compare.sketch import empty_plots
from basisgui.gui.pages.compare.switches import add_compare_switches
from basisgui.gui.pages.convergence.page import convergence, with_picked_stops
from basisgui.gui.pages.convergence.switches import add_convergence_switches
from basisgui.gui.pages.density.page import density
from basisgui.gui.pages.density.switches import add_density_switches
from basisgui.gui.pages.fits.comparison import with_picked_samples
from basisgui.gui.pages.learning.page import values, with_picked_points
from basisgui.gui.pages.learning.switches import add_learning_switches
from basisgui.gui.pages.reports import FitReport
from basisgui.gui.pages.scene import UNDEFINED, Caption, Scene
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Notice
from basisgui.gui.widgets.form import Switches


class PageKind(NamedTuple):
    title: str
    compose: Callable[[Evaluator, Study], Iterator[Scene]]
    add_switches: Callable[[Switches], None]
    # What the status bar calls the work of composing it.
    activity: str = "Fitting"
    hint: str = "Drag a plot to turn or move it, scroll to zoom, double-click to enlarge."
    # The name of the edit that picking points of its plots makes, and that edit.
    picking: str = "exclude or restore samples"
    pick: Callable[[Study, list[int]], Study] = with_picked_samples


PAGES: dict[Page, PageKind] = {
    "compare": PageKind(title="Compare", compose=compare, add_switches=add_compare_switches),
    "convergence": PageKind(
        title="Convergence",
        compose=convergence,
        add_switches=add_convergence_switches,
        hint="Click a point of a curve to go to that fit.",
        picking="go to a point of a curve",
        pick=with_picked_stops,
    ),
    "density": PageKind(title="Sample density", compose=density, add_switches=add_density_switches),
    "values": PageKind(
        title="Value functions",
        compose=values,
        add_switches=add_learning_switches,
        activity="Learning",
        hint="Double-click to enlarge a plot.",
        picking="edit the grid or a step size",
        pick=with_picked_points,
    ),
}


def scenes(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """Yield the visible page up to its finished scene, or one that says why there is none."""
    evaluator.next_round()
    try:
        if study.view.page == "compare":
            yield from preview(evaluator, study)
        compose = PAGES[study.view.page].compose
        if study.experiment is study.fitting and study.fitting.awaits_search:
            searched = study.but(fitting=evaluator.searched(study.fitting))
            for scene in compose(evaluator, searched):
                yield replace(scene, searched_for=study.fitting)
        else:
            yield from compose(evaluator, study)
    except InputError as error:
        yield _scene_without_fits(study, str(error))


def _scene_without_fits(study: Study, message: str) -> Scene:
    """Return a scene that says what is wrong; or plots to click in, if there are no samples yet."""
    plots = PlotLayout((PlotCell(Notice(message), row=0, column="all"),))
    target = Caption("Target", warnings=(message,))
    source = study.fitting.source
    is_compare = study.view.page == "compare"
    if is_compare and source.kind == "table" and source.frame and not len(source.table.lines):
        plots = empty_plots(study, source.frame)
        target = Caption("Target", terms="no samples yet")
        message = "There are no samples yet."

    cards = study.experiment.cards
    captions = [
        Caption(card.family.title, order=card.family.order, scores=(UNDEFINED,)) for card in cards
    ]
    return Scene(
        study=study,
        title="",
        target=target,
        captions=tuple(captions),
        plots=plots,
        report=FitReport(cards=cards, results=[Failure(message)] * len(cards), winner=None),
    )

"""The list of pages."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from basisgui.core.errors import InputError
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.study import Page, Study
from basisgui.gui.pages.compare.page import compare
from basisgui.gui.pages.comparison import with_picked_samples
from basisgui.gui.pages.convergence.page import convergence, with_picked_order
from basisgui.gui.pages.density.page import density
from basisgui.gui.pages.learning.page import values, with_picked_cells
from basisgui.gui.pages.reports import FitReport
from basisgui.gui.pages.scene import Caption, Scene
from basisgui.gui.plots.pictures import Notice, PlotCell, PlotLayout


class PageKind(NamedTuple):
    title: str
    compose: Callable[[Evaluator, Study], Iterator[Scene]]
    hint: str = "Drag a plot to turn or move it, scroll to zoom, double-click to enlarge."
    # The name of the edit that picking points of its plots makes, and that edit.
    picking: str = "exclude or restore samples"
    pick: Callable[[Study, list[int]], Study] = with_picked_samples


PAGES: dict[Page, PageKind] = {
    "compare": PageKind("Compare", compare),
    "convergence": PageKind(
        "Convergence",
        convergence,
        "Click a point to give its card that order.",
        "change order",
        with_picked_order,
    ),
    "density": PageKind("Sample density", density),
    "values": PageKind(
        "Value functions",
        values,
        "Click a cell of the true values to edit the grid; double-click to enlarge a plot.",
        "edit the grid",
        with_picked_cells,
    ),
}


def scenes(evaluator: Evaluator, study: Study) -> Iterator[Scene]:
    """The visible page, ending with its finished scene; or one that says why there is none."""
    evaluator.next_round()
    try:
        yield from PAGES[study.view.page].compose(evaluator, study)
    except InputError as error:
        yield Scene(
            study,
            "",
            Caption("Target", warnings=(str(error),), score="", score_title=""),
            tuple(Caption(card.basis.title, order=card.basis.order) for card in study.cards),
            PlotLayout((PlotCell(Notice(str(error)), 0, "all"),)),
            FitReport(study.cards, [Failure(str(error))] * len(study.cards), None),
        )

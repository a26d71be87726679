"""The list of pages."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from basisgui.core.errors import InputError
from basisgui.core.selection.outcome import Failure
from basisgui.core.study import Page, Study
from basisgui.core.workbench import Workbench
from basisgui.gui.pages.compare import compare
from basisgui.gui.pages.convergence import convergence
from basisgui.gui.pages.density import density
from basisgui.gui.pages.reports import FitReport
from basisgui.gui.pages.scene import Caption, Scene
from basisgui.gui.pages.values import values
from basisgui.gui.plots.pictures import Cell, Notice, Sheet


class PageKind(NamedTuple):
    title: str
    compose: Callable[[Workbench, Study], Iterator[Scene]]


PAGES: dict[Page, PageKind] = {
    "compare": PageKind("Compare", compare),
    "convergence": PageKind("Convergence", convergence),
    "density": PageKind("Sample density", density),
    "values": PageKind("Value functions", values),
}


def scenes(bench: Workbench, study: Study) -> Iterator[Scene]:
    """The visible page, ending with its finished scene; or one that says why there is none."""
    bench.next_round()
    try:
        yield from PAGES[study.view.page].compose(bench, study)
    except InputError as error:
        yield Scene(
            study,
            "",
            Caption("Target", warnings=(str(error),), score="", score_title=""),
            tuple(Caption(card.basis.title) for card in study.cards),
            Sheet((Cell(Notice(str(error)), 0, "all"),)),
            FitReport(study.cards, [Failure(str(error))] * len(study.cards)),
        )

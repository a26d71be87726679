"""Everything on screen for one study, so that a caption always matches its plot."""

from dataclasses import dataclass

from basisgui.core.data.dataset import Dataset
from basisgui.core.study.study import Study
from basisgui.gui.pages.reports import Report
from basisgui.gui.plots.pictures import PlotLayout


@dataclass(frozen=True)
class Caption:
    """What a card, or the target, says above its plots."""

    title: str
    details: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # Details that belong in the window, and not in a figure.
    remarks: tuple[str, ...] = ()
    # The fit's value at the chosen point.
    reading: str = ""
    # As fitted, which a rule or a default may have chosen.
    order: int | None = None
    ridge: float | None = None
    step_size: float | None = None
    terms: str = ""
    score_title: str = "MSE"
    score: str = "–"
    # The score that the best is chosen by, if that is another.
    selection_score_title: str = ""
    selection_score: str = ""
    # Why this card is the best; empty if it is not.
    best: str = ""

    @property
    def heading(self) -> str:
        order = "" if self.order is None else f", order {self.order}"
        return self.title + order + (f", ridge {self.ridge:.2g}" if self.ridge else "")


@dataclass(frozen=True)
class Scene:
    study: Study
    title: str
    target: Caption
    captions: tuple[Caption, ...]
    plots: PlotLayout
    report: Report
    dataset: Dataset | None = None
    # Of learning.
    episode: int = 0
    # Whether a fuller scene of the same study is still to come.
    growing: bool = False

    @property
    def subject(self) -> tuple[str, object]:
        return subject_of(self.study)

    def is_laid_out_for(self, study: Study) -> bool:
        own = self.study
        return (own.view.page, len(own.cards)) == (study.view.page, len(study.cards))


def subject_of(study: Study) -> tuple[str, object]:
    """What the plots are of; those of another subject are of no use even for a moment."""
    source = study.source
    return study.view.page, source.table if source.kind == "table" else source.formula

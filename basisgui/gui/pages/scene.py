"""Everything on screen for one study, so that a caption always matches its plot."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from basisgui.core.data.dataset import Dataset
from basisgui.core.data.slices import Slice
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.gui.pages.reports import Report
from basisgui.gui.plots.layout import PlotLayout
from basisgui.gui.store import table_of


class ShownScore(NamedTuple):
    title: str
    text: str
    meaning: str = ""
    # Whether the star goes by it.
    decides: bool = False


# In place of the score of a card that is still being fitted, and of one that has no fit.
PENDING, UNDEFINED = ShownScore(title="", text="…"), ShownScore(title="", text="–")


@dataclass(frozen=True)
class Caption:
    """What a card, or the target, says above its plots."""

    title: str
    # A few words for each option that is not at its default.
    options: tuple[str, ...] = ()
    details: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # Details that belong in the window, and not in a figure.
    remarks: tuple[str, ...] = ()
    # The fit's value at the chosen point.
    value: str = ""
    # As fitted, which a rule or a default may have chosen.
    order: int | None = None
    ridge: float | None = None
    step_size: float | None = None
    terms: str = ""
    # The leading score, and perhaps a second.
    scores: tuple[ShownScore, ...] = ()
    # Why this card is the best; empty if it is not.
    best: str = ""

    @property
    def heading(self) -> str:
        """The model's name in full."""
        parts = [self.title]
        if self.order is not None:
            parts = [f"{self.title} {self.order}"]
        if self.ridge:
            parts.append(f"ridge {self.ridge:.2g}")
        return ", ".join([*parts, *self.options])


@dataclass(frozen=True)
class Scene:
    study: Study
    title: str
    target: Caption
    captions: tuple[Caption, ...]
    plots: PlotLayout
    report: Report[Any]
    dataset: Dataset | None = None
    # How far learning has come; None where nothing is learned.
    episode: int | None = None
    # Of three or more inputs: the two that maps show, and where all are held.
    held: Slice | None = None
    # What the status bar says in place of the page's own hint.
    hint: str = ""
    # Whether a fuller scene of the same study is still to come.
    growing: bool = False
    # The experiment as it was asked for, where the search has since filled its cards.
    searched_for: Fitting | None = None
    # For each step of playing: the ids of the points to pick.
    frames: tuple[list[int], ...] = ()

    @property
    def subject(self) -> tuple[str, object]:
        return subject_of(self.study)

    @property
    def topic(self) -> str:
        """What the user's choice of a card is about. Editing samples keeps it."""
        return self.study.world if self.episode is not None else self.title

    def is_laid_out_for(self, study: Study) -> bool:
        """Return whether it is of the same page and experiment, with as many cards."""
        is_same_page = (self.study.view.page, self.study.task) == (study.view.page, study.task)
        return is_same_page and len(self.captions) == len(study.experiment.cards)


def subject_of(study: Study) -> tuple[str, object]:
    """Return what the plots are of. Those of another subject are of no use at all."""
    if study.experiment is not study.fitting:
        return study.view.page, study.world
    source = study.fitting.source
    return study.view.page, source.formula if source.kind == "formula" else table_of(study)

"""The parts of the Value functions page that depend on the kind of experiment."""

from typing import Any, NamedTuple

from basisgui.core.study.study import Study, ValueEstimate
from basisgui.gui.pages.learning.curves import Limits
from basisgui.gui.pages.reports import Report
from basisgui.gui.pages.scene import Caption
from basisgui.gui.plots.layout import PlotLayout

ESTIMATES: dict[ValueEstimate, str] = {
    "learned": "Learned",
    "fixed_point": "TD fixed point",
    "best": "Best fit",
}


class Parts(NamedTuple):
    target: Caption
    # The scores and details of each card that could start, by its position.
    captions: dict[int, Caption]
    # Why the starred card is the best.
    best: str
    # The pictures of the values. Its last row is left free for the curves.
    plots: PlotLayout
    # What the curves measure, and what they are compared with.
    score: str
    limits: Limits
    report: Report[Any]


def in_grid(study: Study) -> bool:
    return study.world == "grid"


def in_prediction(study: Study) -> bool:
    return study.world != "car"


def has_fixed_point(study: Study) -> bool:
    """Return whether the method in view is TD, for which the fixed point is known."""
    return in_prediction(study) and not study.prediction.learning.current.monte_carlo


def estimate_in_view(study: Study) -> ValueEstimate:
    if study.view.estimate == "fixed_point" and not has_fixed_point(study):
        return "learned"
    return study.view.estimate


def estimate_title(study: Study) -> str:
    """Return what the cards' plots show, in the words of their titles."""
    which = estimate_in_view(study)
    if which == "learned" and study.learning_experiment.learning.runs > 1:
        return "learned, first run"
    return {"learned": "learned", "fixed_point": "TD fixed point", "best": "best fit"}[which]

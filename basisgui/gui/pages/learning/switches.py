"""The switches of the Value functions page."""

from basisgui.gui.pages.learning.page import ESTIMATES
from basisgui.gui.widgets.controls import Segments, Toggle
from basisgui.gui.widgets.form import Switches


def add_learning_switches(switches: Switches) -> None:
    tip = "What was learned, where TD(0) would settle, or the best that the basis can do."
    switches.view_option(Segments(ESTIMATES), "estimate", tip)
    switches.view_option(Toggle("Error"), "errors", "The estimate less the true values.")
    switches.view_option(
        Toggle("Arrows"),
        "arrows",
        "The greedy action in each cell.",
        lambda study: study.prediction.learning.world == "grid",
    )

"""The switches of the Value functions page."""

from basisgui.gui.pages.learning.page import ESTIMATES
from basisgui.gui.widgets.controls import Segments, Toggle
from basisgui.gui.widgets.form import Switches


def add_learning_switches(switches: Switches) -> None:
    tip = "What was learned, where TD(0) would settle, or the best that the basis can do."
    switches.view_option(Segments(ESTIMATES), name="estimate", tip=tip)
    switches.view_option(
        Toggle("Error"), name="errors", tip="Show the estimate minus the true value."
    )
    switches.view_option(
        Toggle("Arrows"),
        name="arrows",
        tip="Show the greedy action in each cell.",
        applies=lambda study: study.prediction.learning.world == "grid",
    )

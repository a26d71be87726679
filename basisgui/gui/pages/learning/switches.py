"""The switches of the Value functions page."""

from basisgui.gui.pages.learning.parts import (
    ESTIMATES,
    estimate_in_view,
    has_fixed_point,
    in_grid,
    in_prediction,
)
from basisgui.gui.widgets.choices import Segments, Toggle
from basisgui.gui.widgets.form import Switches


def add_learning_switches(switches: Switches) -> None:
    estimates = Segments(ESTIMATES)
    tip = "What was learned, where TD would settle, or the best that the basis can do."
    switches.view_option(estimates, name="estimate", tip=tip)

    def offer_fixed_point(is_offered: bool) -> None:
        estimates.buttons["fixed_point"].setVisible(is_offered)
        estimates.present(estimate_in_view(switches.store.study))

    switches.bindings.show_when(has_fixed_point, offer_fixed_point)

    tip = "Show the true value minus the estimate."
    switches.view_option(Toggle("Error"), name="errors", tip=tip, applies=in_prediction)
    tip = "Show the greedy action in each cell."
    switches.view_option(Toggle("Arrows"), name="arrows", tip=tip, applies=in_grid)
    tip = "Show the percentage of all steps that is taken from each cell."
    switches.view_option(Toggle("Time spent"), name="time_spent", tip=tip, applies=in_grid)
    tip = "Plot how well each card does early on, against its step size."
    switches.view_option(Toggle("Step sizes"), name="step_sizes", tip=tip)

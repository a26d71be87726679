"""The switches of the Compare page."""

from basisgui.core.study.study import Study
from basisgui.gui.widgets.controls import Choice, Segments, Toggle
from basisgui.gui.widgets.form import Switches


def add_compare_switches(switches: Switches) -> None:
    tip = "Heatmaps of the fits, or of the target less each fit."
    switches.view_option(Segments({False: "Fit", True: "Error"}), "errors", tip, _shows_maps)
    tip = "95% bands: dark for the curve, light for a new sample."
    switches.view_option(Toggle("Bands"), "bands", tip, _shows_curves)
    switches.view_option(Toggle("Overlay"), "overlay", "All fits in one large plot.", _shows_curves)
    units = Choice({None: "Errors: auto", False: "Errors in units", True: "Errors in %"})
    units.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
    tip = "Auto shows errors in percent where the values span decades."
    switches.view_option(units, "percent", tip, _shows_errors)


def _shows_errors(study: Study) -> bool:
    return _shows_curves(study) or study.view.errors


def _shows_curves(study: Study) -> bool:
    return study.fitting.dimension == 1


def _shows_maps(study: Study) -> bool:
    return study.fitting.dimension == 2

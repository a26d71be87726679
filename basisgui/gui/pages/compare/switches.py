"""The switches of the Compare page."""

from basisgui.core.study.study import Study
from basisgui.gui.widgets.choices import Segments, Toggle
from basisgui.gui.widgets.form import Switches


def add_compare_switches(switches: Switches) -> None:
    tip = "Heatmaps of the fits, or of the target less each fit."
    switches.view_option(Segments({False: "Fit", True: "Error"}), "errors", tip, _shows_maps)
    tip = "95% bands: dark for the curve, light for a new sample."
    switches.view_option(Toggle("Bands"), "bands", tip, _shows_curves)
    switches.view_option(Toggle("Overlay"), "overlay", "All fits in one large plot.", _shows_curves)
    # Last, so that it stays in place as the others come and go.
    plots = Segments({"profiles": "Profiles", "maps": "Maps", "residuals": "Residuals by input"})
    tip = "The fits along each input, over two inputs, or their residuals against each input."
    switches.view_option(plots, "plots", tip, _has_many_inputs)


def _has_many_inputs(study: Study) -> bool:
    return study.fitting.dimension > 2


def _shows_curves(study: Study) -> bool:
    return study.fitting.dimension == 1


def _shows_maps(study: Study) -> bool:
    if _has_many_inputs(study):
        return study.view.plots == "maps"
    return study.fitting.dimension == 2

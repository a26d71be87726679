"""The switches of the Convergence page."""

from basisgui.core.study.study import Study
from basisgui.gui.pages.convergence.page import KINDS
from basisgui.gui.widgets.controls import Segments, Toggle
from basisgui.gui.widgets.form import Switches, always


def add_convergence_switches(switches: Switches) -> None:
    store = switches.store
    toggles = {name: Toggle(kind.title) for name, kind in KINDS.items()}

    def choose() -> None:
        store.look(curves=[name for name, toggle in toggles.items() if toggle.isChecked()])

    def follow() -> None:
        for name, toggle in toggles.items():
            toggle.present(name in store.study.view.curves)

    for name, toggle in toggles.items():
        toggle.edited.connect(choose)
        toggle.setAccessibleName(toggle.text())
        switches.add(toggle, _has_formula if name == "true" else always)
    store.changed.connect(follow)
    follow()
    against = Segments({"terms": "Terms", "order": "Order"})
    switches.view_option(against, "against", "Terms make the fair comparison.")


def _has_formula(study: Study) -> bool:
    return study.fitting.source.kind == "formula"

"""The switches of the Convergence page."""

from functools import partial

from PySide6.QtWidgets import QMenu

from basisgui.core.study.study import Against, Curve, Study
from basisgui.gui.pages.convergence.errors import KINDS
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button
from basisgui.gui.widgets.choices import Choice, Toggle
from basisgui.gui.widgets.form import Switches, sentence_case

_AXES: dict[Against, str] = {
    "terms": "Against terms",
    "order": "Against order",
    "ridge": "Against ridge",
    "samples": "Against samples",
}


def add_convergence_switches(switches: Switches) -> None:
    tip = "On log-log axes a power law is a straight line, and its slope is shown."
    switches.view_option(Toggle("Log-log"), "log_log", tip, _counts_terms)

    menu = QMenu(switches, toolTipsVisible=True)
    menu.aboutToShow.connect(partial(_fill, menu, switches.store))
    switches.add(button("Curves ▾", "Choose the errors to draw.", menu))

    against = Choice(_AXES)
    against.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
    switches.view_option(against, "against", "Between bases, terms make the fair comparison.")


def _fill(menu: QMenu, store: Store) -> None:
    menu.clear()
    for curve, kind in KINDS.items():
        if kind.applies(store.study):
            action = menu.addAction(sentence_case(kind.title), partial(_toggle, store, curve))
            action.setToolTip(kind.meaning)
            action.setCheckable(True)
            action.setChecked(curve in store.study.view.curves)


def _toggle(store: Store, curve: Curve) -> None:
    shown = set(store.study.view.curves) ^ {curve}
    store.look(curves=[each for each in KINDS if each in shown])


def _counts_terms(study: Study) -> bool:
    return study.view.against in ("terms", "order")

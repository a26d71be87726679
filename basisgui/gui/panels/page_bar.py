"""The tabs of the pages, and the switches of the page in view."""

import re

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QSizePolicy, QTabBar, QWidget

from basisgui.core.study.study import MAX_DRAWS, Curve, Density
from basisgui.gui.pages.catalogue import PAGES
from basisgui.gui.pages.convergence.page import KINDS
from basisgui.gui.pages.density.page import repeats_draws
from basisgui.gui.pages.learning.page import ESTIMATES
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import STRETCH, holding, label, row
from basisgui.gui.widgets.controls import Control, IntBox, Segments, TextBox, Toggle
from basisgui.gui.widgets.form import Applies, Bindings


def _on(page: str, dimension: int = 0) -> Applies:
    return lambda study: study.view.page == page and dimension in (0, study.dimension)


class PageBar(QFrame):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._store, self._bindings = store, Bindings(store, self)
        self.tabs = QTabBar(drawBase=False, expanding=False, usesScrollButtons=False)
        self.tabs.setAccessibleName("page")
        self.tabs.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for page in PAGES.values():
            self.tabs.addTab(page.title)
        self.tabs.currentChanged.connect(lambda index: store.look(page=list(PAGES)[index]))
        self._row = row(STRETCH, spacing=10)
        self._halves = row(self.tabs, self._row, spacing=2, margins=(8, 2, 10, 0))
        self.setLayout(self._halves)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._curves = {name: Toggle(kind.title) for name, kind in KINDS.items()}
        self._compare_switches()
        self._convergence_switches()
        self._density_switches()
        self._value_switches()
        store.changed.connect(self._refresh)
        self._bindings.refresh()
        self._refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._wrap()

    def _wrap(self) -> None:
        """In a narrow window the switches go under the tabs."""
        fits = self.tabs.sizeHint().width() + self._row.minimumSize().width() + 20 <= self.width()
        direction = QBoxLayout.Direction
        self._halves.setDirection(direction.LeftToRight if fits else direction.TopToBottom)

    def _compare_switches(self) -> None:
        tip = "Heatmaps of the fits, or of the target less each fit."
        self._switch(Segments({False: "Fit", True: "Error"}), "errors", tip, _on("compare", 2))
        tip = "95% bands: dark for the curve, light for a new sample."
        self._switch(Toggle("Bands"), "bands", tip, _on("compare", 1))
        self._switch(Toggle("Overlay"), "overlay", "All fits in one large plot.", _on("compare", 1))

    def _convergence_switches(self) -> None:
        shown = _on("convergence")
        for name, toggle in self._curves.items():
            toggle.edited.connect(self._choose_curves)
            toggle.setAccessibleName(toggle.text())
            self._place(
                toggle,
                shown if name != "true" else lambda s: shown(s) and s.source.kind == "formula",
            )
        against = Segments({"terms": "Terms", "order": "Order"})
        self._switch(against, "against", "Terms make the fair comparison.", shown)

    def _density_switches(self) -> None:
        shown = _on("density")
        steps = TextBox(_read_steps, lambda steps: ", ".join(map(str, steps)))
        steps.setMinimumWidth(130)
        self._bindings.bind(
            steps, ("density", "steps"), "steps", "A row for each: fit every k-th sample."
        )
        self._place(holding(row(label("Keep every", "muted"), steps)), shown)
        draws = IntBox(1, MAX_DRAWS, blank="off")
        draws.setSingleStep(20)
        tip = "Refit to this many draws of the noise, and split the error into bias² and variance."
        self._bindings.bind(draws, ("density", "draws"), "repeat draws", tip)
        self._place(
            holding(row(label("Repeat draws", "muted"), draws)),
            lambda s: shown(s) and repeats_draws(s),
        )

    def _value_switches(self) -> None:
        tip = "What was learned, where TD(0) would settle, or the best that the basis can do."
        self._switch(Segments(ESTIMATES), "estimate", tip, _on("values"))
        self._switch(Toggle("Error"), "errors", "The estimate less the true values.", _on("values"))
        self._switch(
            Toggle("Arrows"), "arrows", "The greedy action in each cell.", _on("values", 2)
        )

    def _switch(self, control: Control, field: str, tip: str, applies: Applies) -> None:
        self._place(self._bindings.bind(control, ("view", field), field, tip), applies)

    def _place(self, widget: QWidget, applies: Applies) -> None:
        self._row.addWidget(widget)
        self._bindings.show_when(applies, widget.setVisible)

    def _choose_curves(self) -> None:
        chosen: list[Curve] = [name for name, toggle in self._curves.items() if toggle.isChecked()]
        self._store.look(curves=chosen)

    def _refresh(self) -> None:
        view = self._store.study.view
        with QSignalBlocker(self.tabs):
            self.tabs.setCurrentIndex(list(PAGES).index(view.page))
        for name, toggle in self._curves.items():
            toggle.present(name in view.curves)
        self._wrap()


def _read_steps(text: str) -> tuple[int, ...]:
    parts = re.split(r"[\s,;]+", text.strip(" ,;"))
    return Density.checked(steps=parts).steps

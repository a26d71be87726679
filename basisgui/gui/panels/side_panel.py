"""The panel on the left: the settings of the page in view, and an example's note."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea

from basisgui.gui.panels.samples_form import SamplesForm
from basisgui.gui.panels.world_form import WorldForm
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import STRETCH, column, holding, label, set_text

_WIDTH = 236


class SidePanel(QScrollArea):
    def __init__(
        self, store: Store, find_best: Callable[[], None], send_to_compare: Callable[[], None]
    ) -> None:
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._store, self._send_to_compare = store, send_to_compare
        self._samples = SamplesForm(store, find_best)
        # Built when first needed, which spares start-up its many controls.
        self._world: WorldForm | None = None
        self._note = label(name="notice", wrap=True)
        self._column = column(
            self._samples, self._note, STRETCH, spacing=12, margins=(12, 2, 10, 8)
        )
        self.setWidget(holding(self._column))
        self.setFixedWidth(_WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study = self._store.study
        learning = study.view.page == "values"
        self._samples.setVisible(not learning)
        if learning and self._world is None:
            self._world = WorldForm(self._store, self._send_to_compare)
            self._column.insertWidget(0, self._world)
        if self._world is not None:
            self._world.setVisible(learning)
        set_text(self._note, study.learning.note if learning else study.note)

"""The panel on the left: the settings of the experiment in view, and an example's note."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from basisgui.core.study.fitting import Fitting
from basisgui.core.study.learning import LearningExperiment
from basisgui.gui.forms.samples import SamplesForm
from basisgui.gui.forms.world import WorldForm
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import STRETCH, column, holding, label, set_text
from basisgui.gui.widgets.form import Form

_WIDTH = 236


class SidePanel(QScrollArea):
    def __init__(
        self, store: Store, find_best: Callable[[], None], held: QWidget, drive: QWidget
    ) -> None:
        """`held` stands above the settings, and `drive` below them."""
        super().__init__(widgetResizable=True)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self._store = store
        self._builders: dict[type, Callable[[], Form]] = {
            Fitting: lambda: SamplesForm(store, find_best),
            LearningExperiment: lambda: WorldForm(store),
        }
        # Each is built when first needed, which spares start-up its many controls.
        self._forms: dict[type, Form] = {}
        self._note = label(name="notice", wrap=True)
        self._column = column(held, drive, self._note, STRETCH, spacing=12, margins=(12, 2, 10, 8))
        self.setWidget(holding(self._column))
        self.setFixedWidth(_WIDTH)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        experiment = self._store.study.experiment
        shown = next(kind for kind in self._builders if isinstance(experiment, kind))
        if shown not in self._forms:
            self._forms[shown] = self._builders[shown]()
            self._column.insertWidget(1, self._forms[shown])
        for kind, form in self._forms.items():
            form.setVisible(kind is shown)
        set_text(self._note, experiment.note)

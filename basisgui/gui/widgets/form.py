"""Bindings controls to places in the study."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFormLayout, QWidget

from basisgui.core.frozen import Path
from basisgui.core.study.study import Study
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import label, set_tip
from basisgui.gui.widgets.controls import Control, RangeBox, TextBox

Applies = Callable[[Study], bool]
AnyControl = TypeVar("AnyControl", bound=Control)


def always(study: Study) -> bool:
    return True


class _Binding(NamedTuple):
    control: Control
    path: Path
    applies: Applies


class Bindings(QObject):
    """Keeps controls showing the study, and sends their edits to the store."""

    def __init__(self, store: Store, parent: QObject) -> None:
        super().__init__(parent)
        self._store = store
        self._bindings: list[_Binding] = []
        self._rules: list[tuple[Callable[[bool], None], Applies]] = []
        store.changed.connect(self.refresh)

    def bind(
        self,
        control: AnyControl,
        path: Path,
        name: str,
        tip: str,
        applies: Applies = always,
        change: Callable[[Study, Any], Study] | None = None,
    ) -> AnyControl:
        """`change` is for an edit that is more than setting the value at `path`."""
        store = self._store

        def edit(value: Any) -> None:
            if not applies(store.study):
                return
            if path[0] == "view":
                store.look(**{str(path[1]): value})
            elif not store.edit(
                f"change {name}", lambda s: change(s, value) if change else s.setting(path, value)
            ):
                control.present(store.study.value_at(path))

        control.edited.connect(edit)
        if isinstance(control, TextBox | RangeBox):
            control.refused.connect(store.refused)
        control.setAccessibleName(name)
        set_tip(control, tip)
        self._bindings.append(_Binding(control, path, applies))
        return control

    def show_when(self, applies: Applies, show: Callable[[bool], None]) -> None:
        self._rules.append((show, applies))

    def refresh(self) -> None:
        study = self._store.study
        for control, path, applies in self._bindings:
            if applies(study):
                control.present(study.value_at(path))
        for show, applies in self._rules:
            show(applies(study))


class Form(QWidget):
    """Labelled rows, each shown only where it applies."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store, self.bindings = store, Bindings(store, self)
        self._rows = QFormLayout(self)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(5)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)

    def section(self, title: str, applies: Applies = always) -> None:
        self.add("", label(title.upper(), name="section"), applies)

    def add(self, title: str, widget: QWidget, applies: Applies = always) -> None:
        """Without a title, the widget takes the whole row."""
        index = self._rows.rowCount()
        if title:
            caption = label(title)
            caption.setToolTip(widget.toolTip())
            self._rows.addRow(caption, widget)
        else:
            self._rows.addRow(widget)

        def show(wanted: bool) -> None:
            if self._rows.isRowVisible(index) != wanted:
                self._rows.setRowVisible(index, wanted)

        self.bindings.show_when(applies, show)

    def field(
        self,
        title: str,
        control: Control,
        path: Path,
        tip: str,
        applies: Applies = always,
        change: Callable[[Study, Any], Study] | None = None,
    ) -> None:
        self.add(
            title, self.bindings.bind(control, path, title.lower(), tip, applies, change), applies
        )

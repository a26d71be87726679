"""Binds controls to places in the study."""

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Qt
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QToolButton, QWidget

from basisgui.core.fields import Declaration, declaration
from basisgui.core.frozen import Frozen, Path
from basisgui.core.study.study import Study
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import RangeBox, TextBox
from basisgui.gui.widgets.builders import button, column, holding, label, row, set_tip
from basisgui.gui.widgets.controls import Control, control_for

# Whether a control has any meaning in a study.
Applies = Callable[[Study], bool]
# For an edit that is more than setting one value.
Change = Callable[[Study, Any], Study]

_FOLDED = "More settings ▸"
_UNFOLDED = "More settings ▾"


def always(study: Study) -> bool:
    return True


def sentence_case(title: str) -> str:
    """Return the title with a capital, unless it starts with a Greek symbol."""
    if not title[:1].isascii():
        return title
    return title[0].upper() + title[1:]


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
        control: Control,
        path: Path,
        *,
        name: str,
        tip: str,
        applies: Applies = always,
        change: Change | None = None,
    ) -> Control:
        """Return the control, which now shows and edits the value at `path`."""
        store = self._store

        def changed(study: Study, value: Any) -> Study:
            if change is None:
                return study.setting(path, value)
            return change(study, value)

        def edit(value: Any) -> None:
            if not applies(store.study):
                return
            if path[0] == "view":
                # A change of view is not a step of the undo history.
                store.look(**{str(path[1]): value})
            elif not store.edit(f"change {name}", lambda study: changed(study, value)):
                # The edit was refused, so show the study's own value again.
                control.present(store.study.value_at(path))

        control.edited.connect(edit)
        if isinstance(control, TextBox | RangeBox):
            control.refused.connect(store.refused)
        control.setAccessibleName(name)
        set_tip(control, tip)
        self._bindings.append(_Binding(control=control, path=path, applies=applies))
        return control

    def bind_field(
        self,
        owner: type[Frozen],
        path: Path,
        applies: Applies = always,
        *,
        change: Change | None = None,
        control: Control | None = None,
    ) -> tuple[Declaration, Control]:
        """Return the declaration of the field of `owner` that ends `path`, and a bound control."""
        field = declaration(owner, str(path[-1]))
        control = self.bind(
            control or control_for(field),
            path,
            name=field.title,
            tip=field.description,
            applies=applies,
            change=change,
        )
        return field, control

    def show_when(self, applies: Applies, show: Callable[[bool], None]) -> None:
        """After each change of the study, tell `show` whether `applies` holds."""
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
        self.store = store
        self.bindings = Bindings(store, self)
        self._rows = QFormLayout()
        self._column = column(self._rows, spacing=5)
        self._fold: QToolButton | None = None
        # For each folded field: whether it applies, and is not at its default.
        self._folded_in_use: list[Applies] = []
        self.setLayout(self._column)
        self._rows.setContentsMargins(0, 0, 0, 0)
        self._rows.setSpacing(5)
        self._rows.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._rows.setLabelAlignment(Qt.AlignmentFlag.AlignLeft)

    def section(self, title: str, applies: Applies = always) -> None:
        self.add("", label(title.upper(), name="section"), applies)

    def fold(self, applies: Applies = always) -> None:
        """Add a button that shows and hides all later rows. A setting in use is never hidden."""
        fold = button(_FOLDED, tip="Show or hide the settings that are seldom needed.")
        fold.setObjectName("fold")
        fold.setCheckable(True)
        fold.toggled.connect(lambda is_open: fold.setText(_UNFOLDED if is_open else _FOLDED))
        fold.clicked.connect(self.bindings.refresh)
        self.add("", fold, applies)
        self._fold = fold

        def hold_open(is_in_use: bool) -> None:
            fold.setEnabled(not is_in_use)
            if is_in_use:
                fold.setChecked(True)

        self.bindings.show_when(
            lambda study: any(in_use(study) for in_use in self._folded_in_use), hold_open
        )

    def add(self, title: str, widget: QWidget, applies: Applies = always) -> None:
        """Add a row. Without a title, the widget takes the whole of it."""
        fold = self._fold
        if title:
            caption = label(title)
            caption.setToolTip(widget.toolTip())
            self._rows.addRow(caption, widget)
        else:
            self._rows.addRow(widget)

        def show(wanted: bool) -> None:
            if fold is not None and not fold.isChecked():
                wanted = False
            if self._rows.isRowVisible(widget) != wanted:
                self._rows.setRowVisible(widget, wanted)

        self.bindings.show_when(applies, show)

    def add_below(self, widget: QWidget, applies: Applies) -> None:
        """Add a widget under all the rows. Among hidden rows, Qt would clip text that wraps."""
        self._column.addWidget(widget)
        self.bindings.show_when(applies, widget.setVisible)

    @property
    def rows(self) -> QFormLayout:
        return self._rows

    def field(self, owner: type[Frozen], path: Path, applies: Applies = always) -> Control:
        """Add a row for a field of `owner`, with the title, tip and limits that it declares."""
        field, control = self.bindings.bind_field(owner, path, applies)
        self.add(sentence_case(field.title), control, applies)
        if self._fold is not None:
            self._folded_in_use.append(
                lambda study: applies(study) and study.value_at(path) != field.default
            )
        return control


class Switches(QWidget):
    """A page's few controls, in a row beside the tabs."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self.store = store
        self.bindings = Bindings(store, self)
        self._row = QHBoxLayout(self)
        self._row.setContentsMargins(0, 0, 0, 0)
        self._row.setSpacing(10)

    def add(self, widget: QWidget, applies: Applies = always) -> None:
        self._row.addWidget(widget)
        self.bindings.show_when(applies, widget.setVisible)

    def view_option(self, control: Control, name: str, tip: str, applies: Applies = always) -> None:
        """Add a control for a field of the view."""
        spoken = name.replace("_", " ")
        self.add(self.bindings.bind(control, ("view", name), name=spoken, tip=tip), applies)

    def field(
        self, owner: type[Frozen], path: Path, control: Control, applies: Applies = always
    ) -> None:
        """Add a control for a field of `owner`, under the title that it declares."""
        field, _ = self.bindings.bind_field(owner, path, control=control)
        self.add(holding(row(label(sentence_case(field.title), tone="muted"), control)), applies)

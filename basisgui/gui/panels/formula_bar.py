"""The formula box, with how its text was read or where it is wrong."""

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.errors import InputError
from basisgui.core.formula.spelling import FormulaError
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.core.study.typed import is_model, with_typed_card
from basisgui.gui.store import Store, table_of
from basisgui.gui.widgets.boxes import is_for_history, pastes_table
from basisgui.gui.widgets.builders import ElidedLabel, label, set_tone

# Shows on light and on dark.
_FAULT_COLOUR = "#e5484d"
# The wavy line under a fault is at least this many pixels long.
_LEAST_UNDERLINE = 8
# A formula of more characters is shown from its start, and not with the cursor at its end.
_LONG_FORMULA = 60


class FormulaBox(QLineEdit):
    """A line edit that underlines the fault in its formula."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("formula")
        self.setAccessibleName("formula")
        self.setAcceptDrops(False)
        self.fault: FormulaError | None = None

    def event(self, event: QEvent) -> bool:
        """Pass Undo, Redo and the pasting of a table on to the window."""
        if is_for_history(event, self) or pastes_table(event):
            event.ignore()
            return False
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault is None or not self.text():
            return
        left = self._x_of(self.fault.position)
        right = max(self._x_of(self.fault.position + self.fault.length), left + _LEAST_UNDERLINE)
        xs = range(max(left, 0), min(right, self.width()) + 1, 2)
        wave = [QPointF(x, self.height() - 6 + 2 * (i % 2)) for i, x in enumerate(xs)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(_FAULT_COLOUR), 1.3))
            painter.drawPolyline(wave)

    def _x_of(self, position: int) -> int:
        """Return the pixel at which a character starts, however the text is scrolled."""
        width = self.fontMetrics().horizontalAdvance
        origin = self.cursorRect().center().x() - width(self.text()[: self.cursorPosition()])
        return origin + width(self.text()[:position])


class FormulaBar(QWidget):
    """The formula box and the line under it. Each keystroke edits the study."""

    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.reading = ElidedLabel(tone="muted", name="reading")
        self.box = FormulaBox()
        # The target that the box was last set from; other edits leave a typo in progress alone.
        self._shown: object = None
        self._last_formula = FormulaSource(formula="x")
        # The study as it was when this typing began, if it had no formula. Deleting brings it back.
        self._before: Study | None = None
        # Whether the text stands for a card, and not for the target.
        self._is_card = False
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(2)
        layout.addWidget(label("f =", tone="muted"), 0, 0, Qt.AlignmentFlag.AlignRight)
        layout.addWidget(self.box, 0, 1)
        layout.addWidget(self.reading, 1, 1)
        # Learning has no formula. The bar keeps its room there, so that nothing jumps.
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.box.textChanged.connect(self._typed)
        self.box.editingFinished.connect(self._finish)
        store.changed.connect(self._refresh)
        self._refresh()

    def select(self) -> None:
        """Take the focus, with the text selected."""
        self.box.setFocus()
        self.box.selectAll()

    def _typed(self, text: str) -> None:
        if not self._store.continues(self):
            self._before = None if self._text() else self._store.study
        self._is_card = False
        if not text.strip() and self._before is not None and self._store.undo_gesture(self):
            self._describe()
            return
        try:
            source = self._last_formula.retyped(text)
        except InputError as error:
            if self._before is not None and _is_for_card(text, self._before):
                self._add_card(text, self._before)
            elif text.strip() or self._text():
                self._complain(error)
            else:
                self._describe()
            return

        def change(study: Study) -> Study:
            study = self._before or study
            if source != study.fitting.source:
                study = study.with_source(source)
            return study.showing_fits()

        self._store.edit("type a formula", change, gesture=self)
        self._describe()

    def _add_card(self, text: str, before: Study) -> None:
        """If the text's first characters were read as a target, the table returns."""
        self._is_card = True
        try:
            study = before.with_experiment(with_typed_card(before.fitting, text))
        except InputError as error:
            if table_of(self._store.study) is None:
                self._store.undo_gesture(self)
            self._complain(error)
            return
        self._store.edit("type a formula", lambda _: study, gesture=self)
        self._say("Fitted to the table, on a new card.")

    def _finish(self) -> None:
        """The card has the text now, so the box is free for another."""
        if self._is_card and self.box.isModified():
            # It has a fault, and mending that is part of the same edit.
            return
        self._store.end_gesture()
        if self._is_card:
            self.box.clear()

    def _complain(self, error: InputError) -> None:
        self._say(str(error), error if isinstance(error, FormulaError) else None, is_error=True)

    def _refresh(self) -> None:
        source = self._store.study.fitting.source
        if source.kind == "formula":
            self._last_formula = source
        shown = self._text(), self._shows_fits, table_of(self._store.study)
        if shown != self._shown:
            self._shown = shown
            # Until it has a parent, showing it would open a window.
            if self.parent() or not self._shows_fits:
                self.setVisible(self._shows_fits)
            if self._is_card and self._before is not None and shown[2] is table_of(self._before):
                return
            self._is_card = False
            if self.box.text() != (text := self._text()):
                with QSignalBlocker(self.box):
                    self.box.setText(text)
                    self.box.setCursorPosition(len(text) if len(text) < _LONG_FORMULA else 0)
            self._describe()

    @property
    def _shows_fits(self) -> bool:
        return isinstance(self._store.study.experiment, Fitting)

    def _text(self) -> str:
        source = self._store.study.fitting.source
        if source.kind == "formula" and self._shows_fits:
            return source.formula
        return ""

    def _describe(self) -> None:
        source = self._store.study.fitting.source
        if source.kind == "formula":
            self.box.setPlaceholderText("A function of x, y and z, or of x1, x2, …")
            self._say(f"read as {source.reading}")
        elif source.kind == "table":
            self.box.setPlaceholderText("Type a model to fit to the table, such as a*x/(b+x)")
            # Samples that are placed by hand are counted on the target's card.
            summary = "" if source.frame else source.table.summary
            self._say(": ".join(filter(None, [source.name, summary])))

    def _say(self, text: str, fault: FormulaError | None = None, is_error: bool = False) -> None:
        self.reading.say(text)
        set_tone(self.reading, "error" if is_error else "muted")
        self.box.fault = fault
        self.box.setModified(is_error)
        self.box.update()


def _is_for_card(text: str, study: Study) -> bool:
    """Whether a text is a model or a list of terms for the table in view."""
    if not isinstance(study.experiment, Fitting) or table_of(study) is None:
        return False
    return ";" in text or is_model(text, study.fitting)

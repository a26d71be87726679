"""The formula box, with how its text was read or where it is wrong."""

from PySide6.QtCore import QEvent, QPointF, QSignalBlocker, Qt
from PySide6.QtGui import (
    QColor,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QPainter,
    QPaintEvent,
    QPen,
)
from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget

from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.errors import InputError
from basisgui.core.formula.spelling import FormulaError
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.gui.store import Store, table_of
from basisgui.gui.widgets.builders import ElidedLabel, label, set_tone
from basisgui.gui.widgets.controls import is_for_history

# Shows on light and on dark.
_FAULT_COLOUR = "#e5484d"


class FormulaBox(QLineEdit):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("formula")
        self.setAccessibleName("formula")
        self.setAcceptDrops(False)
        self.fault: FormulaError | None = None

    def event(self, event: QEvent) -> bool:
        """Leaves Undo to the window, whose history holds the formula too, and hands it tables."""
        pasting = isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Paste)
        if is_for_history(event, self) or (pasting and _holds_table()):
            event.ignore()
            return False
        return super().event(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.fault is None or not self.text():
            return
        width, text = self.fontMetrics().horizontalAdvance, self.text()
        origin = self.cursorRect().center().x() - width(text[: self.cursorPosition()])
        left = origin + width(text[: self.fault.position])
        right = max(origin + width(text[: self.fault.position + self.fault.length]), left + 8)
        wave = range(max(left, 0), min(right, self.width()) + 1, 2)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(QColor(_FAULT_COLOUR), 1.3))
            painter.drawPolyline(
                [QPointF(x, self.height() - 6 + 2 * (i % 2)) for i, x in enumerate(wave)]
            )


class FormulaBar(QWidget):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self.reading = ElidedLabel("muted", "reading")
        self.box = FormulaBox()
        # The target that the box was last set from; other edits leave a typo in progress alone.
        self._shown: object = None
        self._last_formula = FormulaSource(formula="x")
        # Whether this typing took the place of a table, which deleting it then brings back.
        self._displaced = False
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setVerticalSpacing(2)
        layout.addWidget(label("f =", "muted"), 0, 0, Qt.AlignmentFlag.AlignRight)
        layout.addWidget(self.box, 0, 1)
        layout.addWidget(self.reading, 1, 1)
        self.box.textChanged.connect(self._typed)
        self.box.editingFinished.connect(store.end_gesture)
        store.changed.connect(self._refresh)
        self._refresh()

    def _typed(self, text: str) -> None:
        if not text.strip() and self._displaced and self._store.undo_gesture(self):
            return
        try:
            source = self._last_formula.retyped(text)
        except InputError as error:
            if text.strip() or self._text():
                self._say(str(error), error if isinstance(error, FormulaError) else None, True)
            else:
                self._describe()
            return

        def change(study: Study) -> Study:
            is_new = source != study.fitting.source
            return (study.with_source(source) if is_new else study).showing_fits()

        if not self._store.continues(self):
            self._displaced = not self._text()
        self._store.edit("type a formula", change, gesture=self)
        self._describe()

    def _refresh(self) -> None:
        source = self._store.study.fitting.source
        if source.kind == "formula":
            self._last_formula = source
        shown = self._text(), self._shows_fits, table_of(self._store.study)
        if shown != self._shown:
            self._shown = shown
            if self.box.text() != (text := self._text()):
                with QSignalBlocker(self.box):
                    self.box.setText(text)
                    self.box.setCursorPosition(len(text) if len(text) < 60 else 0)
            self._describe()

    @property
    def _shows_fits(self) -> bool:
        return isinstance(self._store.study.experiment, Fitting)

    def _text(self) -> str:
        source = self._store.study.fitting.source
        return source.formula if source.kind == "formula" and self._shows_fits else ""

    def _describe(self) -> None:
        source = self._store.study.fitting.source
        if not self._shows_fits:
            self.box.setPlaceholderText("State values (type a formula to fit that instead)")
            self._say("v(s) ≈ φ(s)ᵀw, with each card's basis as the features φ")
        elif source.kind == "formula":
            self.box.setPlaceholderText("A function of x, or of x and y")
            self._say(f"read as {source.reading}")
        elif source.kind == "table":
            self.box.setPlaceholderText(f"{source.name} (type a formula to fit that instead)")
            self._say(source.table.summary or "The table is kept in the study.")

    def _say(self, text: str, fault: FormulaError | None = None, is_error: bool = False) -> None:
        self.reading.say(text)
        set_tone(self.reading, "error" if is_error else "muted")
        self.box.fault = fault
        self.box.setModified(is_error)
        self.box.update()


def _holds_table() -> bool:
    clipboard = QGuiApplication.clipboard()
    return "\n" in clipboard.text().strip() or clipboard.mimeData().hasUrls()

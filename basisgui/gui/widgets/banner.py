"""A message or a question that floats over the plots; it blocks nothing and moves nothing."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from basisgui.gui.widgets.builders import button, label, row, set_tone, without_mnemonic

# Pixels between the banner and the sides of the widget that it floats over.
_INSET = 8
_MAX_CHARACTERS = 600


class Banner(QFrame):
    """A line of text, a button for each answer, and a button that dismisses it."""

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = label(name="message", wrap=True)
        self.answers: list[QToolButton] = []
        dismiss = button("✕", tip="Dismiss", action=self.hide)
        self._row = row(self.message, dismiss, margins=(10, 4, 4, 4))
        self._row.setStretchFactor(self.message, 1)
        self.setLayout(self._row)
        self.hide()

    def float_over(self, widget: QWidget) -> None:
        """Stay along the bottom of a widget, whatever size it takes."""
        self.setParent(widget)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place()
        return False

    def _place(self) -> None:
        parent = self.parentWidget()
        if parent and not self.isHidden():
            width = parent.width() - 2 * _INSET
            height = self.heightForWidth(width)
            self.setGeometry(_INSET, parent.height() - height - _INSET // 2, width, height)
            self.raise_()

    def complain(self, text: str) -> None:
        """Show an error."""
        self.ask(text, answers={})
        set_tone(self.message, "error")

    def ask(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        """Show a question, with a button for each answer that calls its function."""
        for answer in self.answers:
            answer.hide()
            answer.deleteLater()
        self.answers = []
        for title, action in answers.items():
            answer = button(without_mnemonic(title), tip="", action=action, framed=True)
            self.answers.append(answer)
            self._row.insertWidget(len(self.answers), answer)
        self.message.setText(text[:_MAX_CHARACTERS])
        set_tone(self.message, "")
        self.show()
        self._place()

"""A message or a question that floats over the plots; it blocks nothing and moves nothing."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QFrame, QToolButton, QWidget

from basisgui.gui.widgets.builders import button, label, row, set_tone

_INSET = 8


class Banner(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("banner")
        self.message = label(name="message", wrap=True)
        self.answers: list[QToolButton] = []
        self._row = row(self.message, button("✕", "Dismiss", self.hide), margins=(10, 4, 4, 4))
        self._row.setStretch(0, 1)
        self.setLayout(self._row)
        self.hide()

    def float_over(self, widget: QWidget) -> None:
        self.setParent(widget)
        widget.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest):
            self._place()
        return False

    def _place(self) -> None:
        if (over := self.parentWidget()) and not self.isHidden():
            width = over.width() - 2 * _INSET
            self.setGeometry(_INSET, _INSET // 2, width, self.heightForWidth(width))
            self.raise_()

    def complain(self, text: str) -> None:
        self.ask(text, {})
        set_tone(self.message, "error")

    def ask(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        for old in self.answers:
            old.hide()
            old.deleteLater()
        self.answers = [
            button(t.replace("&", "&&"), "", act, framed=True) for t, act in answers.items()
        ]
        for position, answer in enumerate(self.answers, start=1):
            self._row.insertWidget(position, answer)
        self.message.setText(text[:600])
        set_tone(self.message, "")
        self.show()
        self._place()

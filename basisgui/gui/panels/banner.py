"""A line above the page for a message or a question; it never blocks the work."""

from collections.abc import Callable, Mapping

from PySide6.QtWidgets import QFrame, QToolButton

from basisgui.gui.panels.widgets import button, label, row, set_tone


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

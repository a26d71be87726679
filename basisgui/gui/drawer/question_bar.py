"""Asks how a file is to be read, with the likeliest answer selected so that Enter accepts it."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QButtonGroup, QFrame, QGridLayout, QRadioButton, QWidget

from basisgui.core.tables.description import Question
from basisgui.gui.session.opening import Opener
from basisgui.gui.widgets.builders import button, column, label, row, set_text, without_mnemonic

# So many answers stand side by side, if each has at most so many characters.
_ANSWERS_ACROSS = 3
_SHORT_ANSWER = 36
# In pixels. A longer answer loses its middle, so that it does not widen the window.
_WIDEST_ANSWER = 700


class QuestionBar(QFrame):
    def __init__(self, opener: Opener, tab: QWidget) -> None:
        """Esc works wherever the focus is in the `tab`."""
        super().__init__()
        self.setObjectName("banner")
        self._opener = opener
        self._question: Question | None = None
        self._message = label(name="message", wrap=True)
        self._refusal = label(tone="error", name="message", wrap=True)
        self._answers: dict[str, QRadioButton] = {}
        self._group = QButtonGroup(self)
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(18)
        self._grid.setColumnStretch(_ANSWERS_ACROSS, 1)
        self._accept = button(
            "Open", tip="Read the table as it is shown (Enter).", action=opener.accept, framed=True
        )
        cancel = button(
            "Cancel", tip="Go back to the earlier work (Esc).", action=opener.cancel, framed=True
        )
        texts = column(self._message, self._grid, self._refusal)
        line = row(texts, self._accept, cancel, margins=(12, 8, 10, 8))
        line.setStretch(0, 1)
        self.setLayout(line)
        self._cancelling = QShortcut(QKeySequence(Qt.Key.Key_Escape), tab, opener.cancel)
        self.hide()

    def refresh(self) -> None:
        waiting = self._opener.waiting
        self.setVisible(waiting is not None)
        self._cancelling.setEnabled(waiting is not None)
        self.refuse("")
        if waiting is None:
            return
        is_new = waiting.questions[0] is not self._question
        if is_new:
            self._offer(waiting.questions[0])
        self._accept.setText("Next" if len(waiting.questions) > 1 else "Open")
        # Only a group that is not exclusive can have no answer selected.
        self._group.setExclusive(False)
        for title, answer in self._answers.items():
            answer.setChecked(title == waiting.answer)
        self._group.setExclusive(True)
        if is_new:
            self.focus_answer()

    def focus_answer(self) -> None:
        if answer := self._group.checkedButton():
            answer.setFocus()

    def refuse(self, message: str) -> None:
        set_text(self._refusal, message)

    def _offer(self, question: Question) -> None:
        self._question = question
        self._message.setText(question.message)
        for old in self._answers.values():
            self._group.removeButton(old)
            old.hide()
            old.deleteLater()
        self._answers = {}
        across = _ANSWERS_ACROSS
        if max(map(len, question.answers)) > _SHORT_ANSWER:
            across = 1
        for place, title in enumerate(question.answers):
            text = self.fontMetrics().elidedText(
                title, Qt.TextElideMode.ElideMiddle, _WIDEST_ANSWER
            )
            answer = QRadioButton(without_mnemonic(text))
            self._answers[title] = answer
            answer.clicked.connect(partial(self._select, title))
            self._group.addButton(answer)
            self._grid.addWidget(answer, *divmod(place, across))
            answer.show()

    def _select(self, title: str, _checked: bool = False) -> None:
        self._opener.select(title)

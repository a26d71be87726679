"""What every card shows of its caption: size, scores, details and warnings."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QWidget

from basisgui.gui.pages.scene import Caption, ShownScore
from basisgui.gui.widgets.builders import STRETCH, column, label, row, set_text, set_tip, set_tone

_NO_SCORE = ShownScore(title="", text="")
_SPACING = 3
_MARGINS = (7, 6, 7, 5)
# From this width on, in widths of a digit, a card's controls and scores stand side by side.
_WIDE = 58
# They spread no further than this.
_WIDEST = 90
_GROUP_GAP = 16
_ACROSS = QBoxLayout.Direction.LeftToRight
_DOWN = QBoxLayout.Direction.TopToBottom


class CardFrame(QFrame):
    # It was clicked, beside its controls.
    pressed = Signal()
    _detail_separator = "\n"

    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("card")
        self.terms = label(name="terms")
        self.option_words = label(name="option words", wrap=True)
        self.details = label(tone="muted", name="details", small=True, wrap=True)
        self.value = label(name="value", wrap=True)
        self.warnings = label(tone="warning", name="warnings", small=True, wrap=True)
        # The labels that come and go as an order is changed.
        self.passing: list[QLabel] = [self.warnings]
        self._column = column(spacing=_SPACING, margins=_MARGINS)
        self._groups = column(spacing=_SPACING)
        self.setLayout(self._column)

    def lay_out(self, groups: Sequence[QLayout], *parts: QWidget | QLayout) -> None:
        """Puts these above the texts of the caption. In a wide card, `groups` stand abreast."""
        for group in groups:
            self._groups.addLayout(group, 1)
        texts = (self.option_words, self.details, self.value, self.warnings)
        for part in (self._groups, *parts, *texts):
            if isinstance(part, QLayout):
                self._column.addLayout(part)
            else:
                self._column.addWidget(part)
        self._column.addStretch(1)

    @property
    def line_height(self) -> int:
        """What a warning of one line adds to the height."""
        return self.warnings.fontMetrics().height() + _SPACING

    def heights_for(self, width: int) -> tuple[int, int]:
        """Returns the height that it needs at a width: without its passing labels, and in full."""
        heights = [
            group.sizeHint().height()
            for group in self._groups.children()
            if isinstance(group, QLayout)
        ]
        groups = sum(heights) + _SPACING * (len(heights) - 1)
        if self._is_wide(width):
            groups = max(heights)
        full = max(self.heightForWidth(width), self.minimumSizeHint().height())
        full += groups - self._groups.sizeHint().height()

        inner = width - _MARGINS[0] - _MARGINS[2] - 2 * self.frameWidth()
        shown = [each for each in self.passing if each.text()]
        return full - sum(each.heightForWidth(inner) + _SPACING for each in shown), full

    def place(self, rect: QRect) -> None:
        direction = _ACROSS if self._is_wide(rect.width()) else _DOWN
        if direction != self._groups.direction():
            self._groups.setDirection(direction)
            self._groups.setSpacing(_GROUP_GAP if direction == _ACROSS else _SPACING)
        spare = max(rect.width() - _WIDEST * self.fontMetrics().horizontalAdvance("0"), 0)
        if spare != self._groups.contentsMargins().right():
            self._groups.setContentsMargins(0, 0, spare, 0)
        self.setGeometry(rect)

    def show_caption(self, caption: Caption) -> None:
        self.terms.setText(caption.terms)
        set_text(self.option_words, " · ".join(caption.options))
        lines = [
            self._detail_separator.join(caption.details),
            " ".join(filter(None, caption.remarks)),
        ]
        set_text(self.details, "\n".join(filter(None, lines)))
        set_text(self.value, caption.value)
        set_text(self.warnings, " ".join(caption.warnings))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.pressed.emit()

    def _is_wide(self, width: int) -> bool:
        return width >= _WIDE * self.fontMetrics().horizontalAdvance("0")


class TargetCard(CardFrame):
    _detail_separator = " · "

    def __init__(self, player: QWidget) -> None:
        super().__init__()
        self.title = label("Target", name="heading")
        self.title.setMinimumHeight(24)
        self.lay_out([column(self.title)], self.terms, player)

    def set_in_line(self, in_line: bool) -> None:
        """Makes it a line of text with no frame, or a card again."""
        if in_line == (self._column.direction() == _ACROSS):
            return
        self._column.setDirection(_ACROSS if in_line else _DOWN)
        self._groups.setContentsMargins(0, 0, 0, 0)
        self._column.setSpacing(8 if in_line else _SPACING)
        self._column.setContentsMargins(*((8, 0, 0, 0) if in_line else _MARGINS))
        # In a line, only the warnings wrap, and they take all the room that is left.
        self.details.setWordWrap(not in_line)
        self._column.setStretchFactor(self.warnings, 100 * in_line)
        set_tone(self, "muted" if in_line else "")

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        self.title.setText(caption.title)


class ScoreCard(CardFrame):
    """A card with a leading score and a second one, and a star if it is the best."""

    def __init__(self) -> None:
        super().__init__()
        self.caption = Caption("")
        self.best = label(tone="accent", name="best")
        self._titles = (label(tone="muted", small=True), label(tone="muted", small=True))
        self._texts = (label(name="score"), label(name="second score"))
        self._first_line = row(self.terms, STRETCH, self._titles[0], self._texts[0], spacing=3)
        self.second_line = row(STRETCH, self._titles[1], self._texts[1], spacing=3)
        self.scores = column(self._first_line, self.second_line, spacing=1)

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        self.caption = caption
        first, second, *_ = (*caption.scores, _NO_SCORE, _NO_SCORE)
        for title, text, score in zip(self._titles, self._texts, (first, second), strict=True):
            title.setText(score.title)
            text.setText(score.text)
            set_tip(title, score.meaning)
            set_tip(text, score.meaning)
        # The star stands by the score that earned it.
        line = self.second_line if second.decides else self._first_line
        if line.indexOf(self.best) < 0:
            line.insertWidget(line.count() - 2, self.best)
        self.best.setText("★" if caption.best else "")
        self.best.setAccessibleDescription(caption.best)
        set_tip(self.best, caption.best)
        self._fit_titles()

    def place(self, rect: QRect) -> None:
        is_resized = rect.width() != self.width()
        super().place(rect)
        if is_resized:
            self._fit_titles()

    def _fit_titles(self) -> None:
        """In a narrow card the scores' titles are shortened, and never their numbers."""
        room = self.width() - _MARGINS[0] - _MARGINS[2] - 2 * self.frameWidth()
        lines = (self._first_line, self.second_line)
        for line, title, score in zip(lines, self._titles, self.caption.scores, strict=False):
            # A nested layout keeps the size that it had with the last texts.
            line.invalidate()
            left = room - (line.sizeHint().width() - title.sizeHint().width())
            title.setText(
                title.fontMetrics().elidedText(score.title, Qt.TextElideMode.ElideRight, left)
            )

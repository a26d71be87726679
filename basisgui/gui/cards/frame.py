"""What every card shows of its caption: its size, details and warnings."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QBoxLayout, QFrame, QLabel, QLayout, QWidget

from basisgui.gui.pages.scene import Caption
from basisgui.gui.widgets.builders import column, label, set_text

SPACING = 3
MARGINS = (7, 6, 7, 5)
# From this width on, in widths of a digit, a card's controls and scores stand side by side.
_WIDE = 58
# They spread no further than this.
_WIDEST = 90
_GROUP_GAP = 16
ACROSS = QBoxLayout.Direction.LeftToRight
DOWN = QBoxLayout.Direction.TopToBottom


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
        self._column = column(spacing=SPACING, margins=MARGINS)
        self._groups = column(spacing=SPACING)
        self.setLayout(self._column)

    def lay_out(self, groups: Sequence[QLayout], *parts: QWidget | QLayout) -> None:
        """Put these above the texts of the caption. In a wide card, `groups` stand abreast."""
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
        return self.warnings.fontMetrics().height() + SPACING

    def heights_for(self, width: int) -> tuple[int, int]:
        """Return the height that it needs at a width: without its passing labels, and in full."""
        heights = [
            group.sizeHint().height()
            for group in self._groups.children()
            if isinstance(group, QLayout)
        ]
        groups = sum(heights) + SPACING * (len(heights) - 1)
        if self._is_wide(width):
            groups = max(heights)
        full = max(self.heightForWidth(width), self.minimumSizeHint().height())
        full += groups - self._groups.sizeHint().height()

        inner = self._inner_width(width)
        shown = [each for each in self.passing if each.text()]
        passing = sum(each.heightForWidth(inner) + SPACING for each in shown)
        return full - passing, full

    def place(self, rect: QRect) -> None:
        direction, gap = DOWN, SPACING
        if self._is_wide(rect.width()):
            direction, gap = ACROSS, _GROUP_GAP
        if direction != self._groups.direction():
            self._groups.setDirection(direction)
            self._groups.setSpacing(gap)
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

    def _inner_width(self, width: int) -> int:
        left, _, right, _ = MARGINS
        return width - left - right - 2 * self.frameWidth()

    def _is_wide(self, width: int) -> bool:
        return width >= _WIDE * self.fontMetrics().horizontalAdvance("0")

"""The target's card, which is only a line of text where the target has no plots of its own."""

from PySide6.QtWidgets import QWidget

from basisgui.gui.cards.frame import ACROSS, DOWN, MARGINS, SPACING, CardFrame
from basisgui.gui.pages.scene import Caption
from basisgui.gui.widgets.builders import column, label, set_tone

# In pixels: before a line of text, and between its parts.
_LINE_GAP = 8


class TargetCard(CardFrame):
    _detail_separator = " · "

    def __init__(self, player: QWidget) -> None:
        super().__init__()
        self.title = label("Target", name="heading")
        self.title.setMinimumHeight(24)
        self.lay_out([column(self.title)], self.terms, player)

    def set_in_line(self, in_line: bool) -> None:
        """Make it a line of text with no frame, or a card again."""
        if in_line == (self._column.direction() == ACROSS):
            return
        self._groups.setContentsMargins(0, 0, 0, 0)
        # In a line, only the warnings wrap, and they take all the room that is left.
        self.details.setWordWrap(not in_line)
        if in_line:
            self._column.setDirection(ACROSS)
            self._column.setSpacing(_LINE_GAP)
            self._column.setContentsMargins(_LINE_GAP, 0, 0, 0)
            self._column.setStretchFactor(self.warnings, 100)
            set_tone(self, "muted")
        else:
            self._column.setDirection(DOWN)
            self._column.setSpacing(SPACING)
            self._column.setContentsMargins(*MARGINS)
            self._column.setStretchFactor(self.warnings, 0)
            set_tone(self, "")

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        self.title.setText(caption.title)

"""The page's plots with the cards among them: each card and its plots are one block."""

from collections.abc import Sequence
from functools import cache

from PySide6.QtCore import QEvent, QRectF, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from basisgui.gui.cards.strip import CardStrip
from basisgui.gui.pages.selection import CardSelection
from basisgui.gui.plots.arranging.arrangement import arrange
from basisgui.gui.plots.arranging.plan import Headers
from basisgui.gui.plots.flat.legend import width_of_keys
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Legend
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button

# Above each card, and to its left.
_GAP = 8
# The narrowest block, in widths of a digit.
_NARROWEST = 26
# The margin on the right leaves room for a scroll bar, so that nothing moves when that appears.
_EDGE = 12
# The width of the buttons where they stand in that margin.
_BUTTON_WIDTH = 44


class BlockGrid(PlotGrid):
    def __init__(
        self, store: Store, selection: CardSelection, view_state: ViewState, player: QWidget
    ) -> None:
        super().__init__(view_state)
        self._room = QSize()
        self._shows_plots = True
        # The tallest card at rest, by the block's width. It is kept while the captions are blank
        # or the mouse is held, since lines then come and go.
        self._resting_heights: dict[float, float] = {}
        # The height of each card when the blocks were last placed, at the width that it got.
        self._placed_heights: list[int] = []
        self.strip = CardStrip(store, selection, view_state, player, self)
        self.strip.count_changed.connect(self.arrange)
        self.back = button("Back", "Show all plots (Esc).", self._show_all, framed=True)
        self.back.setParent(self)

    def present(self, plots: PlotLayout, headings: Sequence[str] = ()) -> None:
        self._shows_plots = True
        super().present(plots, headings)

    def reset_views(self) -> None:
        """Take back every zoom and turn, and show all plots."""
        self.view_state.reset()
        self._show_all()

    def hide_plots(self) -> None:
        """Leave the cards where they are, until there are new plots."""
        self._shows_plots = False
        self.arrange()

    def set_room(self, size: QSize) -> None:
        """Take the size that is in view. The grid is taller if its plots need that."""
        self._room = size
        self.arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Only the room matters."""

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest and self._is_outdated():
            self.arrange()
        return super().event(event)

    def place(self, plots: PlotLayout) -> list[tuple[PlotCell, QRectF]]:
        """Place the cards too."""
        if self._room.isEmpty():
            return []
        strip = self.strip
        columns = plots.blocks(cards=len(strip.cards), alone=self.enlarged)
        if max(columns) > len(strip.cards):
            return []
        is_enlarged = self.enlarged is not None
        strip.add.setVisible(not is_enlarged)
        self.back.setVisible(is_enlarged)
        corner_button = self.back if is_enlarged else strip.add

        room = QRectF(0, 0, self._room.width(), self._room.height())
        legend = []
        strip.set_target_in_line(0 not in columns)
        if 0 not in columns:
            legend = self._place_target_line(plots.legend, corner_button)
            room.setTop(strip.target.geometry().bottom() + 4 - _GAP)

        arrangement = arrange(plots, room, self._headers(columns), self.view_state.look.magnified)
        for column, frame in enumerate(strip.frames):
            if rect := arrangement.headers.get(column):
                frame.place(rect.adjusted(_GAP, _GAP, 0, 0).toRect())
            frame.setVisible(column == 0 or column in columns)
        if 0 in columns:
            left = round(room.right()) - _EDGE - _BUTTON_WIDTH
            corner_button.setGeometry(left, _GAP, _BUTTON_WIDTH, strip.target.height())
        self._placed_heights = self._heights()
        self.setMinimumHeight(int(room.top() + arrangement.size.height()))
        return [*arrangement.cells, *legend] if self._shows_plots else []

    def _headers(self, columns: tuple[int, ...]) -> Headers:
        frames = self.strip.frames
        if not self.strip.is_changing:
            self._resting_heights.clear()

        @cache
        def heights(column: int, width: float) -> tuple[int, int]:
            return frames[column].heights_for(int(width) - _GAP)

        def resting_height(width: float) -> float:
            if width not in self._resting_heights:
                self._resting_heights[width] = max(heights(each, width)[0] for each in columns)
            return _GAP + self._resting_heights[width]

        digit = max(self.strip.target.fontMetrics().horizontalAdvance("0"), 7)
        return Headers(
            columns=columns,
            resting_height=resting_height,
            full_height=lambda column, width: _GAP + heights(column, width)[1],
            spare_height=frames[0].line_height,
            least_width=_NARROWEST * digit,
            least_margin=_EDGE + (_GAP + _BUTTON_WIDTH) * (0 in columns),
        )

    def _place_target_line(
        self, legend: PlotCell | None, corner_button: QWidget
    ) -> list[tuple[PlotCell, QRectF]]:
        """Put the target, the legend and the button in one line. Return the legend's place."""
        size = corner_button.sizeHint()
        right = self._room.width() - _EDGE - size.width()
        corner_button.setGeometry(right, 2, size.width(), size.height())
        placed = []
        if legend is not None and isinstance(legend.picture, Legend):
            width = round(self.view_state.look.magnified * width_of_keys(legend.picture.keys))
            # In a narrow window, the target's words come first.
            if width < 0.6 * right:
                right -= width + _GAP
                placed.append((legend, QRectF(right, 2, width, size.height())))
        target = self.strip.target
        _, height = target.heights_for(right - _GAP)
        target.setGeometry(_GAP, 2, right - _GAP, max(height, size.height()))
        return placed

    def _heights(self) -> list[int]:
        return [frame.heights_for(frame.width())[1] for frame in self.strip.frames]

    def _is_outdated(self) -> bool:
        """Whether a card's height has changed since it was placed, or even while it was."""
        heights = self._heights()
        cards = zip(self.strip.frames, heights, strict=True)
        is_squeezed = any(card.isVisible() and card.height() < needed for card, needed in cards)
        return is_squeezed or heights != self._placed_heights

    def _show_all(self) -> None:
        self.toggle_enlarged(None)

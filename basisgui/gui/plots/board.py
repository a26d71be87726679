"""Shows a sheet of pictures as tiles, in columns that line up with the cards above."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from basisgui.gui.plots.drawing import MARGIN, cell_rect
from basisgui.gui.plots.pictures import Cell, Plot, Sheet, Surface
from basisgui.gui.plots.tile import Tile
from basisgui.gui.plots.viewing import Viewing

Place = tuple[int, int | str]
_BANNER, _LOWEST_ROW = 24, 105


class Board(QFrame):
    picked = Signal(object)
    # A cell's place, and where on the screen its menu was asked for.
    menu_wanted = Signal(object, QPoint)

    def __init__(self, viewing: Viewing, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.setObjectName("sheet")
        self.viewing = viewing
        self.sheet = Sheet(())
        # The row and column of the one cell that fills the board.
        self.enlarged: Place | None = None
        self.tiles: dict[Place, Tile] = {}
        self._column_width: int | None = None
        self._scroll = 0
        # Hides the columns that scroll under the margin.
        self._margin = QFrame(self)
        self._margin.setObjectName("sheet")
        self._headings: Sequence[str] = ()
        self._banner = QLabel(self, textFormat=Qt.TextFormat.PlainText)
        self._banner.setObjectName("sheet")
        self._banner.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def present(self, sheet: Sheet, headings: Sequence[str] = ()) -> None:
        """`headings` name the columns, for an enlarged plot and for screen readers."""
        self.sheet, self._headings = sheet, headings
        if self.enlarged and not self.cell_at(self.enlarged):
            self.toggle_enlarged(None)
        self._arrange()

    def set_faded(self, faded: bool) -> None:
        for tile in self.tiles.values():
            tile.setEnabled(not faded)

    def align(self, column_width: int, scroll: int) -> None:
        self._column_width, self._scroll = column_width, scroll
        self._arrange()

    def cell_at(self, place: Place) -> Cell | None:
        return next((cell for cell in self.sheet.cells if (cell.row, cell.column) == place), None)

    def toggle_enlarged(self, place: Place | None) -> None:
        cell = place and self.cell_at(place)
        is_plot = cell is not None and isinstance(cell.picture, Plot | Surface)
        self.enlarged = place if is_plot and place != self.enlarged else None
        self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.enlarged:
            self.toggle_enlarged(None)
        else:
            super().keyPressEvent(event)

    def _arrange(self) -> None:
        rect, rects = QRectF(self.rect()), {}
        self._banner.setVisible(self.enlarged is not None)
        if self.enlarged:
            self._banner.setGeometry(0, 0, self.width(), _BANNER)
            self._banner.setText(f"{self._heading(self.enlarged)}  (double-click to go back)")
            rect.setTop(_BANNER)
        sheet = self.sheet.only(self.enlarged) if self.enlarged else self.sheet
        if self.enlarged or self._column_width is None:
            columns = {cell.column for cell in sheet.cells} - {"all", "margin"}
            room = rect.width() - MARGIN * any(cell.column == "margin" for cell in sheet.cells)
            width, scroll = room // max(len(columns), 1), 0
        else:
            width, scroll = self._column_width, self._scroll
        heights = sheet.heights
        if rect.height() < _LOWEST_ROW * len(heights) and len(heights) > 1:
            # Short of room, surfaces give way to heatmaps, which can still be read.
            surfaces = {cell.row for cell in sheet.cells if isinstance(cell.picture, Surface)}
            heights = tuple(0 if row in surfaces else h for row, h in enumerate(heights))
        for cell in sheet.cells:
            is_margin = cell.column == "margin"
            place = self.enlarged if self.enlarged and not is_margin else (cell.row, cell.column)
            rects[place] = cell, cell_rect(cell, heights, rect, width, scroll).toRect()
        rects = {place: entry for place, entry in rects.items() if entry[1].height()}
        for place, tile in self.tiles.items():
            if place not in rects:
                tile.hide()
                tile.forget()
        self._margin.setGeometry(self.width() - MARGIN, 0, MARGIN, self.height())
        self._margin.setVisible(self._column_width is not None and not self.enlarged)
        for place, (cell, geometry) in rects.items():
            tile = self.tiles.get(place) or self._new_tile(place)
            tile.setGeometry(geometry)
            tile.present(cell.picture)
            tile.setAccessibleName(f"{type(cell.picture).__name__} {self._heading(place)}")
            tile.show()

    def _new_tile(self, place: Place) -> Tile:
        tile = self.tiles[place] = Tile(self.viewing, self)
        if isinstance(place[1], int) and place[1] > 0:
            tile.lower()
        tile.picked.connect(self.picked)
        tile.enlarge.connect(partial(self.toggle_enlarged, place))
        tile.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tile.customContextMenuRequested.connect(partial(self._ask_for_menu, place))
        return tile

    def _ask_for_menu(self, place: Place, point: QPoint) -> None:
        if (cell := self.cell_at(place)) and isinstance(cell.picture, Plot | Surface):
            self.menu_wanted.emit(place, self.tiles[place].mapToGlobal(point))

    def _heading(self, place: Place) -> str:
        column = place[1]
        return self._headings[column] if isinstance(column, int) and self._headings else ""

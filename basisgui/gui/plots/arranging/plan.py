"""One way of wrapping a page's blocks: how large its pictures come out, and where they stand."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSizeF

from basisgui.gui.plots.arranging.panels import PanelsShape, spread
from basisgui.gui.plots.arranging.shapes import Shape, shape_of
from basisgui.gui.plots.layout import Place, PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Bars, Notice, Picture, Plot

# The width of the margin on the right where it holds colour bars, and beside a shared picture.
MARGIN = 64
_NARROW_MARGIN = 12
# A row with less than this part of the largest share, such as that of residuals, is minor.
_MINOR_SHARE = 0.6
_LEAST_MINOR_HEIGHT = 45
# A plot across the page beside minor ones only is the main one, and needs so many times the size.
_MAIN_WEIGHT = 2.5
# How far a header may reach into a picture that has no words along its top.
_FREE_TOP = 16


@dataclass(frozen=True)
class Headers:
    """What stands above the blocks."""

    columns: tuple[int, ...]
    # The height of the tallest at a width, without the lines that come and go.
    resting_height: Callable[[float], float] = lambda width: 0
    # The height of one column's at a width, with those lines, and the room that is kept for them.
    full_height: Callable[[int, float], float] = lambda column, width: 0
    spare_height: float = 0
    least_width: float = 0
    least_margin: float = 0


class Arrangement(NamedTuple):
    headers: dict[int, QRectF]
    cells: list[tuple[PlotCell, QRectF]]
    # The width may be less than that of the room, and the height less or more.
    size: QSizeF


def rows_of(plots: PlotLayout, shared: bool) -> dict[int, Picture]:
    """Return a typical picture of each row of the blocks, or of each that spans all columns."""
    rows: dict[int, Picture] = {}
    for cell in sorted(plots.cells, key=lambda cell: (cell.row, isinstance(cell.picture, Notice))):
        if cell.column == "all" if shared else isinstance(cell.column, int):
            rows.setdefault(cell.row, cell.picture)
    return rows


def is_minor(plots: PlotLayout, row: int) -> bool:
    return plots.heights[row] < _MINOR_SHARE * max(plots.heights[each.row] for each in plots.cells)


class _Line(NamedTuple):
    """Pictures that stand side by side: in every block, or once across the page."""

    rows: list[int]
    shapes: list[Shape | PanelsShape]
    width: float
    # How many times it stands on the page, one above the other.
    repeats: int
    share: float
    is_minor: bool
    # How many times larger than others its pictures should be.
    weight: float = 1

    @property
    def margin(self) -> float:
        return max(shape.margin_height for shape in self.shapes)

    @property
    def tallest(self) -> float:
        """The most that its data should be high. A minor line stays lower than a major one."""
        height = min(shape.tallest(self.width) for shape in self.shapes)
        return height * _MINOR_SHARE if self.is_minor else height


@dataclass(frozen=True)
class Plan:
    plots: PlotLayout
    area: QRectF
    headers: Headers
    # How many blocks stand in a row, and the layout's rows in each line of a block.
    across: int = 1
    lines: Sequence[list[int]] = ()
    # Whether minor rows that span all columns are shown.
    has_minor_rows: bool = True
    keeps_shapes: bool = True
    magnified: float = 1

    @cached_property
    def down(self) -> int:
        return math.ceil(len(self.headers.columns) / self.across)

    @cached_property
    def block_width(self) -> int:
        has_bars = any(cell.column == "margin" for cell in self.plots.cells)
        margin = self.magnified * MARGIN if has_bars else self.headers.least_margin
        return max(int((self.area.width() - margin) / self.across), 1)

    @cached_property
    def size(self) -> float:
        """The size of the smallest picture that matters."""
        sizes = [math.inf]
        for line, height in zip(self._lines, self._data_heights, strict=True):
            if not line.is_minor:
                sizes += [shape.size(line.width, height) / line.weight for shape in line.shapes]
            elif height < min(_LEAST_MINOR_HEIGHT * self.magnified, line.tallest):
                sizes.append(height)
        return min(sizes) / self.magnified

    @property
    def could_grow(self) -> bool:
        """Whether more height would make any picture larger."""
        pairs = zip(self._lines, self._data_heights, strict=True)
        return any(height < line.tallest for line, height in pairs)

    @property
    def row_height(self) -> float:
        """The height of one row of blocks, with its headers."""
        pairs = list(zip(self._lines, self._data_heights, strict=True))[: len(self.lines)]
        return self._header_height + sum(line.margin + height for line, height in pairs)

    def arrangement(self) -> Arrangement:
        pairs = zip(self._lines, self._data_heights, strict=True)
        heights = [int(line.margin + max(height, 0)) for line, height in pairs]
        headers: dict[int, QRectF] = {}
        slots: dict[Place, QRectF] = {}
        top = self.area.top()
        for start in range(0, len(self.headers.columns), self.across):
            columns = self.headers.columns[start : start + self.across]
            top = self._place_blocks(columns, top, heights, headers, slots)
        for line, height in list(zip(self._lines, heights, strict=True))[len(self.lines) :]:
            slots[line.rows[0], "all"] = QRectF(self.area.left(), top, line.width, height)
            top += height

        cells = []
        for cell in self.plots.cells:
            if not (rect := _covering(slots, cell, cell.column)).isEmpty():
                labelled = cell._replace(picture=self._labelled(cell.picture, cell.row))
                cells += spread(labelled, rect, self.magnified)
        size = QSizeF(self.across * self.block_width, top - self.area.top())
        return Arrangement(headers=headers, cells=[*cells, *self._bars(slots)], size=size)

    @cached_property
    def _shared_rows(self) -> list[int]:
        rows = rows_of(self.plots, shared=True)
        return [row for row in rows if self.has_minor_rows or not is_minor(self.plots, row)]

    @cached_property
    def _lines(self) -> list[_Line]:
        """The lines of a block, and then those that span all columns."""

        def line(
            rows: list[int], pictures: dict[int, Picture], width: float, repeats: int
        ) -> _Line:
            return _Line(
                rows=rows,
                shapes=[
                    shape_of(self._labelled(pictures[row], row), self.magnified) for row in rows
                ],
                width=width,
                repeats=repeats,
                share=max(self.plots.heights[row] for row in rows),
                is_minor=is_minor(self.plots, rows[0]),
            )

        own, shared = rows_of(self.plots, shared=False), rows_of(self.plots, shared=True)
        whole_width = self.area.width() - _NARROW_MARGIN
        lines = [line(rows, own, self.block_width // len(rows), self.down) for rows in self.lines]
        for row in self._shared_rows:
            spanning = line([row], shared, whole_width, repeats=1)
            if not spanning.is_minor and all(other.is_minor for other in lines):
                spanning = spanning._replace(weight=_MAIN_WEIGHT)
            lines.append(spanning)
        return lines

    @cached_property
    def _header_height(self) -> float:
        height = self.headers.resting_height(self.block_width)
        # Where room is short, a picture's own margin serves as the spare room, if it is free.
        if (
            self.down > 1
            and self.lines
            and self._free_top(self.lines[0][0], self.headers.columns[-1])
        ):
            return height
        return height + self.headers.spare_height

    @cached_property
    def _data_heights(self) -> list[float]:
        """Each line's share of the height. What one line cannot use goes to the others."""
        lines = self._lines
        free = self.area.height() - self.down * self._header_height
        free -= sum(line.repeats * line.margin for line in lines)
        shares = sum(line.repeats * line.share for line in lines)
        heights = [0.0] * len(lines)
        for index, line in sorted(enumerate(lines), key=lambda it: it[1].tallest / it[1].share):
            heights[index] = free * line.share / shares
            if self.keeps_shapes:
                heights[index] = min(heights[index], line.tallest)
            free -= line.repeats * heights[index]
            shares -= line.repeats * line.share
        return heights

    def _labelled(self, picture: Picture, row: int) -> Picture:
        """Return the picture, with labels under it if no other of its block stands there."""
        is_lowest = any(row in rows for rows in [*self.lines[-1:], self._shared_rows[-1:]])
        is_bare = isinstance(picture, Plot) and picture.axis_labels == "nothing"
        if self.keeps_shapes and is_lowest and is_bare:
            assert isinstance(picture, Plot)
            return replace(picture, axis_labels="title")
        return picture

    def _place_blocks(
        self,
        columns: Sequence[int],
        top: float,
        heights: Sequence[int],
        headers: dict[int, QRectF],
        slots: dict[Place, QRectF],
    ) -> float:
        """Add one row of blocks to `headers` and `slots`, and return its bottom."""
        needed = [self.headers.full_height(column, self.block_width) for column in columns]
        header_room = self._header_height
        if not self.lines:
            header_room = max(header_room, *needed)
        common_height = min(max(needed), header_room)

        for index, (column, height) in enumerate(zip(columns, needed, strict=True)):
            left = self.area.left() + index * self.block_width
            headers[column] = QRectF(left, top, self.block_width, max(height, common_height))
            line_top = top + header_room
            for line, line_height in zip(self._lines[: len(self.lines)], heights, strict=False):
                for position, row in enumerate(line.rows):
                    rect = QRectF(left + position * line.width, line_top, line.width, line_height)
                    # A header with more lines than there is room for moves only its own picture.
                    lowest = headers[column].bottom() - self._free_top(row, column)
                    rect.setTop(min(max(line_top, lowest), rect.bottom() - 1))
                    slots[row, column] = rect
                line_top += line_height
        return top + header_room + sum(heights[: len(self.lines)])

    def _free_top(self, row: int, column: int) -> float:
        cell = self.plots.cell_at((row, column))
        if cell and isinstance(cell.picture, Plot) and (cell.picture.title or cell.picture.keys):
            return 0
        if cell and isinstance(cell.picture, Bars):
            return 0
        return self.magnified * _FREE_TOP

    def _bars(self, slots: dict[Place, QRectF]) -> list[tuple[PlotCell, QRectF]]:
        """Return each colour bar beside its row, or one above the other if they share a line."""
        bars = [cell for cell in self.plots.cells if cell.column == "margin"]
        if not (bars and self.lines):
            return []
        column = self.headers.columns[0]
        rects = [_covering(slots, bar, column) for bar in bars]
        if any(rect.isEmpty() for rect in rects) or len({r.top() for r in rects}) < len(bars):
            whole = QRectF()
            for (_, where), rect in slots.items():
                if where != "all":
                    whole |= rect
            height = whole.height() // len(bars)
            rects = [QRectF(0, whole.top() + i * height, 1, height) for i in range(len(bars))]
        width = round(self.magnified * MARGIN)
        for rect in rects:
            rect.setLeft(self.area.right() - width)
            rect.setWidth(width)
        return list(zip(bars, rects, strict=True))


def _covering(slots: dict[Place, QRectF], cell: PlotCell, column: int | str) -> QRectF:
    """Return the rectangle of the cell's rows in a column; an empty one if none is shown."""
    rect = QRectF()
    for row in range(cell.row, cell.row + cell.rows):
        rect |= slots.get((row, column), QRectF())
    return rect

"""Places a page's pictures, for the screen and for figures alike.

Each column of a layout is a block: a header, which on screen is a card, above its pictures. Every
way of wrapping the blocks into rows is tried, and the one with the largest pictures is kept. The
pictures that span all columns stand under the blocks.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QRectF, QSizeF

from basisgui.gui.plots.arranging.plan import Arrangement, Headers, Plan, is_minor, rows_of
from basisgui.gui.plots.layout import PlotLayout
from basisgui.gui.plots.pictures import Surface

# Sizes as `Shape.size` gives them. Below the first, surfaces and minor rows give way. Below the
# second, the page grows taller than its room, until the third is reached.
_COMFORTABLE_SIZE = 85
_LEAST_SIZE = 68
_SCROLLED_SIZE = 105
_GROWTH = 1.12
_MAX_HEIGHT = 5000
# Pictures side by side in a block need this width for their titles.
_LEAST_WIDTH = 200
# Wrapping, of blocks or within them, must gain this factor in size to be worth the disorder.
_WRAPPING_GAIN = 1.12


def arrange(plots: PlotLayout, room: QRectF, headers: Headers, magnified: float = 1) -> Arrangement:
    """Return the best arrangement, for pictures that are drawn `magnified` so many times."""

    def best(height: float) -> Plan:
        area = QRectF(room.topLeft(), QSizeF(room.width(), height))
        first = Plan(plots=plots, area=area, headers=headers, magnified=magnified)
        whole = max(_variants(first, has_minor_rows=True), key=_merit)
        if whole.size >= _COMFORTABLE_SIZE:
            return whole
        return max([whole, *_variants(first, has_minor_rows=False)], key=_merit)

    plan = best(max(room.height(), 1))
    if plan.size < _LEAST_SIZE:
        while plan.size < _SCROLLED_SIZE and plan.could_grow and plan.area.height() < _MAX_HEIGHT:
            taller = best(plan.area.height() * _GROWTH + 10)
            # A row of blocks that can be read is kept whole in view.
            if plan.size >= _LEAST_SIZE and plan.row_height <= room.height() < taller.row_height:
                break
            plan = taller
    return plan.arrangement()


def arrange_plainly(plots: PlotLayout, room: QRectF) -> Arrangement:
    """Fill the room with the layout's own rows and columns, whatever shapes that gives."""
    columns = sorted({cell.column for cell in plots.cells if isinstance(cell.column, int)})
    plan = Plan(
        plots=plots,
        area=room,
        headers=Headers(columns=tuple(columns)),
        across=max(len(columns), 1),
        lines=[[row] for row in rows_of(plots, shared=False)],
        keeps_shapes=False,
    )
    return plan.arrangement()


def _variants(first: Plan, has_minor_rows: bool) -> Iterator[Plan]:
    """Yield each way to wrap the blocks, and to stand a block's pictures side by side."""
    plots, headers = first.plots, first.headers
    pictures = rows_of(plots, shared=False)
    rows = list(pictures)
    if not has_minor_rows:
        major = [row for row in rows if not is_minor(plots, row)]
        rows = [row for row in major if not isinstance(pictures[row], Surface)] or major
    may_stand_abreast = not any(is_minor(plots, row) for row in rows)

    count = len(headers.columns)
    for across in sorted({math.ceil(count / down) for down in range(1, count + 1)}):
        for abreast in range(1, max(len(rows), 1) + 1):
            lines = [rows[start : start + abreast] for start in range(0, len(rows), abreast)]
            plan = replace(first, across=across, lines=lines, has_minor_rows=has_minor_rows)
            if across > 1 and plan.block_width < headers.least_width:
                return
            is_wide = plan.block_width / abreast >= _LEAST_WIDTH * plan.magnified
            if abreast == 1 or (may_stand_abreast and is_wide and len(rows) % abreast == 0):
                yield plan


def _merit(plan: Plan) -> tuple[float, int]:
    wraps = (plan.down > 1) + any(len(rows) > 1 for rows in plan.lines)
    return plan.size / _WRAPPING_GAIN**wraps, plan.across

"""Draws the marks that depend on the room: labels, points off the scale, and grid cells."""

import numpy as np
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor

from basisgui.core.arrays import Array
from basisgui.gui.plots.canvas import LINE_HEIGHT, NEAR_BLACK, WHITE, Canvas
from basisgui.gui.plots.colours import colours_of
from basisgui.gui.plots.flat.markers import draw_marker, marker
from basisgui.gui.plots.frame import Frame
from basisgui.gui.plots.layers import Cells, Labels, OffScale

# In a smaller cell than this, an arrow is a blot.
_MIN_SIDE_FOR_ARROWS = 6
# The weights of red, green and blue in a colour's brightness, and where dark text reads better.
_LUMA = (0.3, 0.59, 0.11)
_LIGHT_BACKGROUND = 135


def draw_labels(canvas: Canvas, frame: Frame, labels: Labels) -> None:
    area = frame.area
    xs = frame.across(labels.x).tolist()
    ys = frame.down(labels.y).tolist()
    taken: list[QRectF] = []
    for x, y, text in zip(xs, ys, labels.texts, strict=True):
        if not area.contains(x, y):
            continue
        box = QRectF(0, 0, canvas.text_width(text) + 6, LINE_HEIGHT)
        left = x - box.width() / 2
        box.moveLeft(max(min(left, area.right() - box.width()), area.left()))
        box.moveTop(max(y - 3 - box.height(), area.top()))
        if not any(box.intersects(other) for other in taken):
            taken.append(box)
            canvas.text(box.center().x(), box.center().y(), text, ink=labels.ink)


def draw_off_scale(canvas: Canvas, frame: Frame, points: OffScale) -> None:
    x, true_y = frame.across(points.x), frame.down(points.y)
    y = frame.inside_edge(true_y)
    shown = (y != true_y) & (x >= frame.area.left()) & (x <= frame.area.right())
    look = marker(points.shape, points.ink, points.size, canvas.theme)
    # One mark serves all the points in a pixel, of which there may be very many.
    places = np.unique(np.column_stack([x.round(), y])[shown], axis=0)
    for across, down in places.tolist():
        is_below = down > frame.area.center().y()
        draw_marker(canvas, across, down, look, flipped=is_below)


def draw_cells(canvas: Canvas, frame: Frame, cells: Cells) -> None:
    area = frame.area
    xs = frame.across(cells.x).tolist()
    ys = frame.down(cells.y).tolist()
    size = QSizeF(
        area.width() / (frame.x.high - frame.x.low), area.height() / (frame.y.high - frame.y.low)
    )
    side = min(size.width(), size.height())

    thickness = float(np.clip(min(size.width() / 20, side / 8), 1, 3))
    for index, colour in cells.frames.items():
        left = xs[index] - size.width() / 2
        top = ys[index] - size.height() / 2
        box = QRectF(left, top, size.width(), size.height())
        _draw_border(canvas, box, colour=colour, thickness=thickness)

    # Leave out what has no room.
    arrows = cells.arrows
    if arrows is not None and side < _MIN_SIDE_FOR_ARROWS:
        arrows = None
        middle = area.center()
        canvas.text(middle.x(), middle.y(), "Zoom for arrows", ink=QColor(WHITE), room=area.width())
    lines = 1 if arrows is None else 2
    texts = []
    if size.height() >= LINE_HEIGHT * lines:
        texts = _value_texts(canvas, cells.values, room=size.width() - 2 * thickness - 1)
    if not texts and arrows is None:
        return

    # Where a cell has both, the number moves up and a smaller arrow stands under it.
    offset = 0
    half_length = min(0.35 * side, 9)
    if texts and arrows is not None:
        offset = 7
        half_length = 5

    is_light = (
        colours_of(cells.backgrounds, canvas.theme)[:, :3] @ _LUMA > _LIGHT_BACKGROUND
    ).tolist()
    for index, (x, y) in enumerate(zip(xs, ys, strict=True)):
        if not area.contains(x, y):
            continue
        ink = QColor(NEAR_BLACK if is_light[index] else WHITE)
        if texts:
            canvas.text(x, y - offset, texts[index], ink=ink)
        if arrows is not None:
            dx, dy = (half_length * arrows[index]).tolist()
            _draw_arrow(canvas, x, y + offset, dx=dx, dy=dy, colour=ink)


def _draw_border(canvas: Canvas, box: QRectF, colour: str, thickness: float) -> None:
    def outline(inset: float) -> None:
        canvas.painter.drawRect(box.adjusted(inset, inset, -inset, -inset))

    # A white lining shows the border on any colour.
    canvas.use_pen(WHITE, width=1.2)
    outline(inset=thickness)
    canvas.use_pen(colour, width=thickness)
    outline(inset=thickness / 2)


def _value_texts(canvas: Canvas, values: Array, room: float) -> list[str]:
    """Return the values with as many decimals as fit, or nothing if two digits do not."""
    largest = float(np.abs(values).max())
    sign = "−" if (values < 0).any() else ""
    for decimals in (3, 2, 1, 0):
        has_two_digits = largest >= 10.0 ** (1 - decimals)
        if has_two_digits and canvas.text_width(f"{sign}{largest:.{decimals}f}") <= room:
            # Adding zero turns −0 into 0.
            rounded = (round(value, decimals) + 0 for value in values.tolist())
            return [f"{value:.{decimals}f}".replace("-", "−") for value in rounded]
    return []


def _draw_arrow(canvas: Canvas, x: float, y: float, dx: float, dy: float, colour: QColor) -> None:
    """Draw an arrow centred on (x, y) with its tip (dx, dy) away, or a ring if that is nowhere."""
    canvas.use_pen(colour, width=1.3)
    if dx == 0 and dy == 0:
        canvas.circle(x, y, radius=2.2)
        return
    canvas.segment(x - dx, y - dy, x + dx, y + dy)
    for side in (0.6, -0.6):
        canvas.segment(x + dx, y + dy, x + 0.3 * dx - side * dy, y + 0.3 * dy + side * dx)

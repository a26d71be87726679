"""Draws a ranking as horizontal bars, as many as there is room for."""

from PySide6.QtCore import QRectF

from basisgui.gui.plots.canvas import Canvas
from basisgui.gui.plots.pictures import Bars

# In pixels.
_EDGE = 10
_TITLE_HEIGHT = 22
_GAP = 6
_LEAST_ROW = 13
_MOST_ROW = 24
# The most of the width that the labels may take.
_LABEL_SHARE = 0.42
_PALE = 0.35


def draw_bars(canvas: Canvas, rect: QRectF, chart: Bars) -> None:
    area = rect.adjusted(_EDGE, _TITLE_HEIGHT, -_EDGE, -_GAP)
    title_y = rect.top() + _TITLE_HEIGHT / 2
    canvas.text(area.left(), title_y, chart.title, align="left", ink="text", room=area.width())
    if canvas.text_width(chart.title + chart.note) + _GAP < area.width():
        canvas.text(area.right(), title_y, chart.note, align="right")

    # Where not all fit, the last row counts the rest.
    rows = max(min(len(chart.bars), int(area.height() / _LEAST_ROW)), 1)
    bars = chart.bars if rows >= len(chart.bars) else chart.bars[: rows - 1]
    height = min(area.height() / rows, _MOST_ROW)
    label_width = max((canvas.text_width(bar.label) + 1 for bar in bars), default=0)
    label_width = min(label_width, _LABEL_SHARE * area.width())
    left = area.left() + label_width + _GAP
    text_width = max((canvas.text_width(bar.text) for bar in bars), default=0)
    longest = max((bar.length for bar in bars), default=0) or 1
    pixels = max(area.right() - left - _GAP - text_width, 0) / longest

    for row, bar in enumerate(bars):
        y = area.top() + (row + 0.5) * height
        canvas.text(left - _GAP, y, bar.label, align="right", ink="text", room=label_width)
        for length, opacity in ((bar.length, _PALE), (bar.solid_length, 1)):
            box = QRectF(left, y - 0.34 * height, pixels * length, 0.68 * height)
            canvas.painter.fillRect(box, canvas.theme.colour(chart.ink, opacity=opacity))
        canvas.text(left + pixels * bar.length + _GAP, y, bar.text, align="left")
    if len(bars) < len(chart.bars):
        rest = f"and {len(chart.bars) - len(bars):,} smaller"
        canvas.text(left, area.top() + (rows - 0.5) * height, rest, align="left")

"""Moves the keyboard's focus in reading order, however cards and plots have come and gone."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

# Controls whose middles are closer in height than this are on one line.
_LINE = 10


def move_focus(regions: Sequence[QWidget], current: QWidget | None, forward: bool) -> None:
    """Region by region, and within each line by line from the left."""
    stops = list(dict.fromkeys(stop for region in regions for stop in _stops(region)))
    step = 1 if forward else -1
    following = stops[(stops.index(current) + step) % len(stops)] if current in stops else stops[0]
    following.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    following.setFocus(
        Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason
    )


def _stops(region: QWidget) -> list[QWidget]:
    places = {
        widget: widget.mapTo(region, QPoint(0, min(widget.height(), 30) // 2))
        for widget in (region, *region.findChildren(QWidget))
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and widget.isVisible()
        and widget.isEnabled()
        and widget.focusProxy() is None
        and widget.window() is region.window()
    }
    lines: dict[QWidget, int] = {}
    top = -_LINE
    for widget in sorted(places, key=lambda widget: places[widget].y()):
        top = lines[widget] = top if places[widget].y() < top + _LINE else places[widget].y()
    return sorted(places, key=lambda widget: (lines[widget], places[widget].x()))

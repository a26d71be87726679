"""Moves the keyboard's focus in reading order, however cards and plots have come and gone."""

from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QWidget

# Controls whose middles are closer in height than this many pixels are on one line.
_SAME_LINE = 10
# A taller control, such as a table, is on the line where it starts.
_LINE_HEIGHT = 30


def move_focus(regions: Sequence[QWidget], current: QWidget | None, forward: bool) -> None:
    """Move region by region, and within each line by line from the left."""
    stops = list(dict.fromkeys(stop for region in regions for stop in _stops(region)))
    step, reason = 1, Qt.FocusReason.TabFocusReason
    if not forward:
        step, reason = -1, Qt.FocusReason.BacktabFocusReason
    following = stops[0]
    if current in stops:
        following = stops[(stops.index(current) + step) % len(stops)]
    following.window().setAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    following.setFocus(reason)


def _stops(region: QWidget) -> list[QWidget]:
    """Return the controls of a region that Tab stops at, in reading order."""
    places = {}
    for widget in (region, *region.findChildren(QWidget)):
        if _takes_tab(widget) and widget.window() is region.window():
            middle = QPoint(0, min(widget.height(), _LINE_HEIGHT) // 2)
            places[widget] = widget.mapTo(region, middle)

    # Each control's line is known by the height of its highest control.
    lines = {}
    line = -_SAME_LINE
    for widget in sorted(places, key=lambda widget: places[widget].y()):
        if places[widget].y() >= line + _SAME_LINE:
            line = places[widget].y()
        lines[widget] = line
    return sorted(places, key=lambda widget: (lines[widget], places[widget].x()))


def _takes_tab(widget: QWidget) -> bool:
    is_usable = widget.isVisible() and widget.isEnabled()
    wants_tab = bool(widget.focusPolicy() & Qt.FocusPolicy.TabFocus)
    return is_usable and wants_tab and widget.focusProxy() is None

"""The entries of a plot's menu that set how it is drawn: its axes, and its extra lines."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QMenu

from basisgui.core.arrays import Array
from basisgui.core.data.dates import date_text
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_MAGNITUDE
from basisgui.core.readout.points import read_coordinate
from basisgui.gui.pages.scales import ends_of, padded
from basisgui.gui.plots.layers import Cells, Dots, ErrorBars, Image, Line
from basisgui.gui.plots.pictures import Direction, Plot, Surface
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.view import PlotView
from basisgui.gui.plots.view_state import ViewState, can_be_drawn, is_map
from basisgui.gui.widgets.builders import label, row
from basisgui.gui.widgets.popup import Popup

_DIRECTIONS: tuple[Direction, ...] = ("x", "y")
# The share of its range that is added at each end of an axis that has changed its kind.
_MARGIN = 0.05
_BOX_WIDTH = 130
_LONGEST_NAME = 24


def add_drawing_actions(menu: QMenu, view: PlotView, view_state: ViewState, at: QPoint) -> None:
    """Add the entries that apply to the view's picture. A pop-up opens `at` a screen point."""

    def add_switch(title: str, name: str) -> None:
        action = menu.addAction(title)
        action.setCheckable(True)
        action.setChecked(getattr(view_state.look, name))
        action.toggled.connect(lambda is_on: view_state.change(**{name: is_on}))

    plot = view.picture
    if isinstance(plot, Surface):
        add_switch("Mesh lines", "mesh_lines")
    if not isinstance(plot, Plot):
        return

    menu.addAction("Axis limits…", lambda: LimitsPopup(plot, view, view_state).open(at))
    kinds = {type(layer) for layer in plot.layers}
    for direction in _DIRECTIONS:
        other = _of_other_kind(plot, direction, view_state)
        if other is not None and not is_map(plot):
            action = menu.addAction(f"Logarithmic {direction} axis")
            action.setCheckable(True)
            action.setChecked(other.kind != "log")
            action.toggled.connect(lambda _, d=direction, s=other: view_state.set_axis(plot, d, s))
    if ErrorBars in kinds:
        add_switch("Error bars", "error_bars")
    if Image in kinds and Cells not in kinds:
        add_switch("Contour lines", "contours")


class LimitsPopup(Popup):
    """The ends of both axes. Enter applies them to every plot with the same axis."""

    def __init__(self, plot: Plot, view: PlotView, view_state: ViewState) -> None:
        super().__init__(view.window())
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._plot = plot
        self._view_state = view_state
        self._boxes: dict[Direction, list[QLineEdit]] = {}
        rows = QFormLayout()
        for direction in _DIRECTIONS:
            scale = self._shown(direction)
            low, high = self._boxes[direction] = [QLineEdit(text) for text in _end_texts(scale)]
            for box, end in ((low, "from"), (high, "to")):
                box.setAccessibleName(f"{direction} axis {end}")
                box.setFixedWidth(_BOX_WIDTH)
            name = scale.label[:_LONGEST_NAME] or direction
            rows.addRow(label(name), row(low, label("…", "muted"), high))
        hint = label("Press Enter to apply. Reset views undoes it.", "muted", small=True)
        self.lay_out(rows, hint)

    def open(self, at: QPoint) -> None:
        self.show_at(at)
        self._boxes["x"][0].setFocus(Qt.FocusReason.TabFocusReason)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
            return
        try:
            typed = {direction: self._typed(direction) for direction in _DIRECTIONS}
        except InputError as error:
            self.complain(str(error))
            return
        for direction, scale in typed.items():
            if scale is not None:
                self._view_state.set_axis(self._plot, direction, scale)
        self.close()

    def _shown(self, direction: Direction) -> Scale:
        return self._view_state.look.zoomed(self._plot).axis(direction)

    def _typed(self, direction: Direction) -> Scale | None:
        """Return the axis with the ends that were typed, or None if they are as they were."""
        scale = self._shown(direction)
        texts = [box.text() for box in self._boxes[direction]]
        if texts == _end_texts(scale):
            return None
        ends = [read_coordinate(text.strip(), scale.kind == "date") for text in texts]
        if not ends[0] < ends[1]:
            raise InputError("An axis must run from a lower to a higher value.")
        if scale.kind == "log" and ends[0] <= 0:
            raise InputError("A logarithmic axis must start above 0.")
        scale = replace(scale, zero=None)
        low, high = scale.position(np.array(ends)).tolist()
        if max(map(abs, ends)) > MAX_MAGNITUDE or not can_be_drawn(low, high):
            raise InputError("These limits are too large or too close together.")
        return replace(scale, low=low, high=high)


def _end_texts(scale: Scale) -> list[str]:
    """Return both ends, with the fewest digits that place them to about a pixel."""
    ends = scale.value(np.array([scale.low, scale.high])).tolist()
    if scale.kind == "date":
        return [date_text(round(end * 86400) / 86400) for end in ends]
    lost = np.log10(max(map(abs, ends)) / (ends[1] - ends[0]))
    return [f"{end:.{4 + int(np.clip(lost, 0, 12))}g}" for end in ends]


def _of_other_kind(plot: Plot, direction: Direction, view_state: ViewState) -> Scale | None:
    """Return a log axis for a linear one and the reverse; None where the data allows none."""
    own = plot.axis(direction)
    is_log = view_state.look.zoomed(plot).axis(direction).kind == "log"
    if is_log != (own.kind == "log"):
        return own
    if own.kind == "date":
        return None

    # Curves may dip below 0 between the points, and then do not count.
    parts: list[Array] = [np.empty(0)]
    for layer in plot.layers:
        if isinstance(layer, Dots | Line):
            values = getattr(layer, direction)
            positions = own.position(values)
            values = values[(positions >= own.low) & (positions <= own.high)]
            if not (values < 0).any():
                parts.append(values)
            elif isinstance(layer, Dots):
                return None
    values = np.concatenate(parts)
    if not (values > 0).any():
        return None
    if is_log:
        return padded(own.label, ends_of(values), _MARGIN)
    return replace(padded(own.label, ends_of(np.log10(values[values > 0])), _MARGIN), kind="log")

"""The side panel's sliders, which hold each of many inputs at a value."""

from functools import partial

import numpy as np
from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QFormLayout, QGridLayout, QSlider, QWidget

from basisgui.core.data.dataset import Dataset
from basisgui.core.data.slices import Slice
from basisgui.core.readout.points import read_coordinate
from basisgui.gui.pages.fits.held import held_text, middle_of, rounded
from basisgui.gui.pages.scales import input_scales
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.pictures import Plot
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.view import PlotView
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import TextBox
from basisgui.gui.widgets.builders import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    holding,
    label,
    row,
    set_tip,
)
from basisgui.gui.widgets.choices import Choice

_STEPS = 200
# In pixels.
_NAME_WIDTH = 80
_VALUE_WIDTHS = (54, 86)
_VALUE_PADDING = 18
_ROW_HEIGHT = 21


class HeldInputs(QWidget):
    """It shows only beside a scene that holds inputs. It also hears drags on the profiles."""

    def __init__(self, store: Store, presenter: Presenter, plot_grid: PlotGrid) -> None:
        super().__init__()
        self._store = store
        self._presenter = presenter
        self._plot_grid = plot_grid
        self._dataset: Dataset | None = None
        self._held = Slice(shown=(), fixed=())
        self._scales: list[Scale] = []
        self._rows: list[tuple[ElidedLabel, QSlider, TextBox]] = []

        self._axes = (Choice({}), Choice({}))
        pair = QFormLayout()
        pair.setContentsMargins(0, 0, 0, 4)
        pair.setSpacing(4)
        for side, (choice, name) in enumerate(zip(self._axes, ("Across", "Up"), strict=True)):
            choice.setAccessibleName(name)
            set_tip(choice, f"The input on the maps' {('horizontal', 'vertical')[side]} axis.")
            choice.edited.connect(partial(self._show_input, side))
            pair.addRow(label(name), choice)
        self._pair = holding(pair)
        reset = button(
            "Reset",
            tip="Set each input to the middle of its range.",
            action=lambda: store.look(at=()),
        )
        self._grid = QGridLayout()
        self._grid.setSpacing(2)
        self._grid.setColumnStretch(1, 1)
        heading = row(label("INPUTS", name="section"), STRETCH, reset)
        self.setLayout(column(heading, self._pair, self._grid, spacing=3))
        self.hide()
        presenter.shown.connect(self._show_scene)
        presenter.selection.changed.connect(self._follow_selection)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Wheel and isinstance(watched, QSlider):
            # The wheel scrolls the panel, and moves no slider that passes under the pointer.
            event.ignore()
            return True
        if not (isinstance(watched, PlotView) and isinstance(event, QMouseEvent)):
            return False
        plot, frame = watched.picture, watched.frame
        if not isinstance(plot, Plot) or plot.holds is None or frame is None:
            if watched.cursor().shape() == Qt.CursorShape.SizeHorCursor:
                watched.unsetCursor()
            return False
        is_down = bool(event.buttons() & Qt.MouseButton.LeftButton)
        # With a key held, a drag keeps the meaning that it has on other plots.
        is_down &= event.modifiers() == Qt.KeyboardModifier.NoModifier
        if not is_down or event.type() == QEvent.Type.MouseButtonDblClick:
            watched.setCursor(Qt.CursorShape.SizeHorCursor)
            return False
        self._drag(plot.holds, frame.data_at(event.position())[0])
        return True

    @property
    def _point(self) -> tuple[float, ...]:
        """The study's own, which during a drag is ahead of the scene's."""
        at = self._store.study.view.at
        return at if len(at) == len(self._held.fixed) else self._held.fixed

    def _show_scene(self, scene: Scene) -> None:
        if scene.dataset is not self._dataset:
            # What is half typed was meant for an input that may be gone.
            for _, _, box in self._rows:
                box.discard_typing()
        self.setVisible(scene.held is not None)
        if scene.held is None or scene.dataset is None:
            self._dataset = None
            return
        for view in self._plot_grid.views.values():
            view.installEventFilter(self)
        self._held = scene.held
        if scene.dataset is not self._dataset:
            self._use(scene.dataset)
        self._pair.setVisible(scene.study.view.plots == "maps")
        for choice, axis in zip(self._axes, scene.held.shown, strict=True):
            choice.present(axis)
        self._show_point()
        self._follow_selection()

    def _use(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self._scales = input_scales(dataset)
        names = dataset.observations.input_names
        while len(self._rows) < len(names):
            self._add_row(axis=len(self._rows))
        for axis, widgets in enumerate(self._rows):
            for widget in widgets:
                widget.setVisible(axis < len(names))
        width = max(map(self.fontMetrics().horizontalAdvance, names)) + 4
        texts = [held_text(dataset, axis, x) for axis, x in enumerate(middle_of(dataset))]
        value_width = max(map(self.fontMetrics().horizontalAdvance, texts)) + _VALUE_PADDING
        for name, (caption, slider, box) in zip(names, self._rows, strict=False):
            # The unit goes first, where the name is too long.
            is_long = self.fontMetrics().horizontalAdvance(name) > _NAME_WIDTH
            caption.say(name.partition(" (")[0] if is_long else name)
            set_tip(caption, name)
            caption.setFixedWidth(min(width, _NAME_WIDTH))
            box.setFixedWidth(int(np.clip(value_width, *_VALUE_WIDTHS)))
            slider.setAccessibleName(f"hold {name}")
            box.setAccessibleName(f"{name} held at")
        for choice in self._axes:
            choice.offer(dict(enumerate(names)))

    def _add_row(self, axis: int) -> None:
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setMaximum(_STEPS)
        slider.installEventFilter(self)
        slider.valueChanged.connect(partial(self._slide, axis))
        box = TextBox(read=partial(self._read, axis), write=partial(self._write, axis))
        box.setFixedHeight(_ROW_HEIGHT)
        box.edited.connect(partial(self._hold, axis))
        box.refused.connect(self._store.refused)
        # Long names often start alike, and differ at the end.
        caption = ElidedLabel(cut=Qt.TextElideMode.ElideMiddle)
        self._rows.append((caption, slider, box))
        for place, widget in enumerate(self._rows[-1]):
            self._grid.addWidget(widget, axis, place)

    def _show_point(self) -> None:
        for value, scale, (_, slider, box) in zip(
            self._point, self._scales, self._rows, strict=False
        ):
            box.present(value)
            if not slider.isSliderDown():
                share = float(scale.share(scale.position(value)).clip(0, 1))
                with QSignalBlocker(slider):
                    slider.setValue(round(_STEPS * share))

    def _slide(self, axis: int, step: int) -> None:
        scale = self._scales[axis]
        self._drag(axis, float(scale.value(scale.position_at(step / _STEPS))))

    def _drag(self, axis: int, value: float) -> None:
        if self._dataset is not None and axis < self._dataset.dimension:
            self._hold(axis, rounded(self._dataset, axis, value))

    def _hold(self, axis: int, value: float) -> None:
        point = self._point
        self._store.look(at=(*point[:axis], value, *point[axis + 1 :]))
        self._show_point()

    def _show_input(self, side: int, axis: int) -> None:
        """An input that is chosen for both sides changes places with the other."""
        shown = list(self._held.shown)
        if axis == shown[1 - side]:
            shown.reverse()
        shown[side] = axis
        self._store.look(shown=tuple(shown))

    def _follow_selection(self) -> None:
        if self._dataset is not None:
            self._store.look(card=self._presenter.selection.picked)

    def _read(self, axis: int, text: str) -> float:
        is_date = self._dataset is not None and self._dataset.inputs[axis].is_date
        return read_coordinate(text.replace(",", ".").strip(), is_date)

    def _write(self, axis: int, value: float) -> str:
        if self._dataset is None or axis >= self._dataset.dimension:
            return ""
        return held_text(self._dataset, axis, value)

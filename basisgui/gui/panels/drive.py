"""Shows the mountain car driving under the selected card's policy, beside the best one."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt, QTimer
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from basisgui.core.learning import mountain_car as car
from basisgui.gui.pages.learning.report import ControlReport
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.theme import Ink
from basisgui.gui.widgets.builders import button, column, label, row
from basisgui.gui.widgets.choices import Choice

_STEP_MS = 25
# In pixels: the picture's height, and the room around the road.
_HEIGHT = 104
_SIDE = 12
_ABOVE = 20
_BELOW = 6
# The car's body and wheels, from where it touches the road.
_BODY = QRectF(-9, -11, 18, 7)
_WHEELS = (QPointF(-5, -3), QPointF(5, -3))


class Road(QWidget):
    """The hill, with a card's car in its colour and the optimal one in grey."""

    def __init__(self, view_state: ViewState) -> None:
        super().__init__()
        self.setAccessibleName("road")
        self.setFixedHeight(_HEIGHT)
        self._view_state = view_state
        # Each car's position and colour.
        self.cars: list[tuple[float, Ink]] = []
        view_state.changed.connect(self.update)

    def point(self, position: float) -> QPointF:
        """Return the pixel of the road at a position."""
        across = (position - car.POSITIONS.low) / car.POSITIONS.width
        down = (1 - float(car.height(np.array(position)))) / 2
        x = _SIDE + across * (self.width() - 2 * _SIDE)
        return QPointF(x, _ABOVE + down * (_HEIGHT - _ABOVE - _BELOW))

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._view_state.look.theme
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.colour("muted"), 1.5))
            road = [self.point(x) for x in np.linspace(*car.POSITIONS, 60).tolist()]
            painter.drawPolyline(QPolygonF(road))

            # A flag marks the goal.
            top = road[-1] - QPointF(0, 17)
            painter.drawLine(road[-1], top)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.colour("warning"))
            painter.drawPolygon(QPolygonF([top, top + QPointF(10, 3.5), top + QPointF(0, 7)]))

            for position, ink in self.cars:
                here = self.point(min(position, car.GOAL))
                ahead = self.point(min(position, car.GOAL) + 0.01) - here
                painter.resetTransform()
                painter.translate(here)
                painter.rotate(float(np.degrees(np.arctan2(ahead.y(), ahead.x()))))
                painter.setBrush(theme.colour(ink, opacity=0.4 if ink == "muted" else 1.0))
                painter.drawRoundedRect(_BODY, 2.5, 2.5)
                for wheel in _WHEELS:
                    painter.drawEllipse(wheel, 2.6, 2.6)


class DrivePanel(QWidget):
    """The car drives once when learning ends, when another card is picked, and on request."""

    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__()
        self._presenter = presenter
        self._report: ControlReport | None = None
        self._drive: car.Drive | None = None
        self._step = 0
        self._timer = QTimer(self, interval=_STEP_MS)
        self._timer.timeout.connect(self._advance)

        self.card = Choice({})
        self.card.setAccessibleName("driver")
        self.card.edited.connect(presenter.selection.pick)
        tip = "Drive one episode under this card's greedy policy. The grey car drives optimally."
        self.go = button("Drive", tip=tip, action=self._start, framed=True)
        self.road = Road(view_state)
        self.remark = label(tone="muted", small=True, wrap=True)
        top = row(self.card, self.go)
        top.setStretchFactor(self.card, 1)
        self.setLayout(column(top, self.road, self.remark, spacing=2))
        self.hide()
        presenter.shown.connect(self._refresh)
        presenter.selection.changed.connect(self._refresh)

    def _refresh(self) -> None:
        scene = self._presenter.scene
        self._timer.stop()
        if scene is None or not isinstance(scene.report, ControlReport):
            self.hide()
            return
        self._report = scene.report
        position = self._presenter.selection.position
        self.card.offer({i: f"{i + 1}. {each.heading}" for i, each in enumerate(scene.captions)})
        self.card.present(position)
        self.show()

        drive = scene.report.drives.get(position)
        self.go.setEnabled(drive is not None)
        if drive is not self._drive:
            self._drive = drive
            self._step = 0
        if drive is not None and not scene.growing:
            self._timer.start()
        self._show_step()

    def _start(self) -> None:
        self._step = 0
        self._timer.start()

    def _advance(self) -> None:
        if self._drive is None or self._step >= self._drive.steps:
            self._timer.stop()
        else:
            self._step += 1
            self._show_step()

    def _show_step(self) -> None:
        assert self._report is not None
        optimal = self._report.optimal_drive
        drive = self._drive
        self.road.cars = [(optimal.position(self._step), "muted")]
        outcome = "This card has no policy"
        if drive is not None:
            ink = self._report.cards[self._presenter.selection.position].colour
            self.road.cars.append((drive.position(self._step), ink))
            outcome = f"Step {self._step:,} of {drive.steps:,}"
            if not drive.arrives:
                outcome = "Does not reach the goal"
        self.remark.setText(f"{outcome}. The best takes\xa0{optimal.steps}.")
        self.road.update()

"""Turns drags and clicks on the plots of one input into edits of the samples."""

import math
from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QObject, QPointF
from PySide6.QtWidgets import QMenu

from basisgui.core.data.plot_frame import Axis, PlotFrame
from basisgui.core.study.by_hand import HandSamples
from basisgui.core.study.study import Study
from basisgui.gui.plots.dragging import PointDragger, id_under, movable_targets
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.pictures import Plot
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.view import PlotView
from basisgui.gui.presenter import Presenter
from basisgui.gui.store import Store

# A place is rounded to a decimal this much smaller than its axis, which is finer than a pixel.
_RESOLUTION = 1e-3


class SampleEditor(QObject):
    """A drag is one undo step. Cards that a search filled follow it, and are searched for after."""

    def __init__(self, store: Store, presenter: Presenter, plot_grid: PlotGrid) -> None:
        super().__init__(plot_grid)
        self._store = store
        self._presenter = presenter
        self._plot_grid = plot_grid
        # While a sample is dragged: the study and the samples as they were, and its position.
        self._drag: tuple[Study, HandSamples, int] | None = None
        self._dragger = PointDragger(self)
        self._dragger.grabbed.connect(self._grab)
        self._dragger.moved.connect(self._move)
        self._dragger.dropped.connect(self._drop)
        self._dragger.clicked.connect(self._add_or_delete)
        plot_grid.view_added.connect(self._dragger.watch)

    def add_actions(self, menu: QMenu, view: PlotView, pixel: QPointF) -> None:
        """Offer what can be done to the samples at that pixel."""
        if movable_targets(view) and view.frame and view.frame.area.contains(pixel):
            title = "Add a sample here" if id_under(view, pixel) is None else "Delete this sample"
            menu.addAction(title, partial(self._add_or_delete, view, pixel))
            menu.addSeparator()

    def _samples(self, view: PlotView) -> HandSamples | None:
        """Return the study's samples; None if the view still shows those of another source."""
        scene = self._presenter.scene
        source = self._store.study.fitting.source
        if source.kind == "table" and source.frame is not None:
            # Quick clicks need not wait for the fits to catch up.
            return HandSamples.of(source, source.observe(), source.frame)
        if scene is None or scene.dataset is None or scene.study.fitting.source != source:
            return None
        assert isinstance(view.picture, Plot)
        # The axes stay as the user has set them.
        x, y = (self._plot_grid.view_state.look.unzoomed(view.picture, each) for each in ("x", "y"))
        frame = PlotFrame(x=_axis(x), y=_axis(y))
        return HandSamples.of(source, scene.dataset.observations, frame)

    def _grab(self, view: PlotView, position: int) -> None:
        samples = self._samples(view)
        self._drag = None
        if samples is not None and position < len(samples.rows):
            self._drag = self._store.study, samples, position
            self._store.end_gesture()

    def _move(self, view: PlotView, pixel: QPointF) -> None:
        if self._drag is None or view.frame is None:
            return
        before, samples, position = self._drag
        cards = [card.by_hand() for card in before.fitting.cards]
        moved = samples.moving(position, *_place(view, pixel))
        study = _with_samples(before, moved)
        self._edit("move a sample", lambda _: study.setting(("fitting", "cards"), cards))

    def _drop(self) -> None:
        if self._drag is not None and self._store.continues(self):
            before, _, _ = self._drag
            fitting = self._store.study.fitting.but(cards=before.fitting.cards)
            self._edit("move a sample", lambda s: s.but(fitting=fitting.following(before.fitting)))
        self._drag = None
        self._store.end_gesture()

    def _add_or_delete(self, view: PlotView, pixel: QPointF) -> None:
        samples = self._samples(view)
        position = id_under(view, pixel)
        if samples is None or view.frame is None or not view.frame.area.contains(pixel):
            return
        if position is None:
            added = samples.adding(*_place(view, pixel))
            self._store.edit("add a sample", lambda study: _with_samples(study, added))
        elif self._presenter.up_to_date:
            left = samples.deleting(position)
            self._store.edit("delete a sample", lambda study: _with_samples(study, left))

    def _edit(self, name: str, change: Callable[[Study], Study]) -> None:
        self._store.edit(name, change, gesture=self)


def _with_samples(study: Study, samples: HandSamples) -> Study:
    return study.with_source(samples.source()).but(view=study.view)


def _axis(scale: Scale) -> Axis:
    return Axis(low=scale.low, high=scale.high, is_log=scale.kind == "log")


def _place(view: PlotView, pixel: QPointF) -> tuple[float, float]:
    """Return the x and y at a pixel, or at the nearest one inside the axes, in few digits."""
    frame = view.frame
    assert frame is not None
    place = []
    for scale, position in zip((frame.x, frame.y), frame.positions_at(pixel), strict=True):
        value = float(scale.value(np.clip(position, scale.low, scale.high)))
        size = value if scale.kind == "log" else scale.high - scale.low
        place.append(round(value, -math.floor(math.log10(_RESOLUTION * size))))
    return place[0], place[1]

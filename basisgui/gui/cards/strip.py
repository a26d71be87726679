"""The row of cards, one column each, which scroll beside the target when they no longer fit."""

from typing import Any

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QFrame, QScrollBar, QWidget

from basisgui.core.selection.orders import largest_within
from basisgui.core.study.card import MAX_CARDS
from basisgui.core.study.experiment import Experiment
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.prediction import Prediction
from basisgui.core.study.study import Study
from basisgui.gui.cards.feature_card import FeatureCardView
from basisgui.gui.cards.fit_card import FitCardView
from basisgui.gui.cards.frame import CardFrame, TargetCard
from basisgui.gui.cards.model_card import ModelCard
from basisgui.gui.pages.scene import PENDING, Caption, Scene
from basisgui.gui.plots.drawing import MARGIN
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button

_GAP = 8
# The narrowest card, in widths of a digit.
_NARROWEST = 26
# What a new card tries, in this order.
_SUGGESTED = ("poly", "fourier", "spline", "rbf", "trig", "cosine", "tiles", "poly-q")
_VIEWS: dict[type[Experiment], type[ModelCard[Any]]] = {
    Fitting: FitCardView,
    Prediction: FeatureCardView,
}


class CardStrip(QFrame):
    # The width of a column, and how far the columns are scrolled.
    aligned = Signal(int, int)

    def __init__(self, store: Store, view_state: ViewState, player: QWidget) -> None:
        super().__init__()
        self.setObjectName("paper")
        self._store, self._view_state = store, view_state
        self._window = QWidget(self)
        self.target = TargetCard(player)
        self.target.setParent(self)
        self.cards: list[ModelCard[Any]] = []
        self.add = button("+", "Add a card", self.add_card, framed=True)
        self.add.setParent(self)
        self.scroll_bar = QScrollBar(Qt.Orientation.Horizontal)
        self.scroll_bar.setSingleStep(40)
        self.scroll_bar.setAccessibleName("cards")
        self.scroll_bar.valueChanged.connect(self._arrange)
        self._column = 1
        for holder in (self, self._window):
            holder.installEventFilter(self)
        store.changed.connect(self._refresh)
        view_state.changed.connect(self._refresh)
        QApplication.instance().focusChanged.connect(self._reveal)  # type: ignore[union-attr]
        self._refresh()

    def add_card(self) -> None:
        self._store.edit("add a card", _with_new_card)

    def show_scene(self, scene: Scene) -> None:
        self.target.show_caption(scene.target)
        for card, caption in zip(self.cards, scene.captions, strict=True):
            card.show_caption(caption)
        self._arrange()

    def blank(self) -> None:
        """Takes down the numbers of a study that is no longer the present one."""
        self.target.show_caption(Caption(self.target.title.text()))
        for card in self.cards:
            scores = tuple(score._replace(text="…") for score in card.caption.scores)
            card.show_caption(Caption("", scores=scores))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._arrange()
        return False

    def _refresh(self) -> None:
        experiment = self._store.study.experiment
        view = _VIEWS[type(experiment)]
        count, had = len(experiment.cards), len(self.cards)
        kept = min(count, had) if all(type(card) is view for card in self.cards) else 0
        for card in self.cards[kept:]:
            # Its controls may commit as they lose the focus, and there is no such card any more.
            for control in card.findChildren(QWidget):
                control.blockSignals(True)
            card.hide()
            card.setParent(None)
            card.deleteLater()
        del self.cards[kept:]
        for position in range(kept, count):
            self.cards.append(view(self._store, position))
            self.cards[-1].setParent(self._window)
            self.cards[-1].show_caption(Caption("", scores=(PENDING,)))
        for card in self.cards:
            card.refresh(self._view_state.look.theme)
            card.show()
        self.add.setEnabled(count < MAX_CARDS)
        if count != had or kept < count:
            self._arrange()
        if count == kept + 1 == had + 1:
            self.scroll_bar.setValue(self.scroll_bar.maximum())

    def _arrange(self) -> None:
        frames: list[CardFrame] = [self.target, *self.cards]
        room = max(self.width() - MARGIN, 2)
        narrowest = _NARROWEST * max(self.fontMetrics().horizontalAdvance("0"), 7)
        # Only whole columns are in view, so that none is cut off until one scrolls.
        self._column = room // max(2, min(len(frames), room // narrowest))
        width = self._column - _GAP
        height = max(max(f.heightForWidth(width), f.minimumSizeHint().height()) for f in frames)
        if any(card.slider.isSliderDown() for card in self.cards):
            # Notes come and go during a drag, and the plots should not bounce with them.
            height = max(height, self.target.height())
        hidden = self._column * max(len(frames) - room // self._column, 0)
        self.scroll_bar.setRange(0, hidden)
        self.scroll_bar.setPageStep(room - self._column)
        if self.scroll_bar.parent():
            self.scroll_bar.setVisible(hidden > 0)
        self.target.setGeometry(_GAP, _GAP, width, height)
        for index, card in enumerate(self.cards):
            card.setGeometry(
                index * self._column + _GAP - self.scroll_bar.value(), _GAP, width, height
            )
        self._window.setGeometry(self._column, 0, room - self._column, height + _GAP)
        self.add.setGeometry(room + _GAP, _GAP, MARGIN - 2 * _GAP, height)
        self.setFixedHeight(height + _GAP + 2)
        self.aligned.emit(self._column, self.scroll_bar.value())

    def _reveal(self, _: QWidget | None, focused: QWidget | None) -> None:
        for index, card in enumerate(self.cards):
            if focused is not None and card.isAncestorOf(focused):
                least = (index + 1) * self._column - self._window.width()
                self.scroll_bar.setValue(
                    min(max(self.scroll_bar.value(), least), index * self._column)
                )


def _with_new_card(study: Study) -> Study:
    """A family that is not there yet, of about the size of the others."""
    experiment = study.experiment
    present = {card.family.name for card in experiment.cards}
    name = next((name for name in _SUGGESTED if name not in present), _SUGGESTED[0])
    terms = max(card.family.term_count(experiment.dimension) for card in experiment.cards)
    family = largest_within(experiment.families()[name], experiment.dimension, min(terms, 400))
    return study.with_experiment(experiment.adding(experiment.cards[-1].successor(family)))

"""Keeps a card for the target and one for each model, in step with the study."""

from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QWidget

from basisgui.core.selection.orders import largest_within
from basisgui.core.study.card import MAX_CARDS
from basisgui.core.study.control import Control
from basisgui.core.study.experiment import Experiment
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.prediction import Prediction
from basisgui.core.study.study import Study
from basisgui.gui.cards.feature_card import FeatureCardView
from basisgui.gui.cards.fit_card import FitCardView
from basisgui.gui.cards.frame import CardFrame
from basisgui.gui.cards.model_card import ModelCard
from basisgui.gui.cards.target_card import TargetCard
from basisgui.gui.pages.scene import PENDING, Caption, Scene
from basisgui.gui.pages.selection import CardSelection
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button, set_tone

# What a new card tries, in this order.
_SUGGESTED = ("poly", "fourier", "spline", "rbf", "trig", "cosine", "tiles", "chebyshev")
# So that a new card is quick to fit.
_MOST_NEW_TERMS = 400
_VIEWS: dict[type[Experiment], type[ModelCard[Any]]] = {
    Fitting: FitCardView,
    Prediction: FeatureCardView,
    Control: FeatureCardView,
}


class CardStrip(QObject):
    """The cards are children of `holder`, which places them."""

    # Cards have come or gone.
    count_changed = Signal()

    def __init__(
        self,
        store: Store,
        selection: CardSelection,
        view_state: ViewState,
        player: QWidget,
        holder: QWidget,
    ) -> None:
        super().__init__(holder)
        self._store = store
        self._selection = selection
        self._view_state = view_state
        self._holder = holder
        self._is_blank = False
        self._marks_selection = False
        self.target = TargetCard(player)
        self.target.setParent(holder)
        self.cards: list[ModelCard[Any]] = []
        self.add = button("+", "Add a card", self.add_card, framed=True)
        self.add.setParent(holder)

        store.changed.connect(self._refresh)
        view_state.changed.connect(self._refresh)
        selection.changed.connect(self._show_selection)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)
        self._refresh()

    @property
    def frames(self) -> list[CardFrame]:
        """The card of each column of the plots."""
        return [self.target, *self.cards]

    @property
    def is_changing(self) -> bool:
        """Whether the captions are only passing ones, as while a slider or a sample is dragged."""
        is_dragging = QApplication.mouseButtons() != Qt.MouseButton.NoButton
        return self._is_blank or is_dragging

    def add_card(self) -> None:
        self._store.edit("add a card", _with_new_card)

    def set_target_in_line(self, in_line: bool) -> None:
        """Make the target one line of text, where it has no plots of its own."""
        self.target.set_in_line(in_line)
        self.add.setText("+ Add a card" if in_line else "+")

    def mark_selection(self, marked: bool) -> None:
        """Outline the selected card even if that is only the starred one."""
        self._marks_selection = marked
        self._show_selection()

    def show_scene(self, scene: Scene) -> None:
        self._is_blank = False
        self.target.show_caption(scene.target)
        for card, caption in zip(self.cards, scene.captions, strict=True):
            card.show_caption(caption)
        self._show_selection()

    def blank(self) -> None:
        """Take down the numbers of a study that is no longer the present one."""
        self._is_blank = True
        self.target.show_caption(Caption(self.target.title.text()))
        for card in self.cards:
            scores = tuple(score._replace(text="…") for score in card.caption.scores)
            card.show_caption(Caption("", scores=scores))

    def _refresh(self) -> None:
        experiment = self._store.study.experiment
        view = _VIEWS[type(experiment)]
        count = len(experiment.cards)
        had = len(self.cards)
        # Cards are used again, unless they are of another kind of experiment.
        kept = 0
        if all(type(card) is view for card in self.cards):
            kept = min(count, had)
        for card in self.cards[kept:]:
            # Its controls may commit as they lose the focus, and there is no such card any more.
            for control in card.findChildren(QWidget):
                control.blockSignals(True)
            card.hide()
            card.setParent(None)
            card.deleteLater()
        del self.cards[kept:]
        for position in range(kept, count):
            card = view(self._store, position)
            card.setParent(self._holder)
            card.show_caption(Caption("", scores=(PENDING,)))
            card.pressed.connect(partial(self._selection.pick, position))
            self.cards.append(card)
        for card in self.cards:
            card.refresh(self._view_state.look.theme)
            card.magnify(self._view_state.look.magnified)
        self.add.setEnabled(count < MAX_CARDS)
        if count != had or kept < count:
            self.count_changed.emit()

    def _follow_focus(self, _: QWidget | None, focused: QWidget | None) -> None:
        for position, card in enumerate(self.cards):
            if focused is not None and card.isAncestorOf(focused):
                self._selection.pick(position)

    def _show_selection(self) -> None:
        is_picked = self._selection.picked is not None
        is_marked = (is_picked or self._marks_selection) and len(self.cards) > 1
        for position, card in enumerate(self.cards):
            set_tone(card, "accent" if is_marked and position == self._selection.position else "")


def _with_new_card(study: Study) -> Study:
    """Return the study with a card of a family that it lacks, about as large as the others."""
    experiment = study.experiment
    present = {card.family.name for card in experiment.cards}
    families = experiment.families()
    offered = [name for name in _SUGGESTED if families[name].is_offered_in(experiment.dimension)]
    name = next((name for name in offered if name not in present), offered[0])
    terms = max(card.family.term_count(experiment.dimension) for card in experiment.cards)
    family = largest_within(families[name], experiment.dimension, min(terms, _MOST_NEW_TERMS))
    return study.with_experiment(experiment.adding(experiment.cards[-1].successor(family)))

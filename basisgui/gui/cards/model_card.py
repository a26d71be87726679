"""One model's card: its basis, order and options above its score."""

from functools import lru_cache, partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.catalogue import named_bases
from basisgui.core.errors import InputError
from basisgui.core.frozen import Path
from basisgui.core.limits import MAX_TERMS
from basisgui.core.selection.orders import largest_within
from basisgui.core.selection.rules import RULE_TITLES
from basisgui.core.study.card import MAX_CARDS, Card, Rule
from basisgui.gui.cards.chooser import BasisChooser
from basisgui.gui.cards.frame import ScoreCard
from basisgui.gui.cards.options import FIRST_RIDGE, CardOptions, slider
from basisgui.gui.pages.scene import Caption
from basisgui.gui.store import Store
from basisgui.gui.theme import Theme
from basisgui.gui.widgets.builders import button, holding, label, row, set_tip, swatch
from basisgui.gui.widgets.controls import IntBox

_SLIDER_ORDERS, _SLIDER_TERMS = 30, 450


class ModelCard(ScoreCard):
    """Shows whichever card stands at its position in the study."""

    def __init__(self, store: Store, position: int) -> None:
        super().__init__()
        self._store, self._position = store, position
        self._shown: object = None
        # The order on show: the card's own, or the last that its rule chose.
        self._order = 0
        self.setAccessibleName(f"card {position + 1}")
        self._swatch = label()
        self.basis = BasisChooser()
        self.basis.edited.connect(self._choose_basis)
        self.order = IntBox(0, MAX_TERMS)
        self.order.setObjectName("order")
        self.order.setAccessibleName("order")
        self.order.setKeyboardTracking(True)
        self.order.setFixedWidth(52)
        self.order.edited.connect(self._set_order)
        self.slider = slider("order", store, self._set_order)
        self.rules, self.actions_menu = QMenu(self), QMenu(self)
        self.rules.aboutToShow.connect(self._fill_rules)
        self.actions_menu.aboutToShow.connect(self._fill_actions)
        self.auto = button("auto", "Let a rule choose the order.", self.rules)
        self.auto.setCheckable(True)
        self.options = CardOptions(store, self._set)
        heading = row(
            self._swatch,
            self.basis,
            button("⋯", "Ridge, duplicate, remove", self.actions_menu),
            spacing=2,
        )
        heading.setStretch(1, 1)
        self._order_row = holding(
            row(label("order", "muted"), self.order, self.slider, self.auto, spacing=4)
        )
        self.lay_out(heading, self._order_row, self.scores, self.options)

    @property
    def card(self) -> Card:
        return self._store.study.cards[self._position]

    def refresh(self, theme: Theme) -> None:
        study, card = self._store.study, self.card
        state = (card, study.dimension, study.solver, study.view.page, theme)
        if state == self._shown and not self.options.complaining:
            return
        self._shown, basis, learning = state, card.basis, study.view.page == "values"
        self._swatch.setPixmap(swatch(theme.colour(card.colour)).pixmap(16, 16))
        self.basis.present(basis.name)
        set_tip(self._order_row, basis.order_meaning)
        self._order_row.setVisible(basis.lowest_order is not None)
        self.auto.setVisible(not learning)
        self.auto.setChecked(card.automatic)
        self._show_order(self._order if card.automatic and not learning else basis.order)
        self.options.show_card(card, study)

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        self.options.show_caption(caption)
        if self.card.automatic and caption.order is not None:
            self._show_order(caption.order)
        elif self.auto.isChecked() and self.auto.isVisible() and not self.order.hasFocus():
            self.order.clear()

    def _show_order(self, order: int) -> None:
        basis = self.card.basis.at_lowest_order()
        lowest = basis.order
        self._order = order = max(order, lowest)
        easy, most = _highest_orders(basis, self._store.study.dimension)
        with QSignalBlocker(self.order), QSignalBlocker(self.slider):
            if (self.order.minimum(), self.order.maximum()) != (lowest, max(most, order)):
                self.order.setRange(lowest, max(most, order))
            if not self.slider.isSliderDown():
                self.slider.setRange(lowest, max(easy, order))
            self.slider.setValue(order)
        self.order.present(order)

    def _set(self, name: str, path: Path, value: Any, gesture: object = None) -> None:
        try:
            card = self.card.setting(path, value)
        except InputError as error:
            self.options.complain(str(error))
        else:
            self._replace(name, card, gesture)

    def _replace(self, name: str, card: Card, gesture: object = None) -> None:
        self._store.edit(f"change {name}", lambda s: s.with_card(self._position, card), gesture)

    def _set_order(self, order: int, gesture: object = None) -> None:
        self._replace(
            "order", self.card.but(basis=self.card.basis.but(order=order), rule=None), gesture
        )

    def _set_rule(self, rule: Rule | None) -> None:
        """Leaving a rule keeps the order that it had chosen."""
        basis = self.card.basis.but(order=self._order)
        self._replace("the order's rule", self.card.but(basis=basis, rule=rule))

    def _choose_basis(self, name: str) -> None:
        old, basis = self.card.basis, named_bases()[name]
        if type(basis) is type(old):
            basis = basis.but(**{option: getattr(old, option) for option in old.option_names()})
        if basis.lowest_order is not None:
            most = largest_within(basis, self._store.study.dimension, MAX_TERMS).order
            order = 3 if old.lowest_order is None else old.order
            basis = basis.but(order=min(max(order, basis.lowest_order), most))
        self._set("basis", ("basis",), basis)

    def _fill_rules(self) -> None:
        self.rules.clear()
        for rule in (None, *RULE_TITLES):
            title = RULE_TITLES[rule] if rule else "hand"
            action = self.rules.addAction(f"By {title}", partial(self._set_rule, rule))
            action.setCheckable(True)
            action.setChecked(rule == self.card.rule)

    def _fill_actions(self) -> None:
        menu, store, position = self.actions_menu, self._store, self._position
        menu.clear()
        if store.study.view.page != "values":
            strength = 0 if self.card.ridge else FIRST_RIDGE
            ridge = menu.addAction("Ridge", lambda: self._set("ridge", ("ridge",), strength))
            ridge.setCheckable(True)
            ridge.setChecked(bool(self.card.ridge))
        duplicate = menu.addAction(
            "Duplicate",
            lambda: store.edit(
                "duplicate a card", lambda s: s.adding(s.cards[position], position + 1)
            ),
        )
        duplicate.setEnabled(len(store.study.cards) < MAX_CARDS)
        remove = menu.addAction(
            "Remove", lambda: store.edit("remove a card", lambda s: s.removing(position))
        )
        remove.setEnabled(len(store.study.cards) > 1)


@lru_cache(maxsize=128)
def _highest_orders(basis: Basis, dimension: int) -> tuple[int, int]:
    """The end of the slider, and of the spinner."""
    easy = min(_SLIDER_ORDERS, largest_within(basis, dimension, _SLIDER_TERMS).order)
    return easy, largest_within(basis, dimension, MAX_TERMS).order

"""What every model's card has: its basis, order and scores, and a button for all else."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, ClassVar, Generic, TypeVar, cast

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtWidgets import QMenu, QSlider, QWidget

from basisgui.core.bases.family import Family
from basisgui.core.errors import InputError
from basisgui.core.fields import declaration
from basisgui.core.frozen import Frozen, Path
from basisgui.core.limits import MAX_TERMS
from basisgui.core.selection.orders import largest_within
from basisgui.core.study.card import MAX_CARDS, Card
from basisgui.core.study.experiment import Experiment
from basisgui.core.study.typed import typed_family
from basisgui.gui.cards.chooser import BasisChooser
from basisgui.gui.cards.options import Option, OptionsPopup
from basisgui.gui.cards.score_card import ScoreCard
from basisgui.gui.store import Store
from basisgui.gui.theme import Theme
from basisgui.gui.widgets.boxes import IntBox, TextBox
from basisgui.gui.widgets.builders import (
    STRETCH,
    button,
    column,
    holding,
    label,
    row,
    set_text,
    set_tip,
)

AnyCard = TypeVar("AnyCard", bound=Card)

# The slider ends at this order, or where the terms would pass this many.
_SLIDER_ORDERS = 30
_SLIDER_TERMS = 450
# The order that a card gets when its last family had none.
_FIRST_ORDER = 3
# In pixels.
_ORDER_WIDTH = 52
_NUMBER_SIZE = 17
# The option of a typed family, which is the model itself and so stays in view.
_TYPED_TEXT = "text"


class ModelCard(ScoreCard, Generic[AnyCard]):
    """Shows whichever card stands at its position in the experiment in view."""

    # The place of the family in a card.
    family_path: ClassVar[Path]

    def __init__(self, store: Store, position: int) -> None:
        super().__init__()
        self._store = store
        self._position = position
        self._shown: object = None
        self.setAccessibleName(f"card {position + 1}")

        self._number = label(str(position + 1), name="number")
        self._number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.basis = BasisChooser(store.study.experiment.families())
        self.basis.edited.connect(self._choose_family)
        self.actions_menu = QMenu(self)
        self.actions_menu.aboutToShow.connect(self._fill_actions)
        more = button("⋯", tip="Duplicate or remove", action=self.actions_menu)
        heading = row(self._number, self.basis, more, spacing=4)
        heading.setStretch(1, 1)

        self.order = IntBox(0, MAX_TERMS)
        self.order.setObjectName("order")
        self.order.setAccessibleName("order")
        self.order.setKeyboardTracking(True)
        self.order.setFixedWidth(_ORDER_WIDTH)
        self.order.edited.connect(self._set_order)
        self.slider = self.new_slider("order", self._set_order)
        self.order_line = row(label("order", "muted"), self.order, self.slider, spacing=4)
        self._order_row = holding(self.order_line)

        self.typed = TextBox(selects_on_click=False)
        self.typed.edited.connect(self._set_typed_text)

        self.options = OptionsPopup(self, self.set_value)
        self.options_button = button(
            "Options…",
            "Log scales, a robust fit, constraints and other options.",
            self.open_options,
        )
        self.options_button.setObjectName("options")
        self.second_line.insertWidget(0, self.options_button)
        # For the rows that a kind of card keeps in view.
        self.own_rows = column(spacing=4)
        self._problem = label(tone="error", name="problem", small=True, wrap=True)
        self.passing.append(self._problem)
        controls = column(heading, self._order_row, self.typed, STRETCH, spacing=3)
        self.lay_out([controls, self.scores], self.own_rows, self._problem)

    @property
    def card(self) -> AnyCard:
        return cast(AnyCard, self._store.study.experiment.cards[self._position])

    def refresh(self, theme: Theme) -> None:
        """Show the card as the study has it now."""
        card = self.card
        state = (card, self._store.study.experiment.dimension, theme)
        if self.options.isVisible():
            self.options.present(self.offered_options())
        if state == self._shown and not self._problem.text():
            return
        self._shown = state
        family = card.family
        if self._number.property("ink") != card.colour:
            self._number.setProperty("ink", card.colour)
            self._number.style().polish(self._number)
        self.basis.offer_for(self._store.study.experiment.dimension)
        self.basis.present(family.name)
        self.options.heading.setText(f"Card {self._position + 1}: {family.title}")
        set_tip(self._order_row, family.order_meaning)
        self._order_row.setVisible(family.lowest_order is not None)
        self.typed.setVisible(_TYPED_TEXT in family.option_names())
        if _TYPED_TEXT in family.option_names():
            field = declaration(type(family), _TYPED_TEXT)
            self.typed.setAccessibleName(field.title)
            set_tip(self.typed, field.description)
            self.typed.present(getattr(family, _TYPED_TEXT))
        self.complain("")
        self.show_card(card)

    def magnify(self, factor: float) -> None:
        """Widen what does not grow with its text."""
        self.order.setFixedWidth(round(factor * _ORDER_WIDTH))
        self._number.setFixedSize(QSize(_NUMBER_SIZE, _NUMBER_SIZE) * factor)

    def show_card(self, card: AnyCard) -> None:
        """Show the order, and what is particular to this kind of card."""
        self.show_order(card.family.order)

    def offered_options(self) -> list[Option]:
        """Return the rows of the pop-up."""
        family = self.card.family
        names = [name for name in family.option_names() if name != _TYPED_TEXT]
        return [Option.of_field(family, name, self.family_path) for name in names]

    def open_options(self) -> None:
        self.options.present(self.offered_options())
        self.options.open()

    def show_order(self, order: int) -> None:
        family = self.card.family.at_lowest_order()
        order = max(order, family.order)
        easy, most = _highest_orders(family, self._store.study.experiment.dimension)
        with QSignalBlocker(self.order), QSignalBlocker(self.slider):
            if (self.order.minimum(), self.order.maximum()) != (family.order, max(most, order)):
                self.order.setRange(family.order, max(most, order))
            if not self.slider.isSliderDown():
                self.slider.setRange(family.order, max(easy, order))
            self.slider.setValue(order)
        self.order.present(order)

    def set_value(self, name: str, path: Path, value: Any, gesture: object = None) -> None:
        """Set a place in the card, as the edit of that name."""
        self.change(name, lambda card: card.setting(path, value), gesture)

    def change(self, name: str, change: Callable[[AnyCard], Card], gesture: object = None) -> None:
        """Make an edit of that name; if the card refuses it, say why."""
        try:
            card = change(self.card)
        except InputError as error:
            self.complain(str(error))
            return
        self._edit(f"change {name}", lambda each: each.with_card(self._position, card), gesture)

    def complain(self, text: str) -> None:
        """Say what is wrong: in the pop-up while that is open, and else on the card."""
        self.options.complain(text)
        set_text(self._problem, "" if self.options.isVisible() else text)

    def new_slider(self, name: str, move: Callable[[int, object], None]) -> QSlider:
        """`move` gets the value, and the slider itself while it is being dragged."""
        slider = QSlider(Qt.Orientation.Horizontal)
        slider.setAccessibleName(name)
        slider.setPageStep(1)
        slider.setMinimumWidth(30)
        slider.valueChanged.connect(
            lambda value: move(value, slider if slider.isSliderDown() else None)
        )
        slider.sliderReleased.connect(self._store.end_gesture)
        return slider

    def add_own_row(self, owner: type[Frozen], path: Path, control: TextBox) -> QWidget:
        """Add a row that stays in view, for a field of `owner`, and return it."""
        field = declaration(owner, str(path[-1]))
        control.setAccessibleName(field.title)
        control.edited.connect(lambda value: self.set_value(field.title, path, value))
        control.refused.connect(self.complain)
        holder = holding(row(label(field.title, "muted"), control, spacing=4))
        set_tip(holder, field.description)
        self.own_rows.addWidget(holder)
        return holder

    def _edit(
        self, name: str, change: Callable[[Experiment], Experiment], gesture: object = None
    ) -> None:
        self._store.edit(
            name, lambda study: study.with_experiment(change(study.experiment)), gesture
        )

    def _set_order(self, order: int, gesture: object = None) -> None:
        self.change("order", lambda card: card.at_order(order), gesture)

    def _set_typed_text(self, text: str) -> None:
        experiment = self._store.study.experiment
        name = self.typed.accessibleName()
        self.change(name, lambda card: card.with_family(typed_family(text, experiment)))

    def _choose_family(self, name: str) -> None:
        experiment = self._store.study.experiment
        old = self.card.family
        family = experiment.families()[name]
        # A basis and its -Q namesake share their options.
        if type(family) is type(old):
            family = family.but(**{option: getattr(old, option) for option in old.option_names()})
        if family.lowest_order is not None:
            most = largest_within(family, experiment.dimension, MAX_TERMS).order
            order = _FIRST_ORDER if old.lowest_order is None else old.order
            family = family.but(order=min(max(order, family.lowest_order), most))
        self.change("basis", lambda card: card.with_family(family))
        self.basis.present(self.card.family.name)

    def _fill_actions(self) -> None:
        menu = self.actions_menu
        position = self._position
        card = self.card
        count = len(self._store.study.experiment.cards)
        menu.clear()
        duplicate = menu.addAction(
            "Duplicate",
            lambda: self._edit("duplicate a card", lambda each: each.adding(card, position + 1)),
        )
        duplicate.setEnabled(count < MAX_CARDS)
        remove = menu.addAction(
            "Remove", lambda: self._edit("remove a card", lambda each: each.removing(position))
        )
        remove.setEnabled(count > 1)


@lru_cache(maxsize=128)
def _highest_orders(family: Family, dimension: int) -> tuple[int, int]:
    """Return the highest order of the slider, and that of the spin box."""
    easy = min(_SLIDER_ORDERS, largest_within(family, dimension, _SLIDER_TERMS).order)
    return easy, largest_within(family, dimension, MAX_TERMS).order

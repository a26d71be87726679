"""What every kind of experiment has: a note, and cards to compare."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Self

from pydantic import Field

from basisgui.core.bases.family import Family
from basisgui.core.frozen import Frozen
from basisgui.core.selection.orders import largest_within
from basisgui.core.study.card import MAX_CARDS, Card


class Experiment(Frozen):
    # A sentence on what to notice.
    note: str = Field(default="", max_length=1000)

    if TYPE_CHECKING:
        # Each kind declares this field, with its own type of card.
        @property
        def cards(self) -> Sequence[Card]: ...

    @property
    @abstractmethod
    def dimension(self) -> int:
        """The number of inputs."""

    @abstractmethod
    def families(self) -> Mapping[str, Family]:
        """Those that a card may have, by name."""

    def with_card(self, position: int, card: Card) -> Self:
        before, after = self.cards[:position], self.cards[position + 1 :]
        return self.but(cards=(*before, card.by_hand(), *after))

    def adding(self, card: Card, position: int = MAX_CARDS) -> Self:
        """With one more card, in a colour that is free."""
        taken = {other.colour for other in self.cards}
        card = card.by_hand().but(colour=min(set(range(MAX_CARDS)) - taken, default=0))
        return self.but(cards=(*self.cards[:position], card, *self.cards[position:]))

    def removing(self, position: int) -> Self:
        return self.but(cards=(*self.cards[:position], *self.cards[position + 1 :]))

    def with_equal_terms(self, budget: int) -> Self:
        """With each card at its highest order that has at most `budget` terms."""
        cards = [
            card.at_order(largest_within(card.family, self.dimension, budget).order)
            for card in self.cards
        ]
        return self.but(cards=cards)

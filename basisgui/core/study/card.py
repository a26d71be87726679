"""The cards of a study: each is one model to fit, or one set of features to learn with."""

from abc import abstractmethod
from typing import Annotated, Literal, Self

from pydantic import Field, PlainSerializer, PlainValidator

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.bases.family import Family
from basisgui.core.fitting.method import Method, parse_method
from basisgui.core.frozen import Frozen
from basisgui.core.selection.rules import Rule

MAX_CARDS = 8


def _method(value: object) -> Method:
    return value if isinstance(value, Method) else parse_method(str(value))


def _basis(value: object) -> Basis:
    return value if isinstance(value, Basis) else parse_basis(str(value))


class Card(Frozen):
    """What the cards of every kind of experiment share."""

    colour: int = Field(default=0, ge=0, lt=MAX_CARDS)

    @property
    @abstractmethod
    def family(self) -> Family: ...

    @abstractmethod
    def with_family(self, family: Family) -> Self:
        """The card with another family, or other options of its own family."""

    @abstractmethod
    def successor(self, family: Family) -> Self:
        """A plain card of another family, whose order is chosen as this one's is."""

    def by_hand(self) -> Self:
        """The card as the user's own, which no search will replace."""
        return self

    def at_order(self, order: int) -> Self:
        """The card with its order set by hand."""
        return self.with_family(self.family.but(order=order)).by_hand()


class FitCard(Card):
    """A method, and how its order is chosen."""

    method: Annotated[Method, PlainValidator(_method), PlainSerializer(str)]
    # None keeps the family's own order.
    rule: Rule | None = None
    penalty: float = Field(
        default=0.0,
        ge=0,
        le=1e100,
        title="order penalty λ",
        description="What one more order must gain in MSE. It chooses the order, not the weights.",
    )

    # For a card that the search for the best model fills, until the user edits it: whether it is
    # still waiting for that, or holds the search's star or another of its models; and why.
    search: Literal["waiting", "star", "other"] | None = None
    reason: str = Field(default="", max_length=300)

    @classmethod
    def waiting(cls, colour: int = 0) -> Self:
        """A card for the search to fill. Its method only holds the place."""
        return cls(method=parse_method("poly:1"), search="waiting", colour=colour)

    @property
    def family(self) -> Family:
        return self.method.family

    def by_hand(self) -> Self:
        return self.but(search=None, reason="")

    def with_family(self, family: Family) -> Self:
        return self.but(method=self.method.with_family(family))

    def successor(self, family: Family) -> Self:
        return self.but(method=Method(family=family)).by_hand()

    @property
    def has_automatic_order(self) -> bool:
        return self.rule is not None and self.family.lowest_order is not None

    def at_order(self, order: int) -> Self:
        return super().at_order(order).but(rule=None)


class FeatureCard(Card):
    """A basis as the features of a value function, and the step size to learn them with."""

    basis: Annotated[Basis, PlainValidator(_basis), PlainSerializer(str)]
    step_size: float | None = Field(
        default=None,
        gt=0,
        le=1e6,
        title="step α",
        description="The step size of learning. Unless given, it is one that suits the basis.",
    )

    @property
    def family(self) -> Basis:
        return self.basis

    def with_family(self, family: Family) -> Self:
        return self.but(basis=family)

    def successor(self, family: Family) -> Self:
        return self.but(basis=family, step_size=None)

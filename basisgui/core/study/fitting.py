"""The experiment of fitting: a target, how it is sampled, and the models to compare on it."""

from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import Field

from basisgui.core.bases.family import Family
from basisgui.core.data.array_source import ArraySource
from basisgui.core.data.dataset import Limit
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.fitting.families import named_families
from basisgui.core.fitting.problem import Solver
from basisgui.core.frozen import Choices, Frozen
from basisgui.core.limits import MAX_SAMPLES, MAX_TERMS
from basisgui.core.search.ranking import CARDS, Ranking
from basisgui.core.selection.orders import largest_within
from basisgui.core.study.card import FitCard
from basisgui.core.study.experiment import Experiment
from basisgui.core.tables.table_source import TableSource

Source = FormulaSource | TableSource | ArraySource

# A card that more inputs would give more terms than this takes a lower order.
_AFFORDABLE_TERMS = 500
_SOLVERS = {"stable": "Stable", "normal": "Normal equation"}


class Density(Frozen):
    """The settings of the Sample density page."""

    steps: tuple[Annotated[int, Field(ge=1, le=MAX_SAMPLES)], ...] = Field(
        default=(1, 3, 5, 10),
        min_length=1,
        max_length=6,
        title="keep every",
        description="A row for each: fit every k-th sample.",
    )
    draws: int | None = Field(
        default=None,
        ge=1,
        le=500,
        title="repeat draws",
        description="Refit to so many draws of the noise; split the error into bias² and variance.",
    )


class Fitting(Experiment):
    source: Source = Field(discriminator="kind")
    cards: tuple[FitCard, ...] = ()
    every: int = Field(
        default=1,
        ge=1,
        le=MAX_SAMPLES,
        title="keep every",
        description="Fit every k-th sample (on a grid, along each axis) and hold out the rest.",
    )
    hold_last: int = Field(
        default=0,
        ge=0,
        le=MAX_SAMPLES,
        title="hold out last",
        description="Leave so many samples at a table's end out of the fit, to try a forecast.",
    )
    # Ranges of a table's inputs. One is kept, but idle, while its column is no input.
    within: tuple[Limit, ...] = ()
    solver: Annotated[Solver, Choices("solver", lambda: _SOLVERS)] = Field(
        default="stable",
        title="solver",
        description="Orthogonal factorisations, or w = (XᵀX)⁻¹Xᵀy with all its failures.",
    )
    highest_order: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TERMS,
        title="top order",
        description="The highest order that convergence curves and automatic orders try.",
    )
    density: Density = Density()

    @classmethod
    def on_table(cls, source: TableSource) -> Self:
        """A fresh comparison on a table, whose cards the search for the best model will fill."""
        return cls(source=source, cards=tuple(FitCard.waiting(colour) for colour in range(CARDS)))

    @property
    def awaits_search(self) -> bool:
        return any(card.search == "waiting" for card in self.cards)

    @property
    def limits(self) -> tuple[Limit, ...]:
        """The ranges that the fit is limited to."""
        source = self.source
        if not (self.within and isinstance(source, TableSource)) or source.lacks_data:
            return ()
        return tuple(limit for limit in self.within if limit.name in source.observe().input_names)

    def limited(self, name: str, ends: tuple[float, float] | None) -> Self:
        """With the fit limited to a range of the named input; for None, to all of it."""
        others = [limit for limit in self.within if limit.name != name]
        return self.but(within=[*others, Limit(name, *sorted(ends))] if ends else others)

    @property
    def sampling(self) -> tuple[object, ...]:
        """All that decides which samples are fitted."""
        return self.source, self.every, self.hold_last, self.within

    def following(self, earlier: "Fitting") -> Self:
        """Where the samples are no longer the earlier ones, the search's cards wait for another.

        In more inputs than before, a card that has grown too large is made smaller.
        """
        if self.dimension > max(earlier.dimension, 2):
            cards = [_affordable(card, self.dimension) for card in self.cards]
            self = self.but(cards=cards)
        is_searched = any(card.search for card in self.cards)
        if not is_searched or self.sampling == earlier.sampling:
            return self
        return self.but(cards=[c.but(search="waiting") if c.search else c for c in self.cards])

    def with_found(self, ranking: Ranking) -> Self:
        """With the search's models in the waiting cards, in order. Any left over are removed."""
        own = [card.method for card in self.cards if not card.search]
        found = [
            FitCard(method=each.method, search="other" if place else "star", reason=each.reason)
            for place, each in enumerate(ranking.cards)
            if each.method not in own
        ]
        cards = []
        for card in self.cards:
            if not card.search:
                cards.append(card)
            elif found:
                cards.append(found.pop(0).but(colour=card.colour))
        return self.but(cards=cards)

    @property
    def dimension(self) -> int:
        return self.source.dimension

    def families(self) -> Mapping[str, Family]:
        return named_families()


def _affordable(card: FitCard, dimension: int) -> FitCard:
    """Return the card at an order that is quick to fit, and if need be in a leaner family."""
    if card.family.lowest_order is None:
        return card
    families = named_families()
    order = card.family.order
    # A tensor family falls back on its namesake of total degree.
    for family in (card.family, families[card.family.family], families["poly"]):
        lowered = largest_within(family, dimension, _AFFORDABLE_TERMS)
        terms = lowered.term_count(dimension)
        if family.works_in(dimension) and dimension < terms <= _AFFORDABLE_TERMS:
            lowered = lowered.but(order=min(order, lowered.order))
            return card if lowered == card.family else card.with_family(lowered)
    return card

"""Everything that the user has set, as one frozen value."""

from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import Field, model_validator

from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.fitting.solver import Solver
from basisgui.core.frozen import Frozen
from basisgui.core.learning.settings import Learning
from basisgui.core.limits import MAX_MAGNITUDE, MAX_SAMPLES, MAX_TERMS
from basisgui.core.selection.orders import largest_within
from basisgui.core.study.card import MAX_CARDS, Card
from basisgui.core.tables.columns import Columns
from basisgui.core.tables.table import Table
from basisgui.core.tables.table_source import TableSource

MAX_DRAWS = 500
Source = FormulaSource | TableSource
Page = Literal["compare", "convergence", "density", "values"]
Curve = Literal["training", "loo", "true"]
Estimate = Literal["learned", "fixed_point", "best"]


class Density(Frozen):
    """The sample-density experiment."""

    steps: tuple[Annotated[int, Field(ge=1, le=MAX_SAMPLES)], ...] = Field(
        default=(1, 3, 5, 10), min_length=1, max_length=6
    )
    # How many draws of the noise to overlay, if any.
    draws: int | None = Field(default=None, ge=1, le=MAX_DRAWS)


class View(Frozen):
    """What is being looked at; changing it is not an edit."""

    page: Page = "compare"
    errors: bool = False
    overlay: bool = False
    bands: bool = False
    curves: tuple[Curve, ...] = ("training", "loo")
    against: Literal["terms", "order"] = "terms"
    estimate: Estimate = "learned"
    arrows: bool = False
    # What a click on the grid places.
    placing: Literal["forbidden", "target"] = "forbidden"
    # How far learning is shown; None for to the end.
    episode: int | None = Field(default=None, ge=0)
    # Where the fits are read off: a coordinate per input.
    at: tuple[Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)], ...] = ()


class Study(Frozen):
    # A sentence on what to notice.
    note: str = Field(default="", max_length=1000)
    source: Source = Field(discriminator="kind")
    every: int = Field(default=1, ge=1, le=MAX_SAMPLES)
    solver: Solver = "stable"
    cards: tuple[Card, ...] = Field(min_length=1, max_length=MAX_CARDS)
    # The end of sweeps and automatic choices; None suits it to the basis and the samples.
    highest_order: int | None = Field(default=None, ge=1, le=MAX_TERMS)
    density: Density = Density()
    learning: Learning = Learning()
    view: View = View()

    @model_validator(mode="after")
    def _can_be_drawn(self) -> Self:
        if self.source.dimension > 2:
            raise ValueError("The window takes one or two inputs; the command line takes more.")
        return self

    @property
    def dimension(self) -> int:
        """The number of inputs on the page that is shown."""
        return (self.learning.current if self.view.page == "values" else self.source).dimension

    def looking(self, **changes: Any) -> Self:
        return self.but(view=self.view.but(**changes))

    def with_source(self, source: Source) -> Self:
        """An example's note is about its own target, and goes with it."""
        return self.but(source=source, note="", view=self.view.but(at=()))

    def with_data(self, source: TableSource) -> Self:
        """A fresh comparison on a table: a few unlike families, each choosing its own order."""
        names = ("poly", "cosine" if source.dimension > 1 else "fourier", "spline")
        cards = [
            Card(basis=parse_basis(name, needs_order=False).but(order=3), rule="loo", colour=colour)
            for colour, name in enumerate(names)
        ]
        return type(self)(source=source, cards=tuple(cards), learning=self.learning.but(note=""))

    def with_true_values(self) -> Self:
        """The world's exact values as the data of the Compare page, under the same cards."""
        process = self.learning.current.process()
        names = ("x", "y", "value") if self.learning.world == "grid" else ("state", "value")
        lines = np.arange(1, len(process.values) + 1)
        table = Table(names, (*process.coordinates, process.values), (False,) * len(names), lines)
        layout = Columns(inputs=tuple(range(len(names) - 1)), output=len(names) - 1)
        source = TableSource(name="True state values", table=table, layout=layout)
        return self.with_source(source).but(every=1).looking(page="compare")

    def with_card(self, position: int, card: Card) -> Self:
        return self.but(cards=(*self.cards[:position], card, *self.cards[position + 1 :]))

    def adding(self, card: Card, position: int = MAX_CARDS) -> Self:
        """With one more card, in a colour that is free."""
        taken = {other.colour for other in self.cards}
        card = card.but(colour=min(set(range(MAX_CARDS)) - taken, default=0))
        return self.but(cards=(*self.cards[:position], card, *self.cards[position:]))

    def removing(self, position: int) -> Self:
        return self.but(cards=(*self.cards[:position], *self.cards[position + 1 :]))

    def with_equal_terms(self, budget: int) -> Self:
        cards = [
            card.but(basis=largest_within(card.basis, self.dimension, budget), rule=None)
            for card in self.cards
        ]
        return self.but(cards=cards)

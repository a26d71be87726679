"""One model in a comparison: a basis, how its order is chosen, and its ridge."""

from typing import Annotated, Literal

from pydantic import Field, PlainSerializer, PlainValidator

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.fitting.solver import Ridge
from basisgui.core.frozen import Frozen

MAX_CARDS = 8
Rule = Literal["loo", "aicc", "bic", "penalty"]


def _basis(value: object) -> Basis:
    return value if isinstance(value, Basis) else parse_basis(str(value))


class Card(Frozen):
    basis: Annotated[Basis, PlainValidator(_basis), PlainSerializer(str)]
    # None keeps the basis's own order.
    rule: Rule | None = None
    # λ in the "penalty" rule's cost, MSE + λ·order.
    penalty: float = Field(default=0.0, ge=0, le=1e100)
    ridge: Ridge = 0.0
    # For learning; None takes a default that suits the basis.
    step_size: float | None = Field(default=None, gt=0, le=1e6)
    colour: int = Field(default=0, ge=0, lt=MAX_CARDS)

    @property
    def automatic(self) -> bool:
        return self.rule is not None and self.basis.lowest_order is not None

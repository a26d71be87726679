"""Terms that the user types, in their own inputs."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from pydantic import Field, field_validator

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design
from basisgui.core.bases.family import Family
from basisgui.core.data.domain import Domain, input_names
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, substitute
from basisgui.core.formula.functions import evaluate, inputs_used
from basisgui.core.formula.typed import Inputs, count_terms, read_terms, written
from basisgui.core.formula.words import find_words
from basisgui.core.limits import MAX_MAGNITUDE, MAX_TERMS_LENGTH
from basisgui.core.text import point_text

_HEADING_LENGTH = 40


@dataclass(eq=False)
class TypedDesign(Design):
    trees: Sequence[Expression]
    inputs: Inputs
    unscaled = True

    @property
    def count(self) -> int:
        return len(self.trees)

    @cached_property
    def constant(self) -> Array | None:
        for position, tree in enumerate(self.trees):
            if not inputs_used(tree) and (value := float(evaluate(tree, {}))):
                return np.eye(1, self.count, position)[0] / value
        return None

    def columns(self, points: Coordinates) -> Array:
        inputs = dict(zip(self.inputs.symbols, points, strict=True))
        return np.array([evaluate(tree, inputs) for tree in self.trees])

    def checked_columns(self, points: Coordinates) -> Array:
        columns = self.columns(points)
        if not (usable := np.abs(columns) <= MAX_MAGNITUDE).all():
            term, point = np.argwhere(~usable)[0]
            place = point_text(self.inputs.printed.values(), [x[point] for x in points])
            fault = "too large" if np.isfinite(columns[term, point]) else "undefined or infinite"
            text = written(self.trees[term], self.inputs)
            raise InputError(f"The term {text} is {fault} at {place}.")
        return columns


class TypedText(Family):
    """A family whose members are typed: their text is all that a spec holds."""

    lowest_order = None

    order: int = Field(default=0, ge=0, le=0)
    text: str
    # The inputs' names in the data, once the text is tied to them.
    columns: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.family}:{self.text}"

    @property
    def heading(self) -> str:
        """The text itself, if it is short enough for a legend."""
        return self.text if len(self.text) <= _HEADING_LENGTH else self.title

    def option_words(self) -> list[str]:
        return []

    def from_spec(self, rest: str, needs_order: bool) -> Self:
        return self.but(text=rest)

    def inputs(self, dimension: int) -> Inputs:
        symbols = input_names(dimension)
        return Inputs(symbols, self.columns or symbols)

    @abstractmethod
    def reading(self, dimension: int) -> str:
        """How the text was read, with nothing left implicit."""


class TypedTerms(TypedText, Basis):
    family = "terms"
    family_title = "Typed terms"
    description = "Your own terms, such as 1; x; exp(−x)"

    text: str = Field(
        default="1; x", title="terms", description="Formulas, separated by semicolons."
    )

    @field_validator("text")
    @classmethod
    def _short_enough(cls, text: str) -> str:
        if len(text) > MAX_TERMS_LENGTH:
            raise ValueError(f"The terms are longer than {MAX_TERMS_LENGTH:,} characters.")
        return text

    def for_variables(self, inputs: Sequence[str], output: str) -> Self:
        # Terms that are typed in x and y keep those names in their labels.
        symbols = input_names(len(inputs))
        if find_words(self.text, symbols, inputs) == find_words(self.text, symbols, symbols):
            inputs = ()
        return self.but(columns=inputs)

    def reading(self, dimension: int) -> str:
        inputs = self.inputs(dimension)
        return "; ".join(written(tree, inputs) for tree in read_terms(self.text, inputs))

    def term_count(self, dimension: int) -> int:
        return count_terms(self.text, self.inputs(dimension))

    def design(self, domain: Domain) -> TypedDesign:
        inputs = self.inputs(len(domain))
        return TypedDesign(read_terms(self.text, inputs), inputs)

    def labels(self, domain: Domain) -> list[str]:
        inputs = self.inputs(len(domain))
        return [written(tree, inputs) for tree in read_terms(self.text, inputs)]

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        inputs = self.inputs(len(domain))
        replacements = dict(zip(inputs.symbols, variables, strict=True))
        return [substitute(tree, replacements) for tree in read_terms(self.text, inputs)]

"""Terms that the user types, in their own inputs."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Self

import numpy as np
from pydantic import Field, field_validator

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design
from basisgui.core.data.domain import Domain, input_names
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, substitute
from basisgui.core.formula.functions import evaluate, inputs_used
from basisgui.core.formula.notation import READING
from basisgui.core.formula.reading import read_formula
from basisgui.core.limits import MAX_MAGNITUDE, MAX_TERMS


@dataclass(eq=False)
class TypedDesign(Design):
    trees: list[Expression]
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
        inputs = dict(zip(input_names(len(points)), points, strict=True))
        return np.array([evaluate(tree, inputs) for tree in self.trees])

    def checked_columns(self, points: Coordinates) -> Array:
        columns = self.columns(points)
        if not (usable := np.abs(columns) <= MAX_MAGNITUDE).all():
            term, point = np.argwhere(~usable)[0]
            inputs = zip(input_names(len(points)), points, strict=True)
            place = ", ".join(f"{name} = {x[point]:.10g}" for name, x in inputs)
            fault = "too large" if np.isfinite(columns[term, point]) else "undefined or infinite"
            raise InputError(f"The term {READING.text(self.trees[term])} is {fault} at {place}.")
        return columns


class Typed(Basis):
    family = "terms"
    family_title = "Typed terms"
    description = "Your own terms, such as 1; x; exp(−x)"
    lowest_order = None

    order: int = Field(default=0, ge=0, le=0)
    text: str = Field(
        default="1; x", title="terms", description="Formulas, separated by semicolons."
    )

    @field_validator("text")
    @classmethod
    def _readable(cls, text: str) -> str:
        _read(text)
        return text

    def __str__(self) -> str:
        return f"{self.family}:{self.text}"

    def option_words(self) -> list[str]:
        return []

    def from_spec(self, rest: str, needs_order: bool) -> Self:
        return self.but(text=rest)

    def term_count(self, dimension: int) -> int:
        return len(_split(self.text))

    def design(self, domain: Domain) -> TypedDesign:
        trees, known = _read(self.text), input_names(len(domain))
        if unknown := set().union(*map(inputs_used, trees)) - set(known):
            raise InputError(
                f"The terms use {min(unknown)}, but the inputs are: {', '.join(known)}."
            )
        return TypedDesign(trees)

    def labels(self, domain: Domain) -> list[str]:
        return [READING.text(tree) for tree in _read(self.text)]

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        replacements = dict(zip(input_names(len(domain)), variables, strict=True))
        return [substitute(tree, replacements) for tree in _read(self.text)]


def _split(text: str) -> list[str]:
    """At semicolons; or without any, at commas that are neither decimal nor inside brackets."""
    text = text.replace("；", ";")
    if ";" not in text:
        depths = accumulate((c in "([{") - (c in ")]}") for c in text)
        outside = "".join(c if depth == 0 else " " for c, depth in zip(text, depths, strict=True))
        for comma in re.finditer(r"(?<!\d),|,(?!\d)", outside):
            text = f"{text[: comma.start()]};{text[comma.end() :]}"
    return [part.strip() for part in text.split(";") if part.strip()]


def _read(text: str) -> list[Expression]:
    parts = _split(text)
    if not 0 < len(parts) <= MAX_TERMS:
        raise InputError(f"Type 1 to {MAX_TERMS:,} terms, separated by semicolons: 1; x; exp(-x).")
    trees = []
    for number, part in enumerate(parts, start=1):
        try:
            trees.append(read_formula(part, numbered_inputs=True))
        except InputError as error:
            raise InputError(f"Term {number}: {error}") from None
    return trees

"""What every family of models provides: its name, its order, its options and its spec."""

import difflib
import re
from abc import abstractmethod
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import ClassVar, Self, TypeVar

from pydantic import Field, field_validator

from basisgui.core.data.samples import Samples
from basisgui.core.data.variable import Variable
from basisgui.core.errors import InputError
from basisgui.core.formula.reading import read_number
from basisgui.core.frozen import Frozen
from basisgui.core.limits import MAX_TERMS
from basisgui.core.text import shortest

AnyFamily = TypeVar("AnyFamily", bound="Family")


class Family(Frozen):
    """A family at an order. Fields with a title are its options: forms and specs follow them."""

    family: ClassVar[str]
    family_title: ClassVar[str]
    description: ClassVar[str]
    # None for a family that has no order.
    lowest_order: ClassVar[int | None] = 0
    order_meaning: ClassVar[str] = "The highest degree or frequency."
    # The highest order worth trying unasked in one input.
    highest_useful_order: ClassVar[int] = 100
    # Whether the terms of each order are among those of the next.
    nested: ClassVar[bool] = False
    # Whether the samples set its flexibility, so that it has no form of its own.
    is_nonparametric: ClassVar[bool] = False
    # Options that leave a stable fit without ridge as it is.
    feature_options: ClassVar[tuple[str, ...]] = ()
    # Options of a method that it has no use for, which its card does not offer.
    unused_options: ClassVar[tuple[str, ...]] = ()
    # The numbers of inputs that it works in; None for any.
    dimensions: ClassVar[tuple[int, ...] | None] = None

    order: int = Field(ge=0)

    @field_validator("order")
    @classmethod
    def _bounded(cls, order: int) -> int:
        if order > MAX_TERMS:
            raise ValueError(f"Order {order} has more than the limit of {MAX_TERMS:,} terms.")
        return order

    @classmethod
    def variants(cls) -> list[Self]:
        """One member for each name that the family goes by."""
        return [cls(order=cls.lowest_order or 0)]

    @property
    def name(self) -> str:
        """What a spec starts with."""
        return self.family

    @property
    def title(self) -> str:
        return self.family_title

    @property
    def heading(self) -> str:
        """The title, with the order if there is one."""
        if self.lowest_order is None:
            return self.title
        return f"{self.title} {self.order}"

    @property
    def summary(self) -> str:
        """A line on what the family is good for."""
        return self.description

    @property
    def order_if_any(self) -> int | None:
        return None if self.lowest_order is None else self.order

    @property
    def prior_cost(self) -> float:
        """The log of the odds against this member before any values are seen: 1 for each order."""
        return self.order_if_any or 0

    def at_lowest_order(self) -> Self:
        return self.but(order=self.lowest_order or 0)

    @abstractmethod
    def term_count(self, dimension: int) -> int:
        """Found without building the terms, so that an absurd order is refused at once."""

    def works_in(self, dimension: int) -> bool:
        return self.dimensions is None or dimension in self.dimensions

    def is_offered_in(self, dimension: int) -> bool:
        """Whether it works, and has an order within the limit on terms that follows every input."""
        if dimension <= 2 or self.lowest_order is None or not self.works_in(dimension):
            return self.works_in(dimension)
        counts = (self.but(order=self.lowest_order + k).term_count(dimension) for k in range(2))
        return any(dimension < count <= MAX_TERMS for count in counts)

    def highest_order(self, dimension: int) -> int:
        """The limit on the order in so many inputs, apart from that on the terms."""
        return MAX_TERMS

    def for_variables(self, inputs: Sequence[str], output: str) -> Self:
        """The member for data with these names, which a typed text may use."""
        return self

    def output_scale(self, dimension: int) -> str | None:
        """The scale of the output, if the member itself sets one."""
        return None

    def check_size(self, dimension: int) -> None:
        if not self.works_in(dimension):
            needed = " or ".join(map(str, self.dimensions or ()))
            raise InputError(f"{self.title} needs {needed} inputs, not {dimension}.")
        if self.term_count(dimension) > MAX_TERMS:
            raise InputError(f"{str(self)[:40]} has more than the limit of {MAX_TERMS:,} terms.")

    def adapted(self, samples: Samples, inputs: Sequence[Variable]) -> Self:
        """The member to fit to these samples.

        Options that were left to the data are filled in, and an order that the samples are too
        far apart for is lowered.
        """
        return self

    def __str__(self) -> str:
        """The spec, which `parse_family` reads back."""
        head = self.name if self.lowest_order is None else f"{self.name}:{self.order}"
        return ",".join([head, *option_texts(self)])

    def option_words(self) -> list[str]:
        """A few words, such as "degree 2", for each option that is not at its default."""
        return [text.removesuffix("=true").replace("=", " ") for text in option_texts(self)]

    def from_spec(self, rest: str, needs_order: bool) -> Self:
        """The member that a spec names, given all that follows the name and its colon."""
        order, *options = (part.strip() for part in rest.lower().split(","))
        if not order and needs_order and self.lowest_order is not None:
            raise InputError(f"The basis needs an order, as in {self.name}:4.")
        if order and not (order.isdecimal() and len(order) < 20):
            head = f"{self.name}:{order}"[:40]
            raise InputError(f"The order in '{head}' should be a whole number, 0 or more.")
        settings = {}
        for option in options:
            key, _, text = (part.strip() for part in option.partition("="))
            if key not in self.option_names():
                known = ", ".join(self.option_names()) or "none"
                raise UnknownOption(
                    f"{self.name} has no option '{key[:40]}'; its options are: {known}."
                )
            settings[key] = option_value(text)
        return self.but(order=order or self.order, **settings)


class UnknownOption(InputError):
    """A spec names an option that its family lacks."""


def parse_family(spec: str, named: Mapping[str, AnyFamily], needs_order: bool = True) -> AnyFamily:
    """Read NAME[:ORDER][,option=value…], where NAME is one of `named`."""
    name = family_name(spec)
    if name not in named:
        close = difflib.get_close_matches(name, named, n=1)
        advice = f"try {close[0]}" if close else f"choose from {', '.join(named)}"
        if (joined := re.fullmatch(r"([a-z-]+)\W?(\d{1,4})", name)) and joined[1] in named:
            advice = f"try {joined[1]}:{joined[2]}"
        raise InputError(f"Unknown basis '{name[:40]}': {advice}.")
    rest = spec.removeprefix(_head(spec)).removeprefix(":")
    return named[name].from_spec(rest, needs_order)


def family_name(spec: str) -> str:
    """Return the NAME that a spec starts with."""
    return _head(spec).strip().lower()


def _head(spec: str) -> str:
    return spec.partition(",")[0].partition(":")[0]


def option_value(text: str) -> str | float:
    """The number that an option's text stands for; any other text is for its field to read."""
    is_word = text.isalpha() and text not in ("pi", "π")
    if not is_word:
        with suppress(InputError):
            return read_number(text)
    return text


def option_texts(settings: Frozen) -> list[str]:
    """name=value, for each option that differs from its default."""
    fields = type(settings).model_fields
    values = {name: getattr(settings, name) for name in settings.option_names()}
    return [
        f"{name}={_value_text(value)}"
        for name, value in values.items()
        if value != fields[name].default
    ]


def _value_text(value: object) -> str:
    match value:
        case bool():
            return str(value).lower()
        case int() | float():
            return shortest(value)
        case tuple():
            return "/".join(map(_value_text, value))
    return str(value)

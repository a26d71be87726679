"""What every family of bases provides, and the parts that most of them share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, Self

from pydantic import Field, field_validator

from basisgui.core.arrays import Array
from basisgui.core.bases.design import Design, ProductDesign
from basisgui.core.bases.factors import Factors
from basisgui.core.bases.terms import Terms, count_degrees, degree_terms
from basisgui.core.data.domain import UNIT, Domain, Interval, input_names
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, product
from basisgui.core.frozen import Frozen
from basisgui.core.limits import MAX_TERMS
from basisgui.core.text import shortest


class Basis(Frozen):
    """A family at an order. Fields with a title are its options: forms and specs follow them."""

    family: ClassVar[str]
    family_title: ClassVar[str]
    description: ClassVar[str]
    # None for a family that has no order.
    lowest_order: ClassVar[int | None] = 0
    order_meaning: ClassVar[str] = "The highest degree or frequency."
    # The highest order worth trying unasked in one input.
    reach: ClassVar[int] = 100
    # Whether the terms of each order are among those of the next.
    nested: ClassVar[bool] = False
    # Options that leave a stable fit without ridge as it is.
    feature_options: ClassVar[tuple[str, ...]] = ()

    order: int = Field(ge=0)

    @field_validator("order")
    @classmethod
    def _bounded(cls, order: int) -> int:
        if order > MAX_TERMS:
            raise ValueError(f"Order {order} has more than the limit of {MAX_TERMS:,} terms.")
        return order

    @classmethod
    def variants(cls) -> list[Self]:
        """One basis for each name that the family goes by."""
        return [cls(order=cls.lowest_order or 0)]

    @classmethod
    def option_names(cls) -> list[str]:
        return [name for name, field in cls.model_fields.items() if field.title]

    @property
    def name(self) -> str:
        return self.family

    @property
    def title(self) -> str:
        return self.family_title

    @property
    def order_if_any(self) -> int | None:
        return None if self.lowest_order is None else self.order

    def at_lowest_order(self) -> Self:
        return self.but(order=self.lowest_order or 0)

    @property
    def heading(self) -> str:
        return self.title if self.lowest_order is None else f"{self.title} {self.order}"

    @property
    def summary(self) -> str:
        return self.description

    def __str__(self) -> str:
        options = [
            f"{name}={str(value).lower() if isinstance(value, bool) else shortest(value)}"
            for name in self.option_names()
            if (value := getattr(self, name)) != type(self).model_fields[name].default
        ]
        return ",".join([f"{self.name}:{self.order}", *options])

    @abstractmethod
    def term_count(self, dimension: int) -> int:
        """Found without building the terms, so that an absurd order is refused at once."""

    @abstractmethod
    def design(self, domain: Domain) -> Design:
        """The functions that the stable solver works with."""

    def features(self, domain: Domain) -> Design:
        """The basis's own functions on the unit box; they span what `design` spans."""
        return self.design(domain)

    def labelled(self, domain: Domain) -> Design:
        """The functions whose weights are reported; they too span what `design` spans."""
        return self.design(domain)

    def into_design(self, domain: Domain, labelled: bool = False) -> Array | None:
        """The (m, m) matrix that takes weights of the features, or of the labelled functions, to
        the design's; None where they are the same.
        """
        return None

    @abstractmethod
    def labels(self, domain: Domain) -> list[str]:
        """The name of the term that each reported weight belongs to."""

    def scaling(self, domain: Domain) -> str:
        """The definition of any scaled inputs that the labels use."""
        return ""

    def feature_labels(self, domain: Domain) -> tuple[list[str], str]:
        """The labels and scaling of the features, where weights are reported for other terms."""
        return self.labels(domain), self.scaling(domain)

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        """What the features are functions of, in terms of the inputs."""
        return list(inputs)

    @abstractmethod
    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        """The features as formulas."""

    def check_size(self, dimension: int) -> None:
        if self.term_count(dimension) > MAX_TERMS:
            raise InputError(f"{str(self)[:40]} has more than the limit of {MAX_TERMS:,} terms.")


class ProductBasis(Basis):
    """A basis whose terms are sums of products of one-dimensional factors."""

    @abstractmethod
    def factors(self, interval: Interval, dimension: int) -> Factors:
        """The factors of one input."""

    @abstractmethod
    def terms(self, dimension: int) -> Terms: ...

    def design(self, domain: Domain) -> ProductDesign:
        dimension = len(domain)
        self.check_size(dimension)
        factors = {interval: self.factors(interval, dimension) for interval in set(domain)}
        return ProductDesign(domain, [factors[span] for span in domain], self.terms(dimension))

    def features(self, domain: Domain) -> ProductDesign:
        return self.design(domain)

    def labels(self, domain: Domain) -> list[str]:
        return product_labels(self.design(domain), unit_names(domain), "·")

    def scaling(self, domain: Domain) -> str:
        inputs = zip(unit_names(domain), input_names(len(domain)), domain, strict=True)
        return ", ".join(
            f"{u} = {_shifted(x, interval.low)}/{interval.width:.12g}".removesuffix("/1")
            for u, x, interval in inputs
            if u != x
        )

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        return [(x - span.low) / span.width for x, span in zip(inputs, domain, strict=True)]

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        design = self.features(domain)
        factors = [each.expressions(u) for each, u in zip(design.factors, variables, strict=True)]
        return [product(map(list.__getitem__, factors, row)) for row in design.terms.index.tolist()]


class GradedBasis(ProductBasis):
    """A basis with a degree per input: limited in total, or each on its own under a -q name."""

    nested = True

    tensor: bool = False

    @classmethod
    def variants(cls) -> list[Self]:
        return [cls(order=0), cls(order=0, tensor=True)]

    @property
    def name(self) -> str:
        return self.family + ("-q" if self.tensor else "")

    @property
    def title(self) -> str:
        return self.family_title + ("-Q" if self.tensor else "")

    @property
    def summary(self) -> str:
        return (
            "The same, up to the order in each input: more terms"
            if self.tensor
            else self.description
        )

    def term_count(self, dimension: int) -> int:
        return count_degrees(self.order, dimension, self.tensor)

    def terms(self, dimension: int) -> Terms:
        return degree_terms(self.order, dimension, self.tensor)


def unit_names(domain: Domain) -> list[str]:
    """u and v for inputs that are scaled; x and y where they run over [0, 1] as they are."""
    inputs = zip(input_names(len(domain)), domain, strict=True)
    return [x if span == UNIT else x.translate(str.maketrans("xy", "uv")) for x, span in inputs]


def product_labels(design: ProductDesign, names: Sequence[str], times: str) -> list[str]:
    labels = []
    for row in design.terms.index.tolist():
        parts = (f.label(i, name) for f, i, name in zip(design.factors, row, names, strict=True))
        labels.append(times.join(filter(None, parts)) or "1")
    return labels


def _shifted(name: str, low: float) -> str:
    return name if low == 0 else f"({name} {'−' if low > 0 else '+'} {shortest(abs(low))})"

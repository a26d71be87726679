"""What every linear basis provides, and the parts that most of them share."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import ClassVar, NamedTuple, Self

from basisgui.core.arrays import Array
from basisgui.core.bases.design import Design, ProductDesign
from basisgui.core.bases.factors import Factors
from basisgui.core.bases.family import Family
from basisgui.core.bases.terms import Terms, count_degrees, degree_terms
from basisgui.core.data.domain import UNIT, Domain, Interval, input_names
from basisgui.core.data.samples import Samples
from basisgui.core.formula.expression import Expression, product
from basisgui.core.text import shortest


class Refined(NamedTuple):
    """Weights that are right to their last digits."""

    weights: Array
    # The sum of squared residuals, each divided by its row's scale.
    squares: float


class Basis(Family):
    """A family whose members are weighted sums of a fixed list of terms."""

    # Whether its design is a product of polynomials, which exports write by Horner's scheme.
    is_polynomial: ClassVar[bool] = False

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

    def labelled_weights(self, domain: Domain, coefficients: Array) -> Array:
        """Coefficients of the design's terms, along the first axis, as weights of the labelled."""
        return coefficients.copy()

    def refine(
        self, domain: Domain, samples: Samples, coefficients: Array, covariance_root: Array
    ) -> Refined | None:
        """More exact weights than `labelled_weights` gives, for least squares of full rank."""
        return None

    def weight_notes(self, domain: Domain, weights: Array, largest_value: float) -> list[str]:
        """What to beware of in using these weights, where the values reach this size."""
        return []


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
            f"{u} = {shifted(x, interval.low)}/{interval.width:.12g}".removesuffix("/1")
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


def shifted(name: str, low: float) -> str:
    return name if low == 0 else f"({name} {'−' if low > 0 else '+'} {shortest(abs(low))})"

"""What every linear basis provides, and the parts that most of them share."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from functools import lru_cache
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


class Choosable(NamedTuple):
    """The terms that a sparse fit chooses among."""

    design: Design
    # Gives their labels, and the definition of any scaled inputs in those.
    labels: Callable[[], tuple[list[str], str]]
    # Whether the design's variables are the inputs themselves, and not the basis's `variables`.
    is_in_inputs: bool = False


class Basis(Family):
    """A family whose members are weighted sums of a fixed list of terms."""

    # Whether its design is a product of polynomials, which exports write by Horner's scheme.
    is_polynomial: ClassVar[bool] = False

    @abstractmethod
    def design(self, domain: Domain) -> Design:
        """Return the functions that the stable solver works with."""

    def features(self, domain: Domain) -> Design:
        """Return the basis's own functions on the unit box; they span what `design` spans."""
        return self.design(domain)

    def labelled(self, domain: Domain) -> Design:
        """Return the functions whose weights are reported. They span what `design` spans."""
        return self.design(domain)

    def choosable(self, domain: Domain) -> Choosable:
        """Return the terms for a sparse fit; by default the labelled ones."""
        return Choosable(self.labelled(domain), lambda: (self.labels(domain), self.scaling(domain)))

    def into_design(self, domain: Domain, labelled: bool = False) -> Array | None:
        """Return the (m, m) matrix that takes weights of the features to those of the design.

        With `labelled`, it takes those of the labelled functions. It is None where none is needed.
        """
        return None

    @abstractmethod
    def labels(self, domain: Domain) -> list[str]:
        """Return the name of the term that each reported weight belongs to."""

    def scaling(self, domain: Domain) -> str:
        """Return the definition of any scaled inputs that the labels use."""
        return ""

    def feature_labels(self, domain: Domain) -> tuple[list[str], str]:
        """Return the labels and scaling of the features, which may differ from `labels`."""
        return self.labels(domain), self.scaling(domain)

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        """Return the variables of the features, as formulas in the inputs."""
        return list(inputs)

    @abstractmethod
    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        """Return the features as formulas."""

    def labelled_weights(self, domain: Domain, coefficients: Array) -> Array:
        """Return the reported weights, given the design's coefficients along the first axis."""
        return coefficients.copy()

    def refine(
        self, domain: Domain, samples: Samples, coefficients: Array, covariance_root: Array
    ) -> Refined | None:
        """Return more exact weights for least squares of full rank, if there is a way to."""
        return None

    def weight_notes(self, domain: Domain, weights: Array, largest_value: float) -> list[str]:
        """Return any warnings about using these weights, for values up to this size."""
        return []


class ProductBasis(Basis):
    """A basis whose terms are sums of products of one-dimensional factors."""

    @abstractmethod
    def factors(self, interval: Interval, dimension: int) -> Factors:
        """Return the factors of one input."""

    @abstractmethod
    def terms(self, dimension: int) -> Terms:
        """Return which products of the factors make up each term."""

    def design(self, domain: Domain) -> ProductDesign:
        return _product_design(self, tuple(domain))

    def features(self, domain: Domain) -> ProductDesign:
        return self.design(domain)

    def labels(self, domain: Domain) -> list[str]:
        return product_labels(self.design(domain), unit_names(domain), "·")

    def scaling(self, domain: Domain) -> str:
        definitions = []
        inputs = zip(unit_names(domain), input_names(len(domain)), domain, strict=True)
        for u, x, interval in inputs:
            if u != x:
                definition = f"{u} = {shifted(x, interval.low)}/{interval.width:.12g}"
                definitions.append(definition.removesuffix("/1"))
        return ", ".join(definitions)

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        return [(x - span.low) / span.width for x, span in zip(inputs, domain, strict=True)]

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        design = self.features(domain)
        formulas = [f.expressions(u) for f, u in zip(design.factors, variables, strict=True)]
        rows = design.terms.index.tolist()
        return [product(formulas[axis][i] for axis, i in enumerate(row)) for row in rows]


class GradedBasis(ProductBasis):
    """A basis with a degree per input: limited in total, or each on its own under a -q name."""

    nested = True

    tensor: bool = False

    @classmethod
    def variants(cls) -> list[Self]:
        return [cls(order=0), cls(order=0, tensor=True)]

    @property
    def name(self) -> str:
        if self.tensor:
            return f"{self.family}-q"
        return self.family

    @property
    def title(self) -> str:
        if self.tensor:
            return f"{self.family_title}-Q"
        return self.family_title

    @property
    def summary(self) -> str:
        if self.tensor:
            return "As above, but with the full order in each input, and so with more terms"
        return self.description

    def term_count(self, dimension: int) -> int:
        return count_degrees(self.order, dimension, self.tensor)

    def terms(self, dimension: int) -> Terms:
        return degree_terms(self.order, dimension, self.tensor)


def unit_names(domain: Domain) -> list[str]:
    """Return u and v for inputs that are scaled, and x and y for those already on [0, 1]."""
    inputs = zip(input_names(len(domain)), domain, strict=True)
    return [x if span == UNIT else x.translate(str.maketrans("xy", "uv")) for x, span in inputs]


def product_labels(design: ProductDesign, names: Sequence[str], times: str) -> list[str]:
    """Return the label of each term: those of its factors, joined by `times`."""
    labels = []
    for row in design.terms.index.tolist():
        parts = (f.label(i, name) for f, i, name in zip(design.factors, row, names, strict=True))
        labels.append(times.join(filter(None, parts)) or "1")
    return labels


def shifted(name: str, low: float) -> str:
    """Return the text of name − low."""
    if low > 0:
        return f"({name} − {shortest(low)})"
    if low < 0:
        return f"({name} + {shortest(-low)})"
    return name


@lru_cache(maxsize=64)
def _product_design(basis: ProductBasis, domain: Domain) -> ProductDesign:
    """The same object for the same arguments, so that work on a design can be kept under it."""
    dimension = len(domain)
    basis.check_size(dimension)
    # Inputs with the same range share their factors.
    shared = {interval: basis.factors(interval, dimension) for interval in set(domain)}
    factors = [shared[interval] for interval in domain]
    return ProductDesign(domain=domain, factors=factors, terms=basis.terms(dimension))

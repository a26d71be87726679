"""Scores polynomials of every order on every likely scale, far more quickly than fitting each."""

import itertools
import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.polynomials import ChebyshevPolynomials
from basisgui.core.bases.terms import count_degrees, degree_terms
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.places import Places, places_of, pool
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method, parse_method
from basisgui.core.fitting.procedure import problem_of
from basisgui.core.fitting.rational.family import Rational
from basisgui.core.limits import MAX_MAGNITUDE
from basisgui.core.linalg.evidence import least_squares_evidence, least_squares_floor, log_units
from basisgui.core.models.transforms.catalogue import TRANSFORMS
from basisgui.core.progress import steps
from basisgui.core.selection.assessment import log_scale
from basisgui.core.selection.priors import family_cost, option_cost, scale_cost
from basisgui.core.threads import threads_for

# The highest order and the most terms to try: at first, and on a scale where that was not enough.
_FIRST_REACH, _FULL_REACH = (10, 70), (30, 300)
# A variable whose largest value is less than this many times its least looks alike on any scale.
_WIDE_INPUT, _WIDE_OUTPUT = 1.1, 1.3
# A logarithm is tried on those inputs alone whose skewness it lowers by the first amount, and a
# root on those that start at 0 by the second.
_LESS_SKEWED, _LESS_SKEWED_BY_ROOT = 0.3, 0.7
# A term with less than this share of its length left depends on the earlier ones.
_DEPENDENT = 1e-8
# In several inputs, orders up to this are scored even so.
_TELLING_ORDER = 2
# Sanathanan and Koerner's steps towards a quotient, and what keeps their equations solvable.
_REWEIGHTINGS, _JITTER = 4, 1e-14


class Lead(NamedTuple):
    """A method that has not been fitted, with nearly the score that its fit would have."""

    method: Method
    score: float


def screen_polynomials(dataset: Dataset) -> list[Lead]:
    """The best order on each scale. The first lead is on the plain scale."""
    plain = places_of(dataset.fitted)
    outputs = list(_output_scales(dataset, plain))
    leads = []
    for names in steps(_input_scales(dataset, plain)):
        t = _units(plain, names)
        scales = [parse_method(f"poly:0,input={'/'.join(names)}{option}") for option, *_ in outputs]
        found = _best_orders(t, scales, outputs, _FIRST_REACH)
        top = _highest_order(plain, len(t), _FIRST_REACH)
        if max(found, key=lambda lead: lead.score).method.family.order >= top - 1:
            found = _best_orders(t, scales, outputs, _FULL_REACH)
        leads += [Lead(m, score - option_cost(m, dataset)) for m, score in found]
    return leads


class _Output(NamedTuple):
    # As it is written in a spec.
    option: str
    places: Places
    log_scale: float


def _output_scales(dataset: Dataset, plain: Places) -> Iterator[_Output]:
    samples = dataset.fitted
    low, high = samples.extremes
    options = [""]
    if low > 1 / MAX_MAGNITUDE and high > _WIDE_OUTPUT * low:
        options += [",output=log", ",output=sqrt", ",output=reciprocal", ",relative=true"]
    for option in options:
        method = parse_method(f"poly:0{option}")
        try:
            scaled = problem_of(method, dataset).weighted_if_relative().samples
        except InputError:
            continue
        places = pool(scaled, plain.numbers) if option else plain
        output = TRANSFORMS[method.output]
        yield _Output(option, places, log_scale(places, output, samples.values.ravel()))


def _input_scales(dataset: Dataset, places: Places) -> list[tuple[str, ...]]:
    """A name for each input, for each combination that is worth trying."""
    is_wide = [
        not x.is_date and x.range.low > 0 and x.range.high > _WIDE_INPUT * x.range.low
        for x in dataset.inputs
    ]
    choices = [("linear",) * len(is_wide), tuple("log" if w else "linear" for w in is_wide)]
    if len(is_wide) > 1:
        inputs = zip(is_wide, dataset.domain, places.coordinates, strict=True)
        choices.append(tuple(_evening_scale(x, w, span.low == 0) for w, span, x in inputs))
    elif is_wide[0]:
        choices += [("reciprocal",), ("sqrt",)]
    elif dataset.domain[0].low == 0:
        choices.append(("sqrt",))
    return list(dict.fromkeys(choices))


def _evening_scale(x: Array, is_wide: bool, starts_at_zero: bool) -> str:
    """The scale that spreads a skewed input more evenly, if there is one."""
    if is_wide and _skewness(x) - _skewness(np.log(x)) > _LESS_SKEWED:
        return "log"
    if starts_at_zero and _skewness(x) - _skewness(np.sqrt(x)) > _LESS_SKEWED_BY_ROOT:
        return "sqrt"
    return "linear"


def _skewness(x: Array) -> float:
    """Without its sign."""
    centred = (x - x.mean()) / (np.ptp(x) or 1.0)
    return abs(float(np.mean(centred**3))) / (float(np.mean(centred**2)) ** 1.5 + 1e-300)


def _highest_order(places: Places, dimension: int, reach: tuple[int, int]) -> int:
    highest, most_terms = reach
    most_terms = min(most_terms, places.count, max(places.independent - 1, 2))
    order = 0
    while order < highest and count_degrees(order + 1, dimension, False) <= most_terms:
        order += 1
    return order


def _best_orders(
    units: Array, scales: list[Method], outputs: list[_Output], reach: tuple[int, int]
) -> list[Lead]:
    """For inputs on one scale: a lead for each scale of the output, before its options are paid."""
    top = _highest_order(outputs[0].places, len(units), reach)
    columns = _chebyshev_columns(units, top)
    counts = np.array([count_degrees(order, len(units), False) for order in range(top + 1)])
    costs = _order_costs(top, outputs[0].places.rows)

    # Scales whose rows weigh the same share one factorisation.
    factors: dict[bytes, tuple[Array, Mask]] = {}
    leads = []
    for scale, (_, places, to_samples) in zip(scales, outputs, strict=True):
        roots = np.sqrt(places.weights)
        if (key := roots.tobytes()) not in factors:
            factors[key] = _orthonormal(columns * roots, counts, len(units))
        q, is_usable = factors[key]

        # What the highest order leaves, and what each term below it explains.
        values = places.values * roots
        along = values @ q
        explained = np.append(along**2, np.sum((values - q @ along) ** 2))
        squares = np.cumsum(explained[::-1])[::-1][counts] + least_squares_floor(places)
        scores = least_squares_evidence(places, squares, counts)
        if places is not outputs[0].places:
            scores -= scale_cost(scale, places, squares)
        order = int(np.argmax(np.where(is_usable, scores - costs, -np.inf)))
        leads.append(Lead(scale.at_order(order), float(scores[order]) + to_samples))
    return leads


def _orthonormal(columns: Array, counts: Indices, dimension: int) -> tuple[Array, Mask]:
    """The terms made orthonormal in turn, (n, terms), and which orders are worth scoring."""
    with threads_for(*columns.shape):
        q, triangle = np.linalg.qr(columns.T)
    # Inputs of two levels, or copies of one another, make some terms dependent. Such an order
    # cannot be starred, but it still shows which scale suits the others.
    lengths = np.abs(triangle.diagonal())
    is_usable = np.minimum.accumulate(lengths)[counts - 1] > _DEPENDENT * lengths[0]
    if dimension > 1:
        is_usable[: _TELLING_ORDER + 1] = True
    return q, is_usable


@lru_cache(maxsize=16)
def _order_costs(top: int, count: int) -> Array:
    return np.array([family_cost(Poly(order=order), count) for order in range(top + 1)])


def screen_quotients(
    dataset: Dataset, inputs: tuple[str, ...], degrees: Sequence[int]
) -> list[Lead]:
    """A lead for the rational function of each degree on these input scales, if it has no pole."""
    places = places_of(dataset.fitted)
    if not degrees or not places.units.any(axis=1).all():
        return []
    columns = _chebyshev_columns(_units(places, inputs), max(degrees))
    methods, squares = [], []
    for degree in degrees:
        count = count_degrees(degree, dataset.dimension, False)
        if 2 * count <= places.count and (found := _quotient_squares(places, columns[:count])):
            methods.append(Method(family=Rational(order=degree), input=inputs))
            squares.append(found)
    if not methods:
        return []
    terms = np.array([method.family.term_count(dataset.dimension) for method in methods])
    scores = least_squares_evidence(places, np.array(squares), terms) + log_units(places)
    pairs = zip(methods, scores.tolist(), strict=True)
    return [Lead(method, score - option_cost(method, dataset)) for method, score in pairs]


def _quotient_squares(places: Places, columns: Array) -> float | None:
    """Nearly the least sum of squares of p/q: fit p − y·q linearly, divided by the last q."""
    y, count = places.values, len(columns)
    linear = np.vstack([columns, -y * columns[1:]])
    q, least = np.ones(places.count), math.inf
    for _ in range(_REWEIGHTINGS):
        weighted = linear * (places.weights / (q**2 + _DEPENDENT))
        gram = weighted @ linear.T
        gram.flat[:: len(gram) + 1] *= 1 + _JITTER
        try:
            weights = np.linalg.solve(gram, weighted @ y)
        except np.linalg.LinAlgError:
            return None
        q = 1 + weights[count:] @ columns[1:]
        if q.min() > 0 or q.max() < 0:
            least = min(least, float(places.weights @ (y - weights[:count] @ columns / q) ** 2))
    return least + least_squares_floor(places) if least < math.inf else None


def _units(places: Places, names: Sequence[str]) -> Array:
    """The places on these input scales, in the unit box, without the inputs that do not vary.

    One name serves for every input.
    """
    pairs = zip(itertools.cycle(names), places.coordinates)
    units = np.array([TRANSFORMS[name].forward(x) for name, x in pairs])
    units -= units.min(axis=1, keepdims=True)
    if (varies := units.any(axis=1)).any():
        units = units[varies]
    return np.asarray(units / np.maximum(units.max(axis=1, keepdims=True), 1e-300))


def _chebyshev_columns(units: Array, order: int) -> Array:
    """The products of Chebyshev polynomials up to a total degree, lowest first: (terms, n)."""
    factors, index = ChebyshevPolynomials(order + 1), degree_terms(order, len(units), False).index
    pairs = zip(units, index.T, strict=True)
    return np.asarray(math.prod(factors.values(u)[degrees] for u, degrees in pairs))

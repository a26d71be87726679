"""Finds the models with the fewest terms whose largest error is within a tolerance."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, takewhile

import numpy as np

from basisgui.core.bases.cosine import Cosine
from basisgui.core.bases.family import Family
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.spline import Spline
from basisgui.core.bases.trig import Trig
from basisgui.core.data.dataset import Dataset
from basisgui.core.errors import InputError
from basisgui.core.fitting.losses.largest import MAX_MINIMAX_TERMS
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.parity import NO_PARITY, noticed_parity
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.fitting.rational.family import Rational
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.limits import MAX_TERMS
from basisgui.core.progress import steps
from basisgui.core.search.ranking import CARDS, Ranking
from basisgui.core.search.tolerance import Tolerance
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.text import counted

# Unasked, no model with more terms is tried.
_MOST_TERMS = 200
# Once a model is found, another kind is worth showing with up to so many times its terms. A
# polynomial needs no division and a spline few operations, so they may have so many in any case.
_RUNNER_UP_RATIO = 2
_RUNNER_UP_TERMS = 40
# The highest degree of a rational function's denominator, in one input and in two.
_DENOMINATOR_DEGREES = {1: 10, 2: 3}
# Between a table's samples, a model may overshoot their values by this share of their range.
_OVERSHOOT = 0.25
_PROBES = 2000
# An error below this share of the values is round-off.
_ROUND_OFF = 1e-14


def search_within(dataset: Dataset, tolerance: Tolerance, budget: int | None = None) -> Ranking:
    """Rank the smallest model of each kind that meets the tolerance, by terms and then operations.

    It is met anywhere in the domain of a formula without noise, and else at every sample.
    """
    if dataset.fitted.sigma is not None:
        # A tolerance is the same for every sample, however well each is known.
        dataset = replace(dataset, fitted=replace(dataset.fitted, sigma=None))
    most_terms = min(budget or _MOST_TERMS, MAX_MINIMAX_TERMS)
    if not dataset.observations.exact:
        # As many terms as places would meet any tolerance, and mean nothing.
        most_terms = min(most_terms, max(_places(dataset) - 1, 1))

    search = _Search(dataset, tolerance, most_terms)
    for ladder in steps(list(_ladders(dataset, tolerance))):
        search.climb(ladder)
    if not search.found:
        raise InputError(search.failure())

    # Of each kind, such as the polynomials with a parity and without, only the smallest is shown.
    kinds: dict[object, Fit] = {}
    for fit in sorted(search.found, key=_cost):
        method = fit.method
        kind = method.family.name, getattr(method.family, "degree", 0), method.input, method.output
        if fit.terms <= search.most_terms_for(method.family):
            kinds.setdefault(kind, fit)
    fits = list(kinds.values())
    candidates = [ScoredFit(fit, _reason(fit, fits)) for fit in fits]
    return Ranking(candidates=candidates, cards=candidates[:CARDS])


@dataclass
class _Search:
    dataset: Dataset
    tolerance: Tolerance
    most_terms: int
    found: list[Fit] = field(default_factory=list)
    # Of the fits that miss, the nearest one's error and name; and why any could not be made.
    nearest: tuple[float, str] = (math.inf, "")
    refusals: list[str] = field(default_factory=list)
    # Whether any that met the tolerance at the samples was wild between them.
    some_swing: bool = False

    def climb(self, ladder: Iterator[Method]) -> None:
        """Find the first method that meets the tolerance, among methods of rising size."""
        lowest = next(ladder)
        most = self.most_terms_for(lowest.family)
        rungs = list(
            takewhile(lambda each: self._least_terms(each) <= most, chain([lowest], ladder))
        )

        # Double the size until one meets it, then halve the gap to the last that did not.
        missing, meeting = -1, len(rungs)
        while meeting - missing > 1:
            rung = (missing + meeting) // 2
            if meeting == len(rungs):
                rung = min(2 * missing + 3, len(rungs) - 1)
            if self._meets(rungs[rung]):
                meeting = rung
            else:
                missing = rung
        if meeting == len(rungs):
            return

        fit = fit_method(rungs[meeting], self.dataset)
        is_within = self.tolerance.error_of(fit) <= self.tolerance.max_error
        if is_within and fit.terms <= most and _is_tame(fit):
            self.found.append(fit)
        elif is_within and fit.terms <= most:
            self.some_swing = True

    def most_terms_for(self, family: Family) -> int:
        """Return how large a model of the family may be, beside those found so far."""
        if not self.found:
            return self.most_terms
        most = _RUNNER_UP_RATIO * min(fit.terms for fit in self.found)
        if isinstance(family, Poly | Spline):
            most = max(most, _RUNNER_UP_TERMS)
        return min(most, self.most_terms)

    def failure(self) -> str:
        """Return why nothing was found."""
        error, name = self.nearest
        terms = counted(self.most_terms, "term")
        sentence = f"No model of up to {terms} stays within {self.tolerance}"
        if self.some_swing:
            return f"{sentence} without swinging between the samples."
        if not name:
            return self.refusals[0] if self.refusals else f"{sentence}."
        size = 1.0 if self.tolerance.relative else max(map(abs, self.dataset.fitted.extremes))
        remark = ", which is round-off" if error < _ROUND_OFF * size else ""
        return f"{sentence}. {name} reaches {error:.3g}{remark}."

    def _least_terms(self, method: Method) -> int:
        """Return the terms, or under a parity about the fewest that it can leave."""
        halvings = sum(name != NO_PARITY for name in method.parity)
        return int(method.family.term_count(self.dataset.dimension) / 2**halvings)

    def _meets(self, method: Method) -> bool:
        limit = self.tolerance.max_error
        try:
            # On another output scale the fit counts errors differently, and so must be finished.
            goal = limit if method.output == "linear" else None
            error = self.tolerance.error_of(fit_method(method, self.dataset, tolerance=goal))
        except InputError as refusal:
            self.refusals.append(str(refusal))
            return False
        if error > limit:
            self.nearest = min(self.nearest, (error, method.family.heading))
        return error <= limit


def _ladders(dataset: Dataset, tolerance: Tolerance) -> Iterator[Iterator[Method]]:
    """Yield each kind of model at rising sizes.

    Those for a formula use arithmetic alone, since they are to stand in for its functions.
    """
    k = dataset.dimension
    plain = Method(family=Poly(order=0), loss="max", relative=tolerance.relative)
    settings = [plain]
    if parity := noticed_parity(dataset):
        settings.insert(0, plain.but(parity=parity))

    for each in settings:
        if k in _DENOMINATOR_DEGREES:
            yield from _rationals(each, _DENOMINATOR_DEGREES[k])
        yield _at_orders(each, Poly(order=0))
        if k == 2:
            yield _at_orders(each, Poly(order=0, tensor=True))
    if k <= 2:
        for degree in (3, 2, 1):
            yield _at_orders(plain, Spline(order=2, degree=degree))
    if dataset.observations.exact or k > 2:
        return

    yield _at_orders(plain, Cosine(order=0))
    yield _at_orders(plain, Trig(order=0))
    for scale in ("log", "reciprocal", "sqrt"):
        yield _at_orders(plain.but(input=scale), Poly(order=0))
    for input_scale in ("linear", "log", "reciprocal"):
        for output_scale in ("log", "reciprocal"):
            scaled = plain.but(input=input_scale, output=output_scale, relative=False)
            yield _at_orders(scaled, Poly(order=0))


def _at_orders(settings: Method, family: Family) -> Iterator[Method]:
    method = settings.but(family=family)
    return map(method.at_order, range(family.order, MAX_TERMS))


def _rationals(settings: Method, highest: int) -> Iterator[Iterator[Method]]:
    """Yield two staircases about the diagonal, on which the best types nearly always lie."""
    step = 1 if settings.parity == (NO_PARITY,) else 2
    lead = int(settings.parity == ("odd",))
    for numerator_leads in (True, False):
        ladder = []
        for size in range(2 * highest + 1):
            larger, smaller = step * ((size + 1) // 2), step * (size // 2)
            n, m = (larger, smaller) if numerator_leads else (smaller, larger)
            if 0 < m <= highest * step:
                family = Rational(order=n + lead, denominator=None if m == n + lead else m)
                ladder.append(settings.but(family=family))
        yield iter(ladder)


def _cost(fit: Fit) -> tuple[int, int, int, float]:
    operations = fit.operations
    return fit.terms, operations.calls, operations.total, fit.extremes.largest


def _reason(fit: Fit, ranked: Sequence[Fit]) -> str:
    quickest = min(ranked, key=lambda each: (each.operations.calls, each.operations.total))
    merits = []
    if fit is ranked[0]:
        merits.append("terms")
    if fit is quickest:
        merits.append("operations")
    sentences = [f"The fewest {' and '.join(merits)}."] if merits else []

    parities = fit.method.parity
    symmetries = [parity for parity in parities if parity != NO_PARITY]
    if len(parities) > 1:
        pairs = zip(parities, fit.dataset.inputs, strict=True)
        symmetries = [f"{parity} in {x.name}" for parity, x in pairs if parity != NO_PARITY]
    if symmetries:
        sentences.append(f"The formula is {' and '.join(symmetries)}, and so is this model.")
    return " ".join(sentences)


def _places(dataset: Dataset) -> int:
    """Return the number of distinct points, counted only as far as the terms could reach."""
    rows = dataset.fitted.rows(slice(None, None, 1 + dataset.fitted.count // 100_000))
    return np.unique(rows.coordinates, axis=1).shape[1]


def _is_tame(fit: Fit) -> bool:
    """Return whether a fit to samples stays near their values between them."""
    samples = fit.samples
    if fit.dataset.observations.exact:
        return True
    rows = np.array(samples.rows(slice(None, None, 1 + samples.count // _PROBES)).coordinates)
    # Neighbours in one input; in more, any two samples, since what lies between is in their hull.
    rows = np.random.default_rng(0).permutation(rows, axis=1)
    if len(rows) == 1:
        rows.sort()
    between = np.hstack([rows[:, :-1] + share * np.diff(rows) for share in (0.25, 0.5, 0.75)])
    low, high = samples.extremes
    margin = _OVERSHOOT * (high - low) + fit.max_error + fit.rounding
    with np.errstate(all="ignore"):
        values = fit.model.at(list(between))
    return bool(((values >= low - margin) & (values <= high + margin)).all())

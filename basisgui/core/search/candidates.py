"""Enters the methods that could be best for a table, and as few others as can be."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from basisgui.core.bases.family import Family
from basisgui.core.bases.legendre import Legendre
from basisgui.core.bases.periodic import along_input
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.trig import Trig
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.places import places_of
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.rational.family import Rational
from basisgui.core.fitting.smooth.family import Smooth
from basisgui.core.periods.finder import Proposal, propose_periods
from basisgui.core.periods.spacing import runs_along
from basisgui.core.progress import steps
from basisgui.core.search.pool import PLAIN, Pool
from basisgui.core.search.screening import Lead, screen_quotients
from basisgui.core.selection.comparison import LEVEL
from basisgui.core.selection.orders import largest_within
from basisgui.core.selection.priors import is_designed

# A lead's score is its fit's to within this.
_SCREENING_ERROR = 0.5
# Another scale is tried with the dearer families if polynomials on it come within this of plain.
_PROMISING = 3.0
# A score that is this far behind is out of the running.
FAR_BEHIND = 30.0
# Terms are chosen from about so many for each row, within these bounds,
_SPARSE_TERMS_PER_ROW, _SPARSE_TERMS = 8, (300, 1400)
# and of at most this degree: for powers, for Legendre's polynomials, and in a designed experiment.
_SPARSE_POWERS, _SPARSE_LEGENDRE, _DESIGN_ORDER = 7, 12, 2
# With fewer rows than this, Legendre terms find nothing that powers do not, except by luck.
_LEGENDRE_ROWS = 50
# In one input they are chosen only if a polynomial of at least this order comes this near the best,
# and then from so many more degrees.
_SPARSE_ORDER, _SPARSE_REACH = 4, 8.0
# A product of straight lines is tried in up to so many inputs.
_MULTILINEAR_INPUTS = 4
# A rational function of these degrees is tried if it has fewer terms than the best fit so far has
# degrees of freedom, unless those are more than so many for each input.
_QUOTIENT_DEGREES, _QUOTIENT_DOF = (1, 2, 3), 25
# The next order of a polynomial is tried if it adds no more terms than this.
_FEW_MORE_TERMS = 4
# A smooth fit needs more places than this. Nor is it tried on more cycles of a period than that.
_TOO_FEW_TO_SMOOTH, _MANY_CYCLES = 3, 6


def enter_least_squares(pool: Pool, periods: Sequence[Proposal]) -> None:
    """Enters every method that could be best without another loss."""
    dataset = pool.dataset
    pool.enter(pool.leads[0].method)
    if not dataset.fitted.variance:
        return

    # The dear families come first, so that the cheap ones need only be screened against them.
    scales = _promising_scales(pool.leads)
    methods = [*_smooth(dataset, scales, periods), *_periodic(scales, periods)]
    methods += [scale for scale in scales if scale is not PLAIN]
    if dataset.dimension > 1:
        methods += _in_several_inputs(dataset, scales)
    for method in steps(methods):
        pool.enter(method)

    for lead in sorted(pool.leads, key=lambda lead: -lead.score):
        if lead.score + _SCREENING_ERROR + LEVEL < pool.top_score:
            break
        pool.polynomial(lead.method)
    _enter_quotients(pool, scales)
    _enter_log_seasons(pool)
    _enter_unscaled_smooth(pool)

    plain = pool.leads[0]
    order = plain.method.family.order
    is_near = plain.score + _SPARSE_REACH > pool.top_score
    if dataset.dimension == 1 and is_near and order >= _SPARSE_ORDER:
        pool.enter(PLAIN.at_order(order + _SPARSE_ORDER).but(sparse=True))


def _enter_log_seasons(pool: Pool) -> None:
    """Seasons that grow with the trend need a log scale, which no polynomial is likely to show."""
    best = pool.best
    if not (best and best.fit.period and best.fit.method.output == "linear"):
        return
    if not any(lead.method.output == "log" for lead in pool.leads):
        return
    for plain in pool.assessments:
        if isinstance(plain.fit.method.family, Trig) and plain.fit.period == best.fit.period:
            log = pool.enter(plain.fit.method.but(output="log"))
            if log and log.score > plain.score:
                pool.enter(best.fit.method.but(output="log"))


def enter_next_order(pool: Pool) -> None:
    """A polynomial can lose to the next order by its expected error, which no lead shows."""
    polynomials = [each for each in pool.assessments if _is_polynomial(each.fit.method)]
    best = max(polynomials, key=lambda each: each.score, default=None)
    if best is None or best.score + LEVEL < pool.top_score:
        return
    fit = best.fit
    higher = fit.method.at_order(fit.method.family.order + 1)
    if higher.family.term_count(pool.dataset.dimension) <= fit.terms + _FEW_MORE_TERMS:
        pool.enter(higher)


def _is_polynomial(method: Method) -> bool:
    return isinstance(method.family, Poly) and not method.sparse


def _enter_unscaled_smooth(pool: Pool) -> None:
    """A smooth fit on another output scale must hold its own against a plain one."""
    if pool.best is None:
        return
    method = pool.best.fit.method
    if isinstance(method.family, Smooth) and method.output != "linear":
        pool.enter(method.but(output="linear"))
        pool.enter(PLAIN.but(family=method.family))


def _promising_scales(leads: Sequence[Lead]) -> list[Method]:
    """The plain scale, the best other one, or both: each as a polynomial on it."""
    plain, *others = leads
    other = max(others, key=lambda lead: lead.score, default=None)
    if other is None or other.score < plain.score - _PROMISING:
        return [PLAIN]
    # Values that span decades have nothing to gain from a supple fit on the plain scale.
    if other.method.output == "log" and other.score > plain.score + FAR_BEHIND:
        return [other.method]
    return [PLAIN, other.method]


def _smooth(dataset: Dataset, scales: list[Method], periods: Sequence[Proposal]) -> list[Method]:
    # A curve that followed many cycles one by one would be slow to fit, and would lose.
    width = dataset.domain[0].width
    has_many_cycles = any(width > _MANY_CYCLES * proposal.period for proposal in periods)
    if has_many_cycles or places_of(dataset.fitted).count <= _TOO_FEW_TO_SMOOTH:
        return []
    return [scale.but(family=Smooth()) for scale in scales]


def _periodic(scales: list[Method], periods: Sequence[Proposal]) -> list[Method]:
    families: list[Family] = []
    for period, harmonics, trend in periods:
        # A period can be too short for a spec to name.
        with suppress(InputError):
            families.append(Trig.checked(order=harmonics, period=period, trend=trend))
            families.append(Smooth(period=period))
    outputs = dict.fromkeys(scale.output for scale in scales)
    return [Method(family=family, output=output) for output in outputs for family in families]


def _in_several_inputs(dataset: Dataset, scales: list[Method]) -> list[Method]:
    """Sparse powers suit a formula of few terms, and sparse Legendre terms a smooth function."""
    most_terms = int(np.clip(_SPARSE_TERMS_PER_ROW * dataset.fitted.count, *_SPARSE_TERMS))
    top = largest_within(Poly(order=0), dataset.dimension, most_terms).order
    designed = is_designed(dataset)
    # In a designed experiment, higher terms are mostly aliases of lower ones.
    powers = Poly(order=min(top, _DESIGN_ORDER if designed else _SPARSE_POWERS))
    methods = [scale.but(family=powers, sparse=True) for scale in scales]
    if not designed and dataset.fitted.count >= _LEGENDRE_ROWS:
        legendre = Legendre(order=min(top, _SPARSE_LEGENDRE))
        methods.append(scales[0].but(family=legendre, sparse=True))
    if dataset.dimension <= _MULTILINEAR_INPUTS:
        methods.append(Method(family=Poly(order=1, tensor=True)))
    return methods


def _enter_quotients(pool: Pool, scales: list[Method]) -> None:
    """Enters the rational functions whose screening beats the best fit so far."""
    best, dimension = pool.best, pool.dataset.dimension
    if best is None or not Rational(order=1).works_in(dimension):
        return
    dof = best.fit.effective_dof
    if dof > _QUOTIENT_DOF * dimension:
        return
    degrees = [n for n in _QUOTIENT_DEGREES if Rational(order=n).term_count(dimension) <= dof]
    for names in dict.fromkeys(scale.input for scale in (PLAIN, *scales)):
        for lead in screen_quotients(pool.dataset, names, degrees):
            if lead.score + _SCREENING_ERROR > pool.top_score:
                pool.enter(lead.method)


def periods_of(dataset: Dataset) -> list[Proposal]:
    """The periods that stand out in a table of one input."""
    if dataset.dimension > 1:
        return []
    samples = dataset.fitted
    return propose_periods(*along_input(samples.rows(runs_along(samples.coordinates[0]))))

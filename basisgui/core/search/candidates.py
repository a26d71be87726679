"""Enters the methods that could be best for a table, and as few others as can be."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from basisgui.core.bases.family import Family
from basisgui.core.bases.legendre import Legendre
from basisgui.core.bases.periodic import along_input
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.trig import Trig
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.places import places_of
from basisgui.core.errors import InputError
from basisgui.core.fitting.losses.robust import hidden_spikes, may_hide_outliers, stiff_family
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
from basisgui.core.selection.outliers import find_outliers
from basisgui.core.selection.priors import is_designed

# A lead's score is its fit's to within this.
_SCREENING_ERROR = 0.5
# Another scale is tried with the dearer families if polynomials on it come within this of plain.
_PROMISING = 3.0
# A score that is this far behind is out of the running.
_FAR_BEHIND = 30.0
# Terms are chosen from about so many for each row, within these bounds,
_SPARSE_TERMS_PER_ROW, _SPARSE_TERMS = 8, (300, 1400)
# and of at most this degree: for powers, for Legendre's polynomials, and in a designed experiment.
_SPARSE_POWERS, _SPARSE_LEGENDRE, _DESIGN_ORDER = 7, 12, 2
# In one input they are chosen only if a polynomial of at least this order comes this near the best,
# and then from so many more degrees.
_SPARSE_ORDER, _SPARSE_REACH = 4, 8.0
# A product of straight lines is tried in up to so many inputs.
_MULTILINEAR_INPUTS = 4
# A rational function of these degrees is tried if it has fewer terms than the best fit so far has
# degrees of freedom, unless those are more than so many for each input.
_QUOTIENT_DEGREES, _QUOTIENT_DOF = (1, 2, 3), 25
# A smooth fit needs more places than this. Nor is it tried on more cycles of a period than that.
_TOO_FEW_TO_SMOOTH, _MANY_CYCLES = 3, 6
# Among no more rows than this, a smooth fit may pass through an outlier and so hide it.
_FEW_ROWS = 60


def enter_all(pool: Pool, periods: Sequence[Proposal]) -> None:
    """Enters every method that could be best, without and then with the robust loss."""
    for stage in steps([_enter_least_squares, _enter_robust]):
        stage(pool, periods)


def _enter_least_squares(pool: Pool, periods: Sequence[Proposal]) -> None:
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
    _enter_unscaled_smooth(pool)

    plain = pool.leads[0]
    order = plain.method.family.order
    is_near = plain.score + _SPARSE_REACH > pool.top_score
    if dataset.dimension == 1 and is_near and order >= _SPARSE_ORDER:
        pool.enter(PLAIN.at_order(order + _SPARSE_ORDER).but(sparse=True))


def _enter_unscaled_smooth(pool: Pool) -> None:
    """An output scale that brings out no simple law may only have flattened some peaks."""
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
    if other.method.output == "log" and other.score > plain.score + _FAR_BEHIND:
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
    if not designed:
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


def _enter_robust(pool: Pool, periods: Sequence[Proposal]) -> None:
    """Outliers mislead every choice, so the search is run again without them."""
    dataset = pool.dataset
    if not (outliers := _outliers(pool)):
        return
    kept = dataset.fitted.rows(np.delete(np.arange(dataset.fitted.count), outliers))
    clean = Pool(replace(dataset, fitted=kept), pool.budget)
    _enter_least_squares(clean, periods)
    for winner in dict.fromkeys([clean.best, clean.enter(clean.leads[0].method)]):
        if winner:
            pool.enter(winner.fit.method.but(loss="robust"))
    if (best := pool.best) and best.fit.outliers:
        pool.leads = clean.leads


def _outliers(pool: Pool) -> list[int]:
    """The positions of the samples that look stray to the best fit, or to one that sees better."""
    best, samples = pool.best, pool.dataset.fitted
    if best is None:
        return []
    near = [each for each in pool.assessments if each.score > best.score - _FAR_BEHIND]
    smooth = next((each for each in near if isinstance(each.fit.method.family, Smooth)), None)

    # An outlier can pass for a reason to change the scale, or a supple fit can pass through it.
    witnesses = [best, smooth]
    polynomial = pool.enter(pool.leads[0].method)
    if samples.count <= _FEW_ROWS and (polynomial in near or best.fit.scales.are_linear):
        witnesses.append(polynomial)
    if smooth and may_hide_outliers(smooth.fit.estimate):
        witnesses.append(pool.enter(smooth.fit.method.but(family=stiff_family(samples))))
    found = (find_outliers(each.fit) for each in dict.fromkeys(witnesses) if each)
    outliers = next(filter(None, found), [])
    if smooth and not outliers:
        outliers = hidden_spikes(smooth.fit.estimate)

    # A stiff fit also blames the good samples that it cannot reach; a smooth one does not.
    if outliers and smooth and (robust := pool.enter(smooth.fit.method.but(loss="robust"))):
        confirmed = robust.fit.estimate.outliers
        if confirmed is not None:
            return confirmed.tolist() or outliers
    return outliers


def periods_of(dataset: Dataset) -> list[Proposal]:
    """The periods that stand out in a table of one input."""
    if dataset.dimension > 1:
        return []
    samples = dataset.fitted
    return propose_periods(*along_input(samples.rows(runs_along(samples.coordinates[0]))))

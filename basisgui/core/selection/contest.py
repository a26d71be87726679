"""Fits the methods that could be best for a table, and as few others as can be."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from basisgui.core.bases.chosen import has_plain_powers
from basisgui.core.bases.family import Family
from basisgui.core.bases.legendre import Legendre
from basisgui.core.bases.periodic import along_input
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.trig import Trig
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.places import places_of
from basisgui.core.errors import InputError
from basisgui.core.fitting.fit import Fit
from basisgui.core.fitting.losses.robust import may_hide_outliers, stiff_family
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.fitting.rational import Rational
from basisgui.core.fitting.smooth.family import Smooth
from basisgui.core.fitting.sparse import needed_order
from basisgui.core.periods.finder import Proposal, propose_periods
from basisgui.core.progress import steps
from basisgui.core.selection.comparison import LEVEL, leader
from basisgui.core.selection.orders import largest_within
from basisgui.core.selection.screening import Lead, screen_polynomials, screen_quotients
from basisgui.core.selection.standing import Standing
from basisgui.core.selection.strays import find_outliers

PLAIN = Method(family=Poly(order=0))
# A lead's score is its fit's to within this.
_SCREENING_ERROR = 0.5
# Another scale is tried with the dearer families if polynomials on it come within this of plain.
_PROMISING = 3.0
# A score that is this far behind is out of the running.
_FAR_BEHIND = 30.0
# Terms are chosen from about so many for each row, within these bounds,
_SPARSE_TERMS_PER_ROW, _SPARSE_TERMS = 8, (300, 1400)
# and of at most this degree: for powers, and for Legendre's polynomials.
_SPARSE_POWERS, _SPARSE_LEGENDRE = 7, 12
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


class Contest:
    """The methods that have been fitted to one dataset, and how they stand."""

    def __init__(self, dataset: Dataset, budget: int | None = None) -> None:
        self.dataset = dataset
        self.budget = budget
        # None for a method that cannot be fitted, or has more terms than the budget.
        self._entries: dict[Method, Standing | None] = {}

    @property
    def standings(self) -> list[Standing]:
        return [standing for standing in dict.fromkeys(self._entries.values()) if standing]

    @property
    def best(self) -> Standing | None:
        return leader(self.standings)

    @cached_property
    def leads(self) -> list[Lead]:
        return screen_polynomials(self.dataset)

    def enter(self, method: Method) -> Standing | None:
        """Fits the method, unless that has been done."""
        if method not in self._entries:
            self._entries[method] = None
            try:
                fit = fit_method(method, self.dataset)
            except InputError:
                return None
            if method.loss == "robust" and not fit.outliers:
                self._entries[method] = self.enter(method.but(loss="squares"))
            else:
                self.add(fit, method)
        return self._entries[method]

    def add(self, fit: Fit, method: Method | None = None) -> None:
        """Enters a fit that has been made already."""
        if self.budget is None or fit.terms <= self.budget:
            self._entries[method or fit.method] = Standing(fit)

    def polynomial(self, method: Method) -> Standing | None:
        """Enters the method at its order, or at the highest below that has no flaw."""
        for order in range(method.family.order, -1, -1):
            standing = self.enter(method.at_order(order))
            if standing and not standing.flaw:
                return standing
        return None

    def shortened(self, standing: Standing) -> Standing:
        """For a sparse fit, the same terms under the least order that holds them."""
        fit = standing.fit
        if not fit.method.sparse or (order := needed_order(fit.estimate)) == fit.order:
            return standing
        shorter = self.enter(fit.method.at_order(order))
        if shorter is None or shorter.fit.labels != fit.labels:
            return standing
        self._entries[fit.method] = shorter
        return shorter

    def run(self, periods: Sequence[Proposal]) -> None:
        """Enters every method that could be best."""
        for stage in steps([self._run_least_squares, self._run_robust]):
            stage(periods)

    def _run_least_squares(self, periods: Sequence[Proposal]) -> None:
        plain, *others = self.leads
        polynomial = self.enter(plain.method)
        if not self.dataset.fitted.variance:
            return
        scales = [PLAIN]
        other = max(others, key=lambda lead: lead.score, default=None)
        if other and other.score > plain.score - _PROMISING:
            scales.append(other.method)
            # Samples that span decades have nothing to gain from a supple fit on the plain scale.
            if other.method.output == "log" and other.score > plain.score + _FAR_BEHIND:
                del scales[0]

        # A curve that followed many cycles one by one would be slow to fit, and would lose.
        width = self.dataset.domain[0].width
        has_many_cycles = any(width > _MANY_CYCLES * proposal.period for proposal in periods)
        methods = []
        if not has_many_cycles and places_of(self.dataset.fitted).count > _TOO_FEW_TO_SMOOTH:
            methods += [scale.but(family=Smooth()) for scale in scales]
        for output in dict.fromkeys(scale.output for scale in scales):
            methods += [Method(family=family, output=output) for family in _periodic(periods)]
        if 1 < self.dataset.dimension <= _MULTILINEAR_INPUTS:
            methods.append(Method(family=Poly(order=1, tensor=True)))
        if self.dataset.dimension > 1:
            methods += [method for scale in scales for method in self._sparse(scale)]
        for method in steps(methods):
            self.enter(method)

        if scales[-1] is not PLAIN:
            self.enter(scales[-1])
        for lead in sorted(self.leads, key=lambda lead: -lead.score):
            if lead.score + _SCREENING_ERROR + LEVEL < self._bar:
                break
            self.polynomial(lead.method)
        degrees = self._quotient_degrees()
        for names in dict.fromkeys(scale.input for scale in (PLAIN, *scales)):
            for lead in screen_quotients(self.dataset, names, degrees):
                if lead.score + _SCREENING_ERROR > self._bar:
                    self.enter(lead.method)
        if self.dataset.dimension == 1 and polynomial:
            is_near = polynomial.score + _SPARSE_REACH > self._bar
            if is_near and (order := plain.method.family.order) >= _SPARSE_ORDER:
                self.enter(PLAIN.at_order(order + _SPARSE_ORDER).but(sparse=True))

    @property
    def _bar(self) -> float:
        """The score to beat."""
        return max((each.score for each in self.standings if not each.flaw), default=-np.inf)

    def _quotient_degrees(self) -> list[int]:
        """The degrees at which a rational function could beat the best fit so far."""
        best, dimension = self.best, self.dataset.dimension
        if best is None or not Rational(order=1).works_in(dimension):
            return []
        counts = {n: Rational(order=n).term_count(dimension) for n in _QUOTIENT_DEGREES}
        dof = best.fit.effective_dof
        return [n for n, terms in counts.items() if terms <= dof <= _QUOTIENT_DOF * dimension]

    def _sparse(self, scale: Method) -> list[Method]:
        """Plain powers suit a formula of few terms, and Legendre's the series of a smooth one."""
        dimension = self.dataset.dimension
        most_terms = int(np.clip(_SPARSE_TERMS_PER_ROW * self.dataset.fitted.count, *_SPARSE_TERMS))
        top = largest_within(Poly(order=0), dimension, most_terms).order
        families: list[Family] = [Legendre(order=min(top, _SPARSE_LEGENDRE))]
        powers = Poly(order=min(top, _SPARSE_POWERS))
        if scale is PLAIN and has_plain_powers(powers, self.dataset.domain):
            families.insert(0, powers)
        return [scale.but(family=family, sparse=True) for family in families]

    def _run_robust(self, periods: Sequence[Proposal]) -> None:
        """Outliers mislead every choice, so the contest is run again without them."""
        best = self.best
        if best is None:
            return
        near = [each for each in self.standings if each.score > best.score - _FAR_BEHIND]
        smooth = [each for each in near if isinstance(each.fit.method.family, Smooth)]
        # An outlier can pass for a reason to change the scale, so the plain fit is looked at too.
        witnesses: list[Standing | None] = [best, *smooth[:1]]
        polynomial = self.enter(self.leads[0].method)
        if self.dataset.fitted.count <= _FEW_ROWS and (
            polynomial in near or best.fit.scales.are_linear
        ):
            witnesses.append(polynomial)
        if smooth and may_hide_outliers(smooth[0].fit.estimate):
            stiff = smooth[0].fit.method.but(family=stiff_family(self.dataset.fitted))
            witnesses.append(self.enter(stiff))
        found = (find_outliers(each.fit) for each in dict.fromkeys(witnesses) if each)
        outliers = next(filter(None, found), None)
        if outliers is None:
            return

        # A stiff fit also blames the good samples that it cannot reach; a smooth one does not.
        if smooth and (robust := self.enter(smooth[0].fit.method.but(loss="robust"))):
            outliers = robust.fit.outliers or outliers
        kept = np.delete(np.arange(self.dataset.fitted.count), outliers)
        clean = Contest(replace(self.dataset, fitted=self.dataset.fitted.rows(kept)), self.budget)
        clean._run_least_squares(periods)
        for winner in dict.fromkeys([clean.best, clean.enter(clean.leads[0].method)]):
            if winner:
                self.enter(winner.fit.method.but(loss="robust"))
        if self.best and self.best.fit.outliers:
            self.leads = clean.leads


def periods_of(dataset: Dataset) -> list[Proposal]:
    """The periods that stand out in a table of one input."""
    return propose_periods(*along_input(dataset.fitted)) if dataset.dimension == 1 else []


def _periodic(periods: Sequence[Proposal]) -> list[Family]:
    families: list[Family] = []
    for period, harmonics, trend, _ in periods:
        # A period can be too short for a spec to name.
        with suppress(InputError):
            families.append(Trig.checked(order=harmonics, period=period, trend=trend))
            families.append(Smooth(period=period))
    return families

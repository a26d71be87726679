"""The methods that have been fitted to one dataset, and how they stand."""

import math
from functools import cached_property

from basisgui.core.bases.poly import Poly
from basisgui.core.data.dataset import Dataset
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.problem import Memo
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.solving.sparse import needed_order
from basisgui.core.search.screening import Lead, screen_polynomials
from basisgui.core.selection.assessment import Assessment
from basisgui.core.selection.comparison import leader

PLAIN = Method(family=Poly(order=0))


class Pool:
    """Fits each method that is entered once, and keeps those within a budget of terms."""

    def __init__(
        self, dataset: Dataset, budget: int | None = None, memo: Memo | None = None
    ) -> None:
        self.dataset = dataset
        self.budget = budget
        self.memo = {} if memo is None else memo
        # None for a method that cannot be fitted, or has more terms than the budget.
        self._entries: dict[Method, Assessment | None] = {}
        # The assessments that were last compared, and the best of them.
        self._judged: tuple[list[Assessment], Assessment | None] = [], None

    @property
    def assessments(self) -> list[Assessment]:
        return [assessment for assessment in dict.fromkeys(self._entries.values()) if assessment]

    @property
    def best(self) -> Assessment | None:
        assessments = self.assessments
        if self._judged[0] != assessments:
            self._judged = assessments, leader(assessments)
        return self._judged[1]

    @property
    def top_score(self) -> float:
        """The score to beat."""
        # Finding a flaw is dear, so only the fits that could lead are asked.
        by_score = sorted(self.assessments, key=lambda each: -each.score)
        return next((each.score for each in by_score if not each.flaw), -math.inf)

    @cached_property
    def leads(self) -> list[Lead]:
        return screen_polynomials(self.dataset)

    def enter(self, method: Method) -> Assessment | None:
        """Fits the method, unless that has been done."""
        if method not in self._entries:
            self._entries[method] = None
            try:
                fit = fit_method(method, self.dataset, memo=self.memo)
            except InputError:
                return None
            is_least_squares = not (fit.outliers or fit.estimate.noise)
            if method.loss in ("robust", "weighted") and is_least_squares:
                self._entries[method] = self.enter(method.but(loss="squares"))
            else:
                self.add(fit, method)
        return self._entries[method]

    def add(self, fit: Fit, method: Method | None = None) -> None:
        """Enters a fit that has been made already."""
        if self.budget is None or fit.terms <= self.budget:
            self._entries[method or fit.method] = Assessment(fit)

    def polynomial(self, method: Method) -> Assessment | None:
        """Enters the method at its order, or at the highest below that has no flaw."""
        for order in range(method.family.order, -1, -1):
            assessment = self.enter(method.at_order(order))
            if assessment and not assessment.flaw:
                return assessment
        return None

    def shortened(self, assessment: Assessment) -> Assessment:
        """For a sparse fit, the same terms under the least order that holds them."""
        fit = assessment.fit
        if not fit.method.sparse or (order := needed_order(fit.estimate)) == fit.order:
            return assessment
        shorter = self.enter(fit.method.at_order(order))
        if shorter is None or shorter.fit.labels != fit.labels:
            return assessment
        self._entries[fit.method] = shorter
        return shorter

"""The methods that have been fitted to one dataset, and how they stand."""

import math
from functools import cached_property

from basisgui.core.bases.poly import Poly
from basisgui.core.data.dataset import Dataset
from basisgui.core.errors import InputError
from basisgui.core.fitting.fit import Fit
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.procedure import fit_method
from basisgui.core.fitting.sparse import needed_order
from basisgui.core.selection.comparison import leader
from basisgui.core.selection.screening import Lead, screen_polynomials
from basisgui.core.selection.standing import Standing

PLAIN = Method(family=Poly(order=0))


class Contest:
    """Fits each method that is entered once, and keeps those within a budget of terms."""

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

    @property
    def top_score(self) -> float:
        """The score to beat."""
        return max((each.score for each in self.standings if not each.flaw), default=-math.inf)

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

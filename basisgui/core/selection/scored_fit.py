"""What became of one card on one dataset: a scored fit, or the reason why there is none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.selection.assessment import UNDETERMINED, Assessment
from basisgui.core.selection.comparison import star_of
from basisgui.core.selection.reasons import Comparison, compare


@dataclass(frozen=True, eq=False)
class Failure:
    message: str


@dataclass(frozen=True, eq=False)
class ScoredFit:
    fit: Fit
    # Why a rule chose its order, or why the search shows it; empty if its scores say all.
    reason: str = ""

    @property
    def method(self) -> Method:
        return self.fit.method

    @property
    def dataset(self) -> Dataset:
        return self.fit.dataset

    @cached_property
    def held_out_mse(self) -> float | None:
        if self.dataset.held_out is None:
            return None
        return _mean_square(self.residuals()[self.dataset.held_out])

    @property
    def true_mse(self) -> float | None:
        return self.fit.true_mse

    @property
    def warned(self) -> Fit:
        """The fit, with a note on any flaw that its notes do not already tell of."""
        if self.dataset.observations.exact:
            return self.fit
        flaw = Assessment(self.fit).flaw
        return self.fit if flaw in ("", UNDETERMINED) else self.fit.with_note(flaw)

    def residuals(self) -> Array:
        """At every observed sample, fitted or not."""
        with np.errstate(all="ignore"):
            return self.fit.model.residuals(self.dataset.observations.samples)


Result = ScoredFit | Failure


def best_of(results: Sequence[Result]) -> ScoredFit | None:
    """The result that has the star; None if every one has failed or has a flaw."""
    scored_fits = [result for result in results if isinstance(result, ScoredFit)]
    best = star_of([scored.fit for scored in scored_fits])
    return None if best is None else scored_fits[best]


def starred(results: Sequence[Result]) -> Comparison:
    """The position of the star, and a reason for each result, which is empty for a failure."""
    fits = {i: result.fit for i, result in enumerate(results) if isinstance(result, ScoredFit)}
    star, reasons = compare(list(fits.values()))
    by_position = dict(zip(fits, reasons, strict=True))
    return Comparison(
        star=None if star is None else list(fits)[star],
        reasons=[by_position.get(position, "") for position in range(len(results))],
    )


def _mean_square(errors: Array) -> float | None:
    with np.errstate(over="ignore"):
        mean = float(errors @ errors) / len(errors) if len(errors) else math.nan
    return mean if math.isfinite(mean) else None

"""What became of one card on one dataset: a scored fit, or the reason why there is none."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.fitting.fit import Fit
from basisgui.core.selection.comparison import star_of


@dataclass(frozen=True, eq=False)
class Failure:
    message: str


@dataclass(frozen=True, eq=False)
class ScoredFit:
    fit: Fit
    # Why this order, if a rule chose it.
    reason: str = ""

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


def _mean_square(errors: Array) -> float | None:
    with np.errstate(over="ignore"):
        mean = float(errors @ errors) / len(errors) if len(errors) else math.nan
    return mean if math.isfinite(mean) else None

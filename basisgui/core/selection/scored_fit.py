"""What became of one card on one dataset: a scored fit, or the reason why there is none."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.fitting.fit import Fit
from basisgui.core.selection.rules import least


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

    @cached_property
    def true_mse(self) -> float | None:
        if (truth := self.dataset.truth) is None:
            return None
        with np.errstate(all="ignore"):
            return _mean_square(self.fit.model.residuals(truth)[~np.isnan(truth.values)])

    @property
    def selection_score(self) -> float | None:
        """What "best" goes by. Training error would always favour the most terms."""
        return self.true_mse if self.dataset.observations.exact else self.fit.weighted_loo_mse

    def residuals(self) -> Array:
        """At every observed sample, fitted or not."""
        with np.errstate(all="ignore"):
            return self.fit.model.residuals(self.dataset.observations.samples)


Result = ScoredFit | Failure


def best_of(results: list[Result]) -> ScoredFit | None:
    scored_fits = {result.fit: result for result in results if isinstance(result, ScoredFit)}
    best = least(list(scored_fits), lambda fit: scored_fits[fit].selection_score)
    return scored_fits[best] if best else None


def _mean_square(errors: Array) -> float | None:
    with np.errstate(over="ignore"):
        mean = float(errors @ errors) / len(errors) if len(errors) else math.nan
    return mean if math.isfinite(mean) else None

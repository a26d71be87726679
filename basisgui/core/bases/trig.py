"""Sines and cosines of whole cycles per period, with an optional polynomial trend."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
from pydantic import Field

from basisgui.core.arrays import EPSILON, Array
from basisgui.core.bases.basis import GradedBasis
from basisgui.core.bases.factors import Factors, harmonics
from basisgui.core.bases.periodic import Periodic
from basisgui.core.bases.polynomials import ChebyshevPolynomials
from basisgui.core.bases.terms import Terms, count_degrees, degree_terms
from basisgui.core.data.domain import Domain, Interval
from basisgui.core.data.samples import Samples
from basisgui.core.data.variable import Variable
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import PI, Expression, apply, lift
from basisgui.core.periods.spacing import resolved_harmonics
from basisgui.core.text import shortest

# A formula counts the cycles from 0, unless the samples start more than so many away.
_MOST_PLAIN_CYCLES = 1e4


@dataclass
class Cycles(Factors):
    """1, cos and sin of each of `order` harmonics, then the trend's polynomials."""

    order: int
    trend: int
    interval: Interval
    period: float | None

    def __post_init__(self) -> None:
        self.count = 2 * self.order + 1 + self.trend
        self._trend = ChebyshevPolynomials(self.trend + 1)
        # A stated period has its phase zero at x = 0; the remainder keeps timestamps exact.
        self._cycles = 1.0
        self._phase = 0.0
        if self.period:
            self._cycles = self.interval.width / self.period
            self._phase = math.fmod(self.interval.low, self.period) / self.period

    def values(self, u: Array) -> Array:
        turns = self._cycles * u + self._phase
        waves = harmonics(2 * np.pi * (turns - np.rint(turns)), self.order)[1:]
        rows = np.empty((self.count, len(u)))
        end = 2 * self.order + 1
        rows[0] = 1
        rows[1:end:2] = waves.real
        rows[2:end:2] = waves.imag
        rows[end:] = self._trend.values(u)[1:]
        # A wave sampled only at its zeros leaves round-off, which must not pass for a signal.
        noise = 4 * np.pi * self.order * EPSILON * (1 + self._cycles)
        rows[np.abs(rows) < min(noise, 1e-9)] = 0
        return rows

    def label(self, index: int, name: str) -> str:
        if index > 2 * self.order:
            return self._trend.label(index - 2 * self.order, name)
        if index == 0:
            return ""
        wave = "cos" if index % 2 else "sin"
        harmonic = (index + 1) // 2
        angle = f"{2 * harmonic}π{name}"
        if self.period:
            own = angle.translate(str.maketrans("uv", "xy"))
            angle = f"{own}/{shortest(self.period)}".removesuffix("/1")
        return f"{wave}({angle})"

    def expressions(self, u: Expression) -> list[Expression]:
        return self.formulas(u, turns=self._cycles * u + self._phase)

    def formulas(self, u: Expression, turns: Expression) -> list[Expression]:
        """Return each factor as a formula, given one for the number of cycles."""
        angles = (2 * k * PI * turns for k in range(1, self.order + 1))
        waves = (apply(wave, angle) for angle in angles for wave in ("cos", "sin"))
        return [lift(1), *waves, *self._trend.expressions(u)[1:]]


class Trig(Periodic, GradedBasis):
    family = "trig"
    family_title = "Sine & cosine"
    description = "Whole cycles per period, with an optional trend: for data that repeats"
    highest_useful_order = 50

    trend: int = Field(
        default=0, ge=0, le=20, title="trend", description="The degree of a polynomial to add."
    )

    def adapted(self, samples: Samples, inputs: Sequence[Variable]) -> Self:
        family = super().adapted(samples, inputs)
        period = family.period_length
        if period is None or len(inputs) > 1 or self.order == 0:
            return family
        order = resolved_harmonics(samples.coordinates[0], period, self.order)
        if order == 0:
            words = family.period_words(inputs[0].is_date)
            raise InputError(f"The samples are too far apart to show a cycle of {words}.")
        return family.but(order=order)

    def find_period(self, x: Array, y: Array, weights: Array | None) -> float:
        from basisgui.core.periods.finder import find_period

        return find_period(x, y, weights, harmonics=self.order, trend=self.trend)

    def term_count(self, dimension: int) -> int:
        if self.tensor:
            waves = (2 * self.order + 1) ** dimension
        else:
            varying = range(min(dimension, self.order) + 1)
            waves = sum(2**v * math.comb(dimension, v) * math.comb(self.order, v) for v in varying)
        return waves + count_degrees(self.trend, dimension, tensor=False) - 1

    def factors(self, interval: Interval, dimension: int) -> Cycles:
        return Cycles(self.order, self.trend, interval, self.period_length)

    def terms(self, dimension: int) -> Terms:
        return _terms(self.order, dimension, self.tensor, self.trend)

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        if self._is_near_origin(domain):
            return list(inputs)
        return super().variables(domain, inputs)

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        if not self._is_near_origin(domain):
            return super().expressions(domain, variables)
        (x,), (u,) = variables, super().variables(domain, variables)
        return self.factors(domain[0], 1).formulas(u, turns=x / (self.period_length or 1.0))

    def _is_near_origin(self, domain: Domain) -> bool:
        """Return whether x/period, as the labels have it, keeps its digits in a formula."""
        period = self.period_length
        if period is None or len(domain) > 1:
            return False
        return abs(domain[0].low) < _MOST_PLAIN_CYCLES * period

    def scaling(self, domain: Domain) -> str:
        return "" if self.period and not self.trend else super().scaling(domain)


@lru_cache(maxsize=256)
def _terms(order: int, dimension: int, tensor: bool, trend: int) -> Terms:
    cycles = degree_terms(order, dimension, tensor)
    assert cycles.levels is not None
    index, levels = [], []
    for row, level in zip(cycles.index.tolist(), cycles.levels.tolist(), strict=True):
        for choice in itertools.product(*([2 * c - 1, 2 * c] if c else [0] for c in row)):
            index.append(list(choice))
            levels.append(level)
    for row in degree_terms(trend, dimension, False).index[1:].tolist():
        index.append([2 * order + degree if degree else 0 for degree in row])
        levels.append(0)
    return Terms(np.array(index), np.array(levels))

"""Tables drawn from a known truth, against which an answer's error is measured."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy import cos, exp, log, pi, sin, sqrt, tanh

from tests.benchmarks.answers import functions as f
from tests.benchmarks.answers.placements import (
    correlated,
    crowded,
    disc,
    even,
    gapped,
    latin,
    replicated,
    scattered,
)
from tests.benchmarks.answers.trials import Trial, geometric_mean

SEEDS = 3
TEST_POINTS = 800
UNIT = (0, 1)
# 2024-01-01 as Unix time.
NEW_YEAR = 1_704_067_200


@dataclass
class Synthetic:
    name: str
    truth: Callable
    # A (low, high) pair per input.
    box: list
    rows: int
    # As a share of the truth's standard deviation, or of each value if `relative`.
    noise: float
    place: Callable = scattered
    # Whether the placement is on logarithmic axes.
    decades: bool = False
    relative: bool = False
    # The share of rows that are gross errors.
    outliers: float = 0.0
    # In place of normal noise: from (rng, exact values) to measured ones.
    measure: Callable | None = None

    # Draws differ widely in their errors, and each should count alike.
    combine = staticmethod(geometric_mean)

    def trials(self):
        name = zlib.crc32(self.name.encode())
        return [self._draw(np.random.default_rng([name, seed])) for seed in range(SEEDS)]

    def _draw(self, rng):
        dimension = len(self.box)
        units = self.place(rng, self.rows, dimension)
        # Answers are judged all over the samples' span, gaps too, unless they fill no box.
        if self.place in (disc, correlated):
            tests = self.place(rng, TEST_POINTS, dimension)
        else:
            tests = rng.uniform(units.min(axis=0), units.max(axis=0), (TEST_POINTS, dimension))
        inputs, points = self._in_box(units), self._in_box(tests)

        truth = self.truth(*points.T)
        spread = truth.std()
        values = self._measure(rng, self.truth(*inputs.T), spread)
        spoiled = rng.choice(len(values), round(self.outliers * len(values)), replace=False)
        signs = rng.choice([-1, 1], len(spoiled), p=[0.3, 0.7])
        values[spoiled] += signs * spread * rng.uniform(1, 5, len(spoiled))
        return Trial(
            inputs=inputs,
            values=values,
            points=points,
            truth=truth,
            measured=self._measure(rng, truth, spread),
            scale=truth if self.relative else spread,
        )

    def _in_box(self, units):
        low, high = np.array(self.box, float).T
        if self.decades:
            return low * (high / low) ** units
        return low + units * (high - low)

    def _measure(self, rng, exact, spread):
        if self.measure:
            return self.measure(rng, exact)
        errors = self.noise * rng.standard_normal(len(exact))
        return exact + errors * (exact if self.relative else spread)


def counts(rng, exact):
    return rng.poisson(exact).astype(float)


def yes_or_no(rng, chance):
    return (rng.random(len(chance)) < chance).astype(float)


def floor_and_share(floor, share):
    """An instrument's error: a fixed part, and a share of the reading."""
    return lambda rng, exact: exact + np.hypot(floor, share * exact) * rng.normal(size=len(exact))


T = Synthetic
# fmt: off
PLAIN = [
    T("line of 8", lambda x: 0.4 + 1.9 * x, [(0, 7)], 8, 0.08, even),
    T("noisy line", lambda x: 50 - 0.3 * x, [(20, 80)], 120, 1.0),
    T("parabola of 10", lambda t: 2 + 14 * t - 4.9 * t**2, [(0, 2.5)], 10, 0.05, even),
    T("quintic", lambda x: x**5 - 3 * x**3 + x, [(-1.8, 1.8)], 45, 0.1),
    T("cooling", lambda t: 21 + 70 * exp(-t / 420), [(0, 1800)], 31, 0.02, even),
    T("sigmoid", lambda x: 1 / (1 + exp(-3 * (x - 7))), [(3, 11)], 40, 0.06),
    T("step response", f.step_response, [(0, 10)], 100, 0.1, even),
    T("two lines", f.two_lines, [(400, 700)], 300, 0.08, even),
    T("chirp", lambda x: sin(14 * x**2), [UNIT], 150, 0.2),
    T("faint wave", lambda x: cos(5 * x) + x, [UNIT], 600, 1.2),
    T("precise", lambda x: exp(x) * sin(3 * x), [(0, 2)], 50, 1e-4),
    T("soft corner", lambda x: sqrt(x**2 + 0.01), [(-1, 2)], 80, 0.03),
    T("nanometres", lambda x: 3e-12 * tanh((x - 6.3e-7) / 4e-8), [(5e-7, 8e-7)], 35, 0.05),
    T("clock drift", lambda t: 1e7 + 0.02 * sin((t - NEW_YEAR) / 900),
      [(NEW_YEAR, NEW_YEAR + 3600)], 60, 0.1, even),
    T("plane of 12", lambda x, y: 5 + 0.02 * x - 30 * y, [(100, 300), (0, 0.1)], 12, 0.1),
    T("branin", f.branin, [(-5, 10), (0, 15)], 80, 0.02, latin),
    T("hills", f.hills, [UNIT] * 2, 256, 0.1, even),
    T("ripple", lambda x, y: cos(3 * np.hypot(x, y)), [(-2, 2)] * 2, 350, 0.25),
    T("unlike scales", lambda x, y: sin(9 * x) + 0.6 * y, [UNIT] * 2, 90, 0.1),
    T("response surface", lambda a, b, c: 80 + 4 * a - 3 * b**2 + 2 * a * c - c**2,
      [(-1, 1)] * 3, 27, 0.1, even),
    T("blob in 3", lambda a, b, c: exp(-(a**2) - 2 * b**2 - 0.5 * (c - a) ** 2),
      [(-1, 1)] * 3, 150, 0.05),
    T("impedance", f.impedance, [(10, 100), (130, 900), (0.1, 0.5), (2e-5, 1e-4)], 160, 0.05),
    T("additive in 5", lambda a, b, c, d, e: sin(5 * a) + 3 * (b - 0.4) ** 2 + exp(c) - d + 0.2 * e,
      [UNIT] * 5, 150, 0.2),
    T("amplifier", f.amplifier, [(50, 150), (25, 70), (0.5, 3), (1.2, 2.5), (0.25, 1.2), (50, 300)],
      90, 0.01, latin),
    T("arm", f.arm_reach, [(0, 2)] * 3 + [(0.3, 1)] * 3, 200, 0.05),
    T("linear in 7", lambda *x: np.arange(-2, 5) @ np.array(x), [UNIT] * 7, 40, 0.2),
    T("ridge in 8", f.soft_ridge, [UNIT] * 8, 180, 0.08),
]

AWKWARD = [
    T("duplicates", lambda x: cos(5 * x) - x, [UNIT], 36, 0.15, replicated(2, scattered)),
    T("five levels", lambda x: x - 0.004 * x**2, [(0, 100)], 20, 0.05, replicated(4)),
    T("setpoints", lambda x: sin(x / 16), [(20, 90)], 42, 0.1, replicated(6, jitter=0.002)),
    T("clusters", lambda x: x * sin(6 * x), [UNIT], 80, 0.1, replicated(10, latin, 0.015)),
    T("wide gap", lambda x: sin(5 * x) + 2 * x, [UNIT], 40, 0.08, gapped(0.3, 0.65)),
    T("peak and gap", lambda x: f.bump(x, 0.7, 0.04), [UNIT], 120, 0.05, gapped(0.15, 0.4)),
    T("thin tail", lambda x: x * exp(-x), [(0, 6)], 60, 0.1, crowded),
    T("sites", lambda x, y: sin(3 * x) + x * y, [UNIT] * 2, 90, 0.1, replicated(6, latin, 0.001)),
    T("wavefront", f.wavefront, [(-1, 1)] * 2, 200, 0.08, disc),
    T("dome", lambda x, y: exp(-(x**2 + y**2) / 9e3) + x / 600, [(-150, 150)] * 2, 49, 0.05, disc),
    T("missing strip", lambda x, y: cos(4 * x) * (1 + y), [UNIT] * 2, 100, 0.1, gapped(0.4, 0.7)),
    T("crowded corner", lambda x, y: tanh(3 * x - 2 * y), [UNIT] * 2, 120, 0.05, crowded),
    T("tied inputs", lambda a, b, c, d: a * b + sin(3 * c) - d, [UNIT] * 4, 100, 0.15, correlated),
]

STRUCTURED = [
    T("power law", lambda x: 70 * x**0.75, [(0.02, 4e3)], 40, 0.1, decades=True, relative=True),
    T("vapour", lambda t: exp(20.4 - 5130 / t), [(230, 520)], 25, 0.02, even, relative=True),
    T("dose", lambda x: 5 + 90 / (1 + (x / 3e-7) ** 1.2), [(1e-10, 1e-3)], 33, 0.06,
      replicated(3), decades=True),
    T("low pass", f.low_pass, [(10, 1e5)], 41, 0.02, even, decades=True, relative=True),
    T("two decays", lambda t: 900 * exp(-t / 2) + 20 * exp(-t / 15), [(0, 80)], 60, 0.05, even,
      relative=True),
    T("logarithm", lambda x: 0.6 + 0.026 * log(x), [(1e-9, 0.1)], 17, 0.01, even, decades=True),
    T("inverse square", lambda r: 0.5 + 40 / r**2, [(0.4, 12)], 22, 0.01, decades=True),
    T("heat transfer", lambda re, pr: 0.023 * re**0.8 * pr**0.4, [(1e4, 1e6), (0.7, 160)], 50, 0.05,
      decades=True, relative=True),
    T("beam", lambda p, s, d: p * s**3 / d**4, [(10, 1e3), (0.5, 5), (10, 60)], 70, 0.03,
      decades=True, relative=True),
    T("daily load", f.daily_load, [(0, 335)], 336, 0.15, even),
    T("passengers", f.passengers, [(2005, 2017)], 145, 0.03, even, relative=True),
    T("wandering seasons", f.wandering_seasons, [(1990, 2020)], 361, 0.06, even),
    T("quarters", lambda t: 0.2 * t + cos(2 * pi * t + 1), [(0, 20)], 81, 0.1, even),
    T("light curve", f.light_curve, [(0, 400)], 110, 0.1, gapped(0.4, 0.6)),
    T("hum", lambda t: 0.1 + sin(2 * pi * 50.2 * t + 2), [(0, 0.25)], 250, 0.4, even),
    T("one of 12 wrong", lambda x: 3 + 0.8 * x, [(1, 12)], 12, 0.03, even, outliers=0.08),
    T("spikes", lambda x: sin(7 * x) * exp(-x), [UNIT], 150, 0.06, even, outliers=0.08),
    T("spoiled parabola", lambda x: (x - 3) ** 2, [(0, 10)], 35, 0.05, outliers=0.14),
    T("spoiled surface", lambda x, y: exp(x) * cos(3 * y), [UNIT] * 2, 120, 0.05, outliers=0.05),
    T("three terms in 8", lambda *x: 2 * x[1] - 3 * x[4] * x[6] + x[2] ** 2, [(-1, 1)] * 8, 60,
      0.05),
    T("one input of 6", lambda *x: sin(8 * x[3]), [UNIT] * 6, 80, 0.1),
    T("high terms in 4", lambda a, b, c, d: a**5 + a * b * c - 2 * b**2 * d**2, [(-1, 1)] * 4, 110,
      0.03),
]

UNEVEN = [
    T("counted peak", lambda x: 3 + 250 * f.bump(x, 4, 0.8), [(0, 10)], 80, 0, even,
      measure=counts),
    T("counted decay", lambda t: 2 + 600 * exp(-t / 1.8), [(0, 12)], 60, 0, even, measure=counts),
    T("counted spot", lambda x, y: 5 + 300 * f.bump(x, 0.4, 0.15) * f.bump(y, 0.6, 0.2), [UNIT] * 2,
      144, 0, even, measure=counts),
    T("pass or fail", lambda x: 1 / (1 + exp(6 - 1.2 * x)), [(0, 10)], 150, 0, measure=yes_or_no),
    T("meter", lambda x: 1.02 * x, [(0, 100)], 60, 0, measure=floor_and_share(0.3, 0.05)),
    T("chromatogram", f.chromatogram, [(0, 10)], 300, 0.03, even),
    T("diffraction", f.diffraction, [(20, 60)], 350, 0, even, measure=counts),
    T("two jumps", lambda x: sin(4 * x) + (x > 0.3) - 1.5 * (x > 0.7), [UNIT], 250, 0.08, even),
]
# fmt: on

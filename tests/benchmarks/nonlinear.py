"""Rows for typed models and rational functions, beside scipy's `curve_fit`.

basisgui gets no starting values. `curve_fit` gets the true ones, which no user has, or 100 random
ones. Both must reach the same minimum.
"""

import warnings
from functools import partial

import numpy as np

import basisgui
from tests.benchmarks.harness import Row

FROM_THE_TRUTH = "`curve_fit` from the true values"
RESTARTED = "`curve_fit`, 100 random starts"


def saturation(x, a, b):
    return a * x / (b + x)


def ringing(x, a, tau, w, phi):
    return a * np.exp(-x / tau) * np.sin(w * x + phi)


def peaks(x, a, m, s, b, n, u, c):
    return a * np.exp(-(((x - m) / s) ** 2)) + b * np.exp(-(((x - n) / u) ** 2)) + c


def quotient(x, a, b, c, d, e):
    return (a + b * x + c * x**2) / (1 + d * x + e * x**2)


SATURATION = ("model:a*x/(b+x)", saturation, [3, 2])
RINGING = ("model:a*exp(-x/tau)*sin(w*x+phi)", ringing, [2, 4, 7, 1])
PEAKS = ("model:a*exp(-((x-m)/s)^2)+b*exp(-((x-n)/u)^2)+c", peaks, [4, 3, 0.6, 2, 7, 0.4, 1])
QUOTIENT = ("rational:2", quotient, [1, 2, 0.5, -0.4, 0.2])


def against_curve_fit(case, count, restarts, random):
    from scipy.optimize import curve_fit

    spec, function, truth = case
    x = np.linspace(0, 10, count)
    y = function(x, *truth) + random.normal(0, 0.05, count)
    starts = random.uniform(0, 10, (restarts, len(truth))) if restarts else [truth]

    def error_from(start):
        try:
            return np.mean((function(x, *curve_fit(function, x, y, start)[0]) - y) ** 2)
        except RuntimeError:
            return np.inf

    def peer():
        with warnings.catch_warnings(action="ignore"):
            return np.nanmin([error_from(start) for start in starts])

    return lambda: basisgui.fit(x, y, spec).mse, peer


def _row(work, case, count, restarts=0, target=None):
    peer = RESTARTED if restarts else FROM_THE_TRUTH
    return Row(work, peer, target, partial(against_curve_fit, case, count, restarts))


ROWS = [
    _row("Typed saturation, 200 rows", SATURATION, 200),
    _row("Typed saturation, 10⁶ rows", SATURATION, 10**6),
    _row("Typed damped sine, 200 rows", RINGING, 200, restarts=100, target=2),
    _row("Typed damped sine, 10⁶ rows", RINGING, 10**6),
    _row("Typed two peaks, 200 rows", PEAKS, 200, restarts=100, target=2),
    _row("Rational 2/2, 200 rows", QUOTIENT, 200, restarts=100, target=2),
    _row("Rational 2/2, 10⁶ rows", QUOTIENT, 10**6),
]

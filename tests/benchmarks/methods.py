"""Rows for each option of a method through the Python API, on a small and a large table."""

from functools import partial

import numpy as np
from numpy.polynomial import Chebyshev

import basisgui
from tests.benchmarks.harness import Row

PROBES = np.linspace(0.1, 0.9, 5)


def curve(random, count, even=False):
    """Noisy samples of a rising curve that stays well away from 0."""
    x = np.linspace(0, 1, count) if even else np.sort(random.random(count))
    return x, 5 + 4 * x + np.sin(random.uniform(2, 4) * x) + 0.05 * random.normal(size=count)


def ours(x, y, spec, at=PROBES):
    return lambda: basisgui.fit(x, y, spec).predict(at)


def smooth(count, random):
    from scipy.interpolate import make_splrep

    x, y = curve(random, count)
    return ours(x, y, "smooth"), lambda: make_splrep(x, y, s=1.02 * count * 0.05**2)(PROBES)


def smooth_by_gcv(count, random):
    from scipy.interpolate import make_smoothing_spline

    x, y = curve(random, count, even=True)
    return ours(x, y, "smooth"), lambda: make_smoothing_spline(count * x, y)(count * PROBES)


def robust(count, random):
    from sklearn.linear_model import HuberRegressor

    x, y = curve(random, count)
    y[::20] += random.uniform(1, 5, len(y[::20]))

    def columns(points):
        return np.polynomial.chebyshev.chebvander(2 * points - 1, 4)[:, 1:]

    def peer():
        return HuberRegressor().fit(columns(x), y).predict(columns(PROBES))

    return ours(x, y, "poly:4,loss=robust"), peer


def sparse(count, random):
    from sklearn.linear_model import OrthogonalMatchingPursuitCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import PolynomialFeatures, StandardScaler

    x = random.uniform(-1, 1, (count, 6))
    y = 9 + 2 * x[:, 0] * x[:, 1] - x[:, 2] ** 3 + x[:, 4] + 0.05 * random.normal(size=count)
    stages = PolynomialFeatures(3), StandardScaler(), OrthogonalMatchingPursuitCV()
    peer = make_pipeline(*stages)
    return ours(x, y, "poly:3,sparse=true", x[:5]), lambda: peer.fit(x, y).predict(x[:5])


def period(count, random):
    from scipy.optimize import curve_fit

    x = np.arange(float(count))
    y = np.sin(2 * np.pi * x / random.uniform(10, 20) + 1) + 0.3 * random.normal(size=count)

    def wave(x, frequency, a, b, c):
        return a * np.cos(2 * np.pi * frequency * x) + b * np.sin(2 * np.pi * frequency * x) + c

    def peer():
        spectrum = np.fft.rfft(y - y.mean(), 4 * count) * 2 / count
        peak = np.abs(spectrum).argmax()
        start = [peak / (4 * count), spectrum[peak].real, -spectrum[peak].imag, 0]
        return 1 / curve_fit(wave, x, y, start)[0][0]

    return lambda: basisgui.fit(x, y, "trig:1,period=auto").period, peer


def log_scales(count, random):
    x, y = curve(random, count)
    x += 0.05

    def peer():
        return np.exp(Chebyshev.fit(np.log(x), np.log(y), 6)(np.log(PROBES)))

    return ours(x, y, "poly:6,input=log,output=log"), peer


def through(count, random):
    x, y = curve(random, count)

    def peer():
        columns = np.polynomial.chebyshev.chebvander(2 * x - 1, 5) * x[:, None]
        weights = np.linalg.lstsq(columns, y - 5)[0]
        return 5 + PROBES * np.polynomial.chebyshev.chebval(2 * PROBES - 1, weights)

    return ours(x, y, "poly:6,through=0:5"), peer


def inverse(count, random):
    from scipy.optimize import brentq

    x, y = curve(random, count)

    def peer():
        fit = Chebyshev.fit(x, y, 6)
        return brentq(lambda x: fit(x) - 7, 0, 1)

    return lambda: basisgui.fit(x, y, "poly:6").inverse(7)[0].x, peer


def zernike(count, random):
    radius, angle = np.sqrt(random.random(count)), 2 * np.pi * random.random(count)
    points = radius[:, None] * np.column_stack([np.cos(angle), np.sin(angle)])
    z = np.exp(points[:, 0]) * np.cos(2 * points[:, 1]) + 0.01 * random.normal(size=count)

    def peer():
        """Zernike's terms span the polynomials of their degree."""
        products = np.polynomial.chebyshev.chebvander2d(*points.T, [8, 8])
        columns = products[:, np.add.outer(range(9), range(9)).ravel() <= 8]
        return np.linalg.lstsq(columns, z)[1][0] / count

    return lambda: basisgui.fit(points, z, "zernike:8", domain=[(-1, 1)] * 2).mse, peer


def many_inputs(count, random):
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import PolynomialFeatures

    x = random.uniform(-1, 1, (count, 10))
    y = np.sin(x.sum(axis=1)) + 0.1 * random.normal(size=count)

    def peer():
        features = PolynomialFeatures(2).fit_transform(x)
        return np.mean((y - Ridge(1e-9).fit(features, y).predict(features)) ** 2)

    return lambda: basisgui.fit(x, y, "poly:2").mse, peer


def most_terms(random):
    x, y = curve(random, 5000)

    def peer():
        columns = np.polynomial.chebyshev.chebvander(2 * x - 1, 2499)
        return np.linalg.qr(np.column_stack([columns, y]), mode="r")[-1, -1] ** 2 / len(x)

    return lambda: basisgui.fit(x, y, "poly:2499").mse, peer


def export(language, random):
    fit = basisgui.fit(*curve(random, 200), "smooth")
    return partial(fit.export, language), None


def _rows(work, peer, prepare, tolerance, counts=(200, 200_000)):
    return [
        Row(f"{work}, {count:,} rows", peer, 2, partial(prepare, count), 3, tolerance)
        for count in counts
    ]


ROWS = [
    *_rows("`smooth`", "scipy's `make_splrep`, told the noise", smooth, 0.02),
    *_rows("`smooth`", "scipy's `make_smoothing_spline`", smooth_by_gcv, 0.02, (200, 2000)),
    *_rows("Robust `poly:4`", "`HuberRegressor`", robust, 0.01),
    *_rows("Sparse `poly:3` in 6 inputs", "`OrthogonalMatchingPursuitCV`", sparse, 0.02),
    *_rows("`period=auto`", "an FFT + `curve_fit`", period, 0.003),
    *_rows("Log scales", "`Chebyshev.fit`", log_scales, 1e-6),
    *_rows("Through a point", "dense features + `lstsq`", through, 1e-6),
    *_rows("A fit and its inverse", "`Chebyshev.fit` + `brentq`, no interval", inverse, 1e-6),
    *_rows("`zernike:8`", "dense features + `lstsq`", zernike, 1e-6),
    *_rows("`poly:2` in 10 inputs", "scikit-learn", many_inputs, 1e-6),
    # The QR also spends the terms that are round-off on the noise, and so has a lower error.
    Row("`poly:2499`, 5,000 rows", "a dense QR alone", 0.5, most_terms, 2, tolerance=0.2),
    *(
        Row(f"Export of `smooth` as {language}", "", None, partial(export, language))
        for language in ("python", "c", "excel", "latex")
    ),
]

"""Rows for plain fits through the Python API."""

from functools import partial

import numpy as np

import basisgui
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.training import Training, first_weights
from tests import oracles
from tests.benchmarks.classic_script import KINDS, dense_features, dense_fit
from tests.benchmarks.harness import Row

DENSE = "dense features + `lstsq`"


def target(random, x, y):
    return np.sin(random.uniform(5, 7) * x) * np.cos(6 * y) + 0.01 * random.normal(size=x.shape)


def grid(random, *sizes):
    axes = tuple(np.linspace(0, 1, size) for size in sizes)
    x, y = np.meshgrid(*axes, indexing="ij")
    return axes, x, y, target(random, x, y)


def scattered(random, count):
    points = random.random((count, 2))
    points[:2] = [[0, 0], [1, 1]]
    return points, *points.T, target(random, *points.T)


def against_dense(samples, kinds, order, random):
    inputs, x, y, z = samples(random)
    return (
        lambda: [basisgui.fit(inputs, z, f"{kind}:{order}").mse for kind in kinds],
        lambda: [np.mean((z - dense_fit(x, y, z, kind, order)) ** 2) for kind in kinds],
    )


def against_scikit_learn(random):
    from sklearn.linear_model import Ridge
    from sklearn.preprocessing import PolynomialFeatures

    points, *_, z = scattered(random, 200_000)

    def peer():
        features = PolynomialFeatures(12).fit_transform(2 * points - 1)
        return np.mean((z - Ridge(1e-9).fit(features, z).predict(features)) ** 2)

    return lambda: basisgui.fit(points, z, "poly:12").mse, peer


def against_chebyshev_fit(random):
    x = random.random(1_000_000)
    y = target(random, x, x)
    return (
        lambda: basisgui.fit(x, y, "poly:10").mse,
        lambda: np.polynomial.Chebyshev.fit(x, y, 10, full=True)[1][0][0] / len(x),
    )


def against_a_qr_per_order(samples, random):
    inputs, x, y, z = samples(random)

    def loo(order):
        q = np.linalg.qr(dense_features(x.ravel(), y.ravel(), "poly", order)).Q
        return np.mean(((z.ravel() - q @ (z.ravel() @ q)) / (1 - (q**2).sum(axis=1))) ** 2)

    return (
        lambda: [fit.loo_mse for fit in basisgui.sweep(inputs, z, "poly", range(15))],
        lambda: [loo(order) for order in range(15)],
    )


def against_a_loop_over_steps(random):
    learning = Learning(seed=random.integers(1000))
    process = learning.grid.process()

    def ours():
        training = Training(learning, parse_basis("fourier-q:3"), None)
        training.reach_frame(len(training.episodes) - 1)
        return training.weights[-1]

    def peer():
        """Draws the same random numbers, and takes each step itself."""
        phi = oracles.features(np.column_stack(process.coordinates), "fourier-q:3")
        following, rewards = learning.grid.dynamics()
        stream, w = np.random.default_rng([learning.seed, 0, 0]), first_weights(learning, 0, 16)
        actions = (5 * stream.random((500, 500))).astype(int).T
        for s, episode in zip(stream.integers(25, size=500), actions, strict=True):
            for action in episode:
                after = following[s, action]
                w += 0.0005 * (rewards[s, action] + 0.9 * phi[after] @ w - phi[s] @ w) * phi[s]
                s = after
        return w

    return ours, peer


def against_dense_family(spec, count, ridge, random):
    points, *_, z = scattered(random, count)

    def peer():
        features = oracles.features(points, spec)
        rows = (
            np.vstack([features, np.sqrt(ridge) * np.eye(features.shape[1])[1:]])
            if ridge
            else features
        )
        weights = np.linalg.lstsq(rows, np.r_[z, np.zeros(len(rows) - count)])[0]
        return np.mean((z - features @ weights) ** 2)

    return lambda: basisgui.fit(points, z, spec, ridge=ridge).mse, peer


def in_tens(prepare, random):
    """Ten fresh inputs in a row: alone, so short a job mostly refills the processor's caches."""
    ours, peers = zip(*(prepare(random) for _ in range(10)), strict=True)
    return lambda: [job() for job in ours], lambda: [job() for job in peers]


def _grid(*sizes):
    return lambda random: grid(random, *sizes)


def _scattered(count):
    return lambda random: scattered(random, count)


_CLASSIC = partial(against_dense, _grid(100, 100), KINDS, 4)
_OBLONG = partial(against_dense, _grid(120, 90), KINDS, 5)
ROWS = [
    Row(
        "The three classic fits, 100², order 4, ten times",
        DENSE,
        20,
        partial(in_tens, _CLASSIC),
        15,
    ),
    Row("The same on 120 × 90, order 5, ten times", DENSE, 20, partial(in_tens, _OBLONG), 15),
    Row("The three classic fits once, with cold caches", DENSE, 20, _CLASSIC, 60),
    *(
        Row(
            f"500², `{kind}:12`", DENSE, 500, partial(against_dense, _grid(500, 500), [kind], 12), 3
        )
        for kind in KINDS
    ),
    Row(
        "200,000 scattered, `poly:12`",
        DENSE,
        6,
        partial(against_dense, _scattered(200_000), ["poly"], 12),
        3,
    ),
    Row("200,000 scattered, `poly:12`", "scikit-learn", 2, against_scikit_learn),
    Row("10⁶ points, one input, `poly:10`", "`Chebyshev.fit`", 4, against_chebyshev_fit),
    Row(
        "Orders 0–14 with leave-one-out, 100²",
        "a QR per order",
        10,
        partial(against_a_qr_per_order, _grid(100, 100)),
        3,
    ),
    Row(
        "The same, 10,000 scattered",
        "a QR per order",
        10,
        partial(against_a_qr_per_order, _scattered(10_000)),
        3,
    ),
    Row("TD(0), 250,000 steps", "a loop over steps", 10, against_a_loop_over_steps),
    *(
        Row(
            f"{count:,} scattered, `{spec}`{', ridge' * bool(ridge)}",
            DENSE,
            2,
            partial(against_dense_family, spec, count, ridge),
            3 if count > 1000 else 20,
        )
        for spec, ridge in [
            (s, 0)
            for s in (
                "legendre:8",
                "cosine:8",
                "fourier:8",
                "trig:4",
                "spline:5",
                "rbf:7",
                "tiles:4,tilings=3",
            )
        ]
        + [("poly:8", 0.1)]
        for count in (1000, 100_000)
    ),
]

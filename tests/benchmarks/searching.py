"""Rows for the whole search for the best model."""

from functools import partial

import numpy as np

import basisgui
from tests.benchmarks.answers.peers import gaussian_process
from tests.benchmarks.harness import Row

# Both answers lie within a few percent of a truth that stays well away from 0.
AGREEMENT = 0.05


def table(random, rows, dimension):
    inputs = random.random((rows, dimension))
    truth = 5 + np.sin(5 * inputs[:, 0]) * np.exp(-inputs[:, -1])
    return inputs, truth + 0.03 * random.normal(size=rows)


def against_a_process(rows, dimension, random):
    inputs, values = table(random, rows, dimension)
    return (
        lambda: basisgui.best(inputs, values).predict(inputs[:10]),
        lambda: gaussian_process(inputs, values, nu=np.inf).predict(inputs[:10]),
    )


def against_one_polynomial(rows, random):
    inputs, values = table(random, rows, 1)
    x = inputs[:, 0]
    return (
        lambda: basisgui.best(x, values).predict(x[:10]),
        lambda: np.polynomial.Chebyshev.fit(x, values, 10)(x[:10]),
    )


ROWS = [
    *(
        Row(
            work=f"`best`, {rows} rows of {dimension}",
            peer="one Gaussian process",
            target=2,
            prepare=partial(against_a_process, rows, dimension),
            tolerance=AGREEMENT,
        )
        for rows, dimension in [(30, 1), (200, 1), (150, 2), (200, 8)]
    ),
    Row(
        work="`best`, 1,000,000 rows of 1",
        peer="`Chebyshev.fit`, order 10",
        target=1 / 8,
        prepare=partial(against_one_polynomial, 1_000_000),
        rounds=3,
        tolerance=AGREEMENT,
    ),
]

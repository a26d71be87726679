"""Right answers by the plainest means, written without the code under test."""

import itertools
from fractions import Fraction

import numpy as np
from numpy.polynomial import chebyshev, legendre
from scipy.interpolate import BSpline

from basisgui.core.bases.catalogue import named_bases

# Each named basis for any number of inputs at a modest order, and some with options.
SPECS = [
    *(
        f"{name}:3"
        for name, basis in named_bases().items()
        if basis.lowest_order is not None and basis.dimensions is None
    ),
    "poly:3,centered=true",
    "trig:2,period=0.7,trend=2",
    "spline:4,degree=1",
    "rbf:3,width=0.4",
    "tiles:3,tilings=3",
]


def indices(order, dimension, tensor):
    every = list(itertools.product(range(order + 1), repeat=dimension))
    if tensor:
        return every
    return sorted((c for c in every if sum(c) <= order), key=lambda c: (sum(c), [-i for i in c]))


def features(points, spec):
    """The (n, m) matrix of a basis on the unit box, straight from its definition."""
    u = np.asarray(points, float).reshape(len(points), -1)
    head, *settings = spec.split(",")
    (name, order), options = head.split(":"), dict(s.split("=") for s in settings)
    order, k = int(order), u.shape[1]
    family, tensor = name.removesuffix("-q"), name.endswith("-q")
    one_input = {
        "poly": lambda x, c: (2 * x - 1 if "centered" in options else x) ** c,
        "chebyshev": lambda x, c: chebyshev.Chebyshev.basis(c)(2 * x - 1),
        "legendre": lambda x, c: legendre.Legendre.basis(c)(2 * x - 1),
        "cosine": lambda x, c: np.cos(np.pi * c * x),
    }

    def products(columns_per_input):
        return [np.prod(choice, axis=0) for choice in itertools.product(*columns_per_input)]

    def graded(kind, rows):
        return [np.prod(list(map(one_input[kind], u.T, c)), axis=0) for c in rows]

    if family in one_input:
        columns = graded(family, indices(order, k, tensor))
    elif family == "fourier":
        columns = [np.cos(np.pi * u @ c) for c in indices(order, k, tensor)]
    elif family == "trig":
        columns, period = [], float(options.get("period", 1))
        for cycles in indices(order, k, tensor):
            angles = 2 * np.pi * np.array(cycles)[:, None] * u.T / period
            pairs = zip(cycles, angles, strict=True)
            columns += products([np.cos(a), np.sin(a)][: 1 + bool(c)] for c, a in pairs)
        columns += graded("chebyshev", indices(int(options.get("trend", 0)), k, False)[1:])
    elif family == "spline":
        degree = int(options.get("degree", 3))
        knots = np.r_[[0] * degree, np.linspace(0, 1, order + 1), [1] * degree]
        columns = products(BSpline.design_matrix(x, knots, degree, True).toarray().T for x in u.T)
    elif family == "rbf":
        centres = np.linspace(0, 1, order) if order > 1 else [0.5]
        width = float(options.get("width", 1 / (order - 1) if order > 1 else 0.5))
        squares = (((u - c) ** 2).sum(axis=1) for c in itertools.product(centres, repeat=k))
        columns = [np.ones(len(u)), *(np.exp(-s / (2 * width**2)) for s in squares)]
    else:
        columns, tilings = [], int(options.get("tilings", 1))
        for t in range(tilings):
            count = order + (t > 0)
            tile = np.minimum(np.floor(u * order + t / tilings + 1e-12), count - 1)
            columns += products([x == i for i in range(count)] for x in tile.T)
    return np.array(columns, float).T


def grid_points(axes):
    return np.stack(np.meshgrid(*axes, indexing="ij"), axis=-1).reshape(-1, len(axes))


def exact_polynomial(x, y, order, sigma=None):
    """Least-squares coefficients and standard errors, by Gauss-Jordan in rational arithmetic."""
    weights = [1 / Fraction(s) ** 2 for s in (np.ones(len(x)) if sigma is None else sigma)]
    powers = np.array([[Fraction(value) ** k for k in range(order + 1)] for value in x])
    values, m = np.array([Fraction(value) for value in y]), order + 1
    weighted = powers.T * np.array(weights)
    identity = np.eye(m, dtype=int).astype(object)
    table = np.column_stack([weighted @ powers, weighted @ values, identity])
    for i in range(m):
        table[i] = table[i] / table[i, i]
        for j in set(range(m)) - {i}:
            table[j] = table[j] - table[j, i] * table[i]
    residuals = values - powers @ table[:, m]
    variance = residuals @ residuals / (len(x) - m) if sigma is None else 1
    errors = np.sqrt((variance * table[:, m + 1 :].diagonal()).astype(float))
    return table[:, m].astype(float), errors


def correct_digits(found, certified):
    certified = np.array(certified, float)
    gaps = np.abs(found - certified) / np.where(certified == 0, 1, np.abs(certified))
    return -np.log10(gaps.max() + 1e-17)


def cubic(x):
    return 1.552 + 3.861 * x + 2.12 * x**2 + 0.67 * x**3


def grid_world(rows, columns, forbidden, target):
    """The values of a random walk on a grid, and each cell's best steps as (down, right)."""
    cells = list(itertools.product(range(rows), range(columns)))
    moves = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]

    def step(cell, move):
        following = (cell[0] + move[0], cell[1] + move[1])
        if following not in cells:
            return cells.index(cell), -1
        return cells.index(following), (following == target) - (following in forbidden)

    steps = np.array([[step(cell, move) for move in moves] for cell in cells])
    following, rewards = steps[..., 0], steps[..., 1]
    values = np.zeros(len(cells))
    for _ in range(400):
        worth = rewards + 0.9 * values[following]
        values = worth.mean(axis=1)
    best = [[moves[a] for a in np.flatnonzero(row > row.max() - 1e-9)] for row in worth]
    return values.reshape(rows, columns), dict(zip(cells, best, strict=True))

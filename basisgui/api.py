"""The functions that programs call, which take plain arrays and specs."""

import operator
from collections.abc import Iterable, Sequence
from itertools import islice
from numbers import Real
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from basisgui.core.arrays import Array
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.data.domain import UNIT, Domain, Interval
from basisgui.core.data.from_arrays import Inputs, as_points, as_samples, floats
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.fitting.fit import Fit
from basisgui.core.fitting.solver import MAX_RIDGE, Ridge, Solver, fit_basis, fit_orders
from basisgui.core.limits import MAX_TERMS
from basisgui.core.text import counted


def fit(
    inputs: Inputs,
    values: ArrayLike,
    basis: str,
    *,
    sigma: ArrayLike | None = None,
    ridge: Ridge = 0.0,
    solver: Solver = "stable",
    domain: Sequence[tuple[float, float]] | None = None,
) -> Fit:
    """The least-squares fit of a basis such as "fourier-q:4" or "terms:1; x; exp(-x)".

    `inputs` has shape (n,) or (n, k), or is a tuple of axes with values[i, j] at (x[i], y[j]).
    Samples with a NaN or an infinity are left out. `domain`, a (low, high) pair per input, is
    what is scaled to the unit box; it defaults to the span of the samples.
    """
    _check_method(ridge, solver)
    samples, skipped = as_samples(inputs, values, sigma)
    result = fit_basis(parse_basis(str(basis)), _domain(domain, samples), samples, ridge, solver)
    return _noting(skipped, result)


def sweep(
    inputs: Inputs,
    values: ArrayLike,
    basis: str,
    orders: Iterable[int],
    *,
    sigma: ArrayLike | None = None,
    ridge: Ridge = 0.0,
    solver: Solver = "stable",
    domain: Sequence[tuple[float, float]] | None = None,
) -> list[Fit]:
    """A fit for each order of a basis such as "poly" or "spline,degree=2"; the rest as in `fit`."""
    _check_method(ridge, solver)
    try:
        wanted = [operator.index(order) for order in islice(orders, MAX_TERMS + 2)]
    except TypeError:
        raise InputError("The orders should be whole numbers, such as range(13).") from None
    if not 0 < len(wanted) <= MAX_TERMS + 1:
        raise InputError(f"A sweep takes 1 to {MAX_TERMS + 1:,} orders.")
    samples, skipped = as_samples(inputs, values, sigma)
    family, box = parse_basis(str(basis), needs_order=False), _domain(domain, samples)
    fits = []
    results = fit_orders(family, wanted, box, samples, ridge, solver)
    for order, result in zip(wanted, results, strict=True):
        if isinstance(result, InputError):
            raise InputError(f"Order {order}: {result}")
        fits.append(_noting(skipped, result))
    return fits


def features(points: ArrayLike, basis: str) -> Array:
    """The basis's terms at points of shape (n,) or (n, k), taken as already scaled: (n, m)."""
    array = floats(points, "points")
    dimension = array.shape[1] if array.ndim == 2 else 1
    coordinates, _ = as_points(array, dimension, grids=False)
    if not all(np.isfinite(x).all() for x in coordinates):
        raise InputError("The points should all be finite.")
    return parse_basis(str(basis)).features((UNIT,) * dimension).checked_columns(coordinates).T


def _check_method(ridge: Ridge, solver: Solver) -> None:
    if ridge != "auto" and not (isinstance(ridge, Real) and 0 <= float(ridge) <= MAX_RIDGE):
        raise InputError('The ridge should be a number, 0 or more, or "auto".')
    if solver not in get_args(Solver):
        raise InputError('The solver should be "stable" or "normal".')


def _domain(pairs: Sequence[tuple[float, float]] | None, samples: Samples) -> Domain:
    if pairs is None:
        return samples.span
    ends = np.atleast_2d(floats(pairs, "domain"))
    if (
        ends.shape != (samples.dimension, 2)
        or not (np.diff(ends) > 0).all()
        or np.isinf(ends).any()
    ):
        raise InputError("The domain should be a finite (low, high) pair for each input.")
    if (np.abs(np.array(samples.span) - ends) > 1e3 * np.diff(ends)).any():
        raise InputError("The samples lie far outside the domain.")
    return tuple(Interval(*pair) for pair in ends.tolist())


def _noting(skipped: int, result: Fit) -> Fit:
    if skipped:
        result.notes.append(f"Left out {counted(skipped, 'sample')} with a NaN or an infinity.")
    return result

"""The functions that programs call, which take plain arrays and specs."""

import operator
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import islice
from numbers import Real

import numpy as np
from numpy.typing import ArrayLike

from basisgui.core.arrays import Array
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.data.array_source import ArraySource
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import UNIT, Domain, Interval
from basisgui.core.data.from_arrays import (
    Inputs,
    as_points,
    as_samples,
    column_names,
    floats,
    which_are_dates,
)
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import parse_method
from basisgui.core.fitting.problem import MAX_RIDGE, Ridge, Solver
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.limits import MAX_TERMS
from basisgui.core.search.tolerance import tolerance_of
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluator, evaluate
from basisgui.core.study.fitting import Fitting
from basisgui.core.text import counted

Ranges = Sequence[tuple[float, float]]

# Samples more than this many widths outside a given domain are surely in other units.
_FAR_OUTSIDE = 1e3


def fit(
    inputs: Inputs,
    values: ArrayLike,
    basis: str,
    *,
    sigma: ArrayLike | None = None,
    ridge: Ridge = 0.0,
    solver: Solver = "stable",
    domain: Ranges | None = None,
) -> Fit:
    """Fit one model to samples.

    Parameters
    ----------
    inputs
        Of shape (n,) or (n, k); or a tuple of axes, with ``values[i, j]`` at ``(x[i], y[j])``.
        A data frame's headings name the inputs. Dates count days since 1899-12-30.
    values
        The output at each input. Samples with a NaN or an infinity are left out.
    basis
        A spec such as ``"fourier-q:4"``, ``"poly:2,output=log"`` or ``"terms:1; x; exp(-x)"``.
    sigma
        The standard deviation of each value, or of all, where it is known.
    ridge
        A penalty on the squared weights, or ``"auto"`` to choose one by leave-one-out.
    solver
        ``"normal"`` uses the textbook's normal equation, to show how it fails.
    domain
        A (low, high) pair per input, which is scaled to the unit box; by default their span.

    Raises
    ------
    InputError
        With a sentence that names the cause, for whatever cannot be fitted.

    Examples
    --------
    >>> growth = fit([0, 1, 2, 3], [1, 2, 4, 8], "poly:1,output=log")
    >>> round(float(growth.predict(5)), 9)
    32.0
    """
    card = _card(basis, ridge, needs_order=True)
    source = _source(inputs, values, sigma, domain)
    (result,) = evaluate(Fitting.checked(source=source, cards=(card,), solver=solver)).results
    return _fit_of(result)


def best(
    inputs: Inputs,
    values: ArrayLike,
    sigma: ArrayLike | None = None,
    *,
    max_error: float | None = None,
    relative: bool = False,
) -> Fit:
    """Find the model that the samples support best.

    It searches polynomials, smooth curves and surfaces, scales, periods, sparse terms and
    outliers. The arguments are those of `fit`, and the result's `spec`, given to `fit`,
    reproduces it.

    With `max_error`, it finds the model with the fewest terms that is that near to every sample,
    and raises InputError if there is none. With `relative`, that is a share of each value.

    Examples
    --------
    >>> best([0, 1, 2, 3, 4], [0, 1.1, 1.9, 3.1, 4], max_error=0.2).spec
    'poly:1,loss=max'
    >>> best([1, 2, 3, 4, 5, 6], [2, 5, 10, 17, 26, 37]).spec
    'poly:2'
    """
    from basisgui.core.search.best import best_fit

    tolerance = tolerance_of(max_error, relative)
    fitting = Fitting(source=_source(inputs, values, sigma, domain=None))
    if tolerance:
        return _fit_of(Evaluator().search(fitting, tolerance=tolerance).candidates[0])
    return _fit_of(ScoredFit(best_fit(Evaluator().dataset(fitting))))


def sweep(
    inputs: Inputs,
    values: ArrayLike,
    basis: str,
    orders: Iterable[int],
    *,
    sigma: ArrayLike | None = None,
    ridge: Ridge = 0.0,
    solver: Solver = "stable",
    domain: Ranges | None = None,
) -> list[Fit]:
    """Fit a family at each of several orders, far more quickly than one at a time.

    `basis` is a spec without its order, such as ``"poly"`` or ``"spline,degree=2"``. The other
    arguments are those of `fit`. The fits are returned in the order of `orders`.

    Examples
    --------
    >>> fits = sweep([0, 1, 2, 3, 4], [0, 1, 4, 9, 16], "poly", range(3))
    >>> [round(each.mse, 9) for each in fits]
    [34.8, 2.8, 0.0]
    """
    try:
        wanted = [operator.index(order) for order in islice(orders, MAX_TERMS + 2)]
    except TypeError:
        raise InputError("The orders should be whole numbers, such as range(13).") from None
    if not 0 < len(wanted) <= MAX_TERMS + 1:
        raise InputError(f"A sweep takes 1 to {MAX_TERMS + 1:,} orders.")
    card = _card(basis, ridge, needs_order=False)
    source = _source(inputs, values, sigma, domain)
    results = Evaluator().sweep(Fitting.checked(source=source, solver=solver), card, wanted)
    # Where only some orders fail, the message says which.
    prefix = "Order {}: " if results.scored_fits else ""
    return [_fit_of(results.by_order[order], prefix.format(order)) for order in wanted]


def features(points: ArrayLike, basis: str) -> Array:
    """The terms of a linear basis at points of shape (n,) or (n, k), as an (n, m) array.

    The points are taken as already scaled to the unit box.

    Examples
    --------
    >>> features([[1, 2]], "poly:2")
    array([[1., 1., 2., 1., 2., 4.]])
    """
    array = floats(points, "points")
    dimension = array.shape[1] if array.ndim == 2 else 1
    coordinates, _ = as_points(array, dimension, grids=False)
    if not all(np.isfinite(x).all() for x in coordinates):
        raise InputError("The points should all be finite.")
    return parse_basis(str(basis)).features((UNIT,) * dimension).checked_columns(coordinates).T


def _card(spec: str, ridge: Ridge, needs_order: bool) -> FitCard:
    if ridge != "auto" and not (isinstance(ridge, Real) and 0 <= float(ridge) <= MAX_RIDGE):
        raise InputError('The ridge should be a number, 0 or more, or "auto".')
    return _parsed_card(str(spec), ridge, needs_order)


@lru_cache(maxsize=256)
def _parsed_card(spec: str, ridge: Ridge, needs_order: bool) -> FitCard:
    method = parse_method(spec, needs_order)
    return FitCard(method=method.but(ridge=ridge) if ridge else method)


def _source(
    inputs: Inputs, values: ArrayLike, sigma: ArrayLike | None, domain: Ranges | None
) -> ArraySource:
    """The usable samples as a target."""
    samples, unusable = as_samples(inputs, values, sigma)
    box = samples.span if domain is None else _domain(domain, samples)
    dataset = Dataset.of(
        samples, box, names=column_names(inputs), dates=which_are_dates(inputs, samples.dimension)
    )
    if not len(unusable):
        return ArraySource(observations=dataset.observations)
    kept = np.delete(np.arange(samples.count + len(unusable)), unusable)
    rows = kept.reshape(samples.values.shape)
    return ArraySource(observations=replace(dataset.observations, skipped=len(unusable), rows=rows))


def _domain(ranges: Ranges, samples: Samples) -> Domain:
    ends = np.atleast_2d(floats(ranges, "domain"))
    is_box = ends.shape == (samples.dimension, 2) and np.isfinite(ends).all()
    if not (is_box and (np.diff(ends) > 0).all()):
        raise InputError("The domain should be a finite (low, high) pair for each input.")
    if (np.abs(np.array(samples.span) - ends) > _FAR_OUTSIDE * np.diff(ends)).any():
        raise InputError("The samples lie far outside the domain.")
    return tuple(Interval(*pair) for pair in ends.tolist())


def _fit_of(result: Result, prefix: str = "") -> Fit:
    if isinstance(result, Failure):
        raise InputError(prefix + result.message)
    skipped = result.dataset.observations.skipped
    if not skipped:
        return result.fit
    return result.fit.with_note(f"Left out {counted(skipped, 'sample')} with a NaN or an infinity.")

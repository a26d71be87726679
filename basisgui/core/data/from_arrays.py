"""Checks the arrays that a program passes in, and turns them into samples or points."""

import math

import numpy as np
from numpy.typing import ArrayLike

from basisgui.core.arrays import Array
from basisgui.core.data.dates import EPOCH
from basisgui.core.data.samples import Grid, Samples, Scatter, on_axes
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_MAGNITUDE, check_sample_count

Inputs = ArrayLike | tuple[ArrayLike, ...]
# Dates count days as in spreadsheets, whatever unit they come in.
_DAY_ZERO = np.datetime64(EPOCH.date())


def as_samples(inputs: Inputs, values: ArrayLike, sigma: ArrayLike | None) -> tuple[Samples, int]:
    """The usable samples, copied to keep later changes out of a fit; and how many are not."""
    numbers = floats(values, "values")
    check_sample_count(numbers.size)
    if numbers.shape[1:] == (1,) and not _is_axes(inputs):
        numbers = numbers[:, 0]
    samples: Samples
    if _is_axes(inputs) and (numbers.ndim > 1 or len(inputs) == 1):  # type: ignore[arg-type]
        axes = tuple(floats(axis, "inputs").copy() for axis in inputs)  # type: ignore[union-attr]
        if [axis.shape for axis in axes] != [(size,) for size in numbers.shape]:
            lengths = tuple(axis.size for axis in axes)
            raise InputError(f"The axes have lengths {lengths}, but the values {numbers.shape}.")
        samples = on_axes(axes, numbers.copy())
    else:
        points = floats(inputs, "inputs")
        # A tuple of one array per input, each as long as the values, is scattered points too.
        points = points.T if _is_axes(inputs) else points
        if points.ndim not in (1, 2) or numbers.shape != points.shape[:1] or not points.size:
            raise InputError(
                f"Inputs of shape {points.shape} do not go with values of shape {numbers.shape}: "
                "give (n,) or (n, k) with (n,), or a tuple of axes with a grid of values."
            )
        samples = Scatter(tuple(x.copy() for x in np.atleast_2d(points.T)), numbers.copy())
    if sigma is not None:
        samples = _with_sigma(samples, floats(sigma, "sigma"))
    usable = finite_samples(samples)
    return usable, samples.count - usable.count


def finite_samples(samples: Samples) -> Samples:
    """Without those that have a NaN or an infinity; refuses what is left if it cannot be fitted."""
    if not samples.count:
        raise InputError("There are no samples.")
    if not all(map(math.isfinite, _ends(samples))):
        keep = np.isfinite(samples.values)
        grid = isinstance(samples, Grid)
        for x in np.ix_(*samples.coordinates) if grid else samples.coordinates:
            keep &= np.isfinite(x)
        if not keep.any():
            raise InputError("No sample is usable: each has a missing or infinite number.")
        samples = samples.select(keep)
    if max(map(abs, _ends(samples))) > MAX_MAGNITUDE:
        raise InputError(f"Numbers beyond {MAX_MAGNITUDE:g} are too large to square and add up.")
    if 0 < max(map(abs, samples.extremes)) < 1 / MAX_MAGNITUDE:
        raise InputError(f"Values all below {1 / MAX_MAGNITUDE:g} are too small to square.")
    if samples.sigma is not None:
        least, most = float(samples.sigma.min()), float(samples.sigma.max())
        if not 1e-100 <= least <= most <= min(1e100, 1e12 * least):
            raise InputError("σ should lie between 1e-100 and 1e100, and span at most 12 decades.")
    return samples


def as_points(
    points: Inputs, dimension: int, grids: bool = True
) -> tuple[list[Array], tuple[int, ...] | None]:
    """A flat array per input, and the shape that results take: None for the axes of a grid."""
    if grids and _is_axes(points) and len(points) == dimension:  # type: ignore[arg-type]
        axes = [floats(axis, "points") for axis in points]  # type: ignore[union-attr]
        if all(axis.ndim == 1 for axis in axes):
            return axes, None
    array = floats(points, "points")
    if dimension == 1:
        is_column = array.ndim == 2 and array.shape[1] == 1
        return [array.ravel()], array.shape[:1] if is_column else array.shape
    if array.shape[-1:] != (dimension,):
        raise InputError(f"Points should have shape (n, {dimension}), not {array.shape}.")
    return list(array.reshape(-1, dimension).T), array.shape[:-1]


def _ends(samples: Samples) -> list[float]:
    return [end for ends in (samples.extremes, *samples.span) for end in ends]


def _with_sigma(samples: Samples, sigma: Array) -> Scatter:
    if sigma.shape not in ((), samples.values.shape):
        raise InputError(f"sigma has shape {sigma.shape}, the values {samples.values.shape}.")
    sigma = np.broadcast_to(sigma, samples.values.shape).flatten()
    points = samples.rows(slice(None))
    if (bad := ~((sigma > 0) & (sigma < np.inf)) & np.isfinite(points.values)).any():
        row = int(bad.argmax())
        raise InputError(f"σ must be positive, but is {sigma[row]:g} in row {row + 1}.")
    return Scatter(points.coordinates, points.values, sigma)


def _is_axes(inputs: Inputs) -> bool:
    return isinstance(inputs, tuple) and bool(inputs) and all(np.ndim(x) for x in inputs)


def floats(numbers: Inputs, name: str) -> Array:
    try:
        if isinstance(numbers, np.ma.MaskedArray):
            return np.ma.filled(numbers.astype(float, casting="same_kind"), np.nan)
        array = np.asarray(numbers)
        if array.dtype.kind == "M":
            return (array - _DAY_ZERO) / np.timedelta64(1, "D")
        if array.dtype.kind not in "cm":
            return array.astype(float, copy=False)
    except (TypeError, ValueError):
        pass
    raise InputError(f"The {name} should be an array of real numbers.")

"""Checks the arrays that a program passes in, and turns them into samples or points."""

import math
import re
from datetime import date, datetime, timedelta
from itertools import chain

import numpy as np
from numpy.typing import ArrayLike

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.data.dates import DAY, EPOCH, serial
from basisgui.core.data.samples import Grid, Samples, Scatter, on_axes
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_MAGNITUDE, check_sample_count

Inputs = ArrayLike | tuple[ArrayLike, ...]
# Dates count days as in spreadsheets, and so do lengths of time, whatever unit they come in.
_DAY_ZERO = np.datetime64(EPOCH.date())


def as_samples(
    inputs: Inputs, values: ArrayLike, sigma: ArrayLike | None
) -> tuple[Samples, Indices]:
    """The usable samples, copied to keep later changes out of a fit; and where the others were."""
    numbers = floats(values, "values")
    check_sample_count(numbers.size)
    arrays = _per_input(inputs, numbers.shape)
    if arrays is None:
        samples = _scattered(floats(inputs, "inputs"), numbers)
    elif any(x.ndim > 1 for x in arrays):
        samples, sigma = _on_mesh(arrays, numbers, sigma)
    elif numbers.ndim > 1 or len(arrays) == 1:
        if [axis.shape for axis in arrays] != [(size,) for size in numbers.shape]:
            lengths = tuple(axis.size for axis in arrays)
            raise InputError(f"The axes have lengths {lengths}, but the values {numbers.shape}.")
        samples = on_axes(tuple(axis.copy() for axis in arrays), numbers.copy())
    else:
        # A tuple of one array per input, each as long as the values, is scattered points too.
        samples = _scattered(floats(tuple(arrays), "inputs").T, numbers)
    if sigma is not None:
        samples = _with_sigma(samples, floats(sigma, "sigma"))
    usable = finite_samples(samples)
    if usable is samples:
        return usable, np.empty(0, dtype=np.intp)
    return usable, np.flatnonzero(~_are_finite(samples))


def column_names(inputs: Inputs) -> list[str]:
    """The headings of a data frame, if they are distinct texts; else none."""
    names = list(getattr(inputs, "columns", ()))
    are_texts = all(isinstance(name, str) for name in names)
    return names if are_texts and len(set(names)) == len(names) else []


def which_are_dates(inputs: Inputs, dimension: int) -> list[bool]:
    """For each input of samples that `as_samples` accepts, whether it was given as dates."""
    if isinstance(inputs, tuple) and len(inputs) == dimension:
        firsts = [np.ravel(x)[0] for x in inputs]
    else:
        firsts = list(
            np.asarray(inputs[:1] if isinstance(inputs, list) else inputs).flat[:dimension]
        )
    return [isinstance(first, date | np.datetime64) or _is_iso_date(first) for first in firsts]


def finite_samples(samples: Samples) -> Samples:
    """Without those that have a NaN or an infinity; refuses what is left if it cannot be fitted."""
    if not samples.count:
        raise InputError("There are no samples.")
    ends = _ends(samples)
    if not all(map(math.isfinite, ends)):
        keep = _are_finite(samples)
        if not keep.any():
            raise InputError("No sample is usable: each has a missing or infinite number.")
        samples = samples.select(keep)
        ends = _ends(samples)
    if max(map(abs, ends)) > MAX_MAGNITUDE:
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
    if isinstance(points, tuple) and len(points) == dimension:
        arrays = [floats(x, "points") for x in points]
        if grids and all(x.ndim == 1 for x in arrays):
            return arrays, None
        if all(x.ndim > 1 for x in arrays):
            mesh = _broadcast(arrays, "points")
            return [x.ravel() for x in mesh], mesh[0].shape
    array = floats(points, "points")
    if dimension == 1:
        is_column = array.ndim == 2 and array.shape[1] == 1
        return [array.ravel()], array.shape[:1] if is_column else array.shape
    if array.shape[-1:] != (dimension,):
        raise InputError(f"Points should have shape (n, {dimension}), not {array.shape}.")
    return list(array.reshape(-1, dimension).T), array.shape[:-1]


def _are_finite(samples: Samples) -> Mask:
    """Which samples have a finite value at a finite point."""
    keep = np.isfinite(samples.values)
    grid = isinstance(samples, Grid)
    for x in np.ix_(*samples.coordinates) if grid else samples.coordinates:
        keep &= np.isfinite(x)
    return keep


def _ends(samples: Samples) -> list[float]:
    return [*samples.extremes, *chain.from_iterable(samples.span)]


def _with_sigma(samples: Samples, sigma: Array) -> Scatter:
    if sigma.shape not in ((), samples.values.shape):
        raise InputError(f"sigma has shape {sigma.shape}, the values {samples.values.shape}.")
    sigma = np.broadcast_to(sigma, samples.values.shape).flatten()
    points = samples.rows(slice(None))
    if (bad := ~((sigma > 0) & (sigma < np.inf)) & np.isfinite(points.values)).any():
        row = int(bad.argmax())
        raise InputError(f"σ must be positive, but is {sigma[row]:g} in row {row + 1}.")
    return Scatter(points.coordinates, points.values, sigma)


def _per_input(inputs: Inputs, shape: tuple[int, ...]) -> list[Array] | None:
    """An array for each input, from a tuple of them or from a mesh for values of this shape."""
    if isinstance(inputs, tuple) and inputs and all(np.ndim(x) for x in inputs):
        return [floats(x, "inputs") for x in inputs]
    if len(shape) < 2 or shape[1:] == (1,):
        return None
    # np.mgrid stacks the inputs along the first axis, and np.dstack along the last.
    array = floats(inputs, "inputs")
    if array.shape[1:] == shape:
        return list(array)
    return list(np.moveaxis(array, -1, 0)) if array.shape[:-1] == shape else None


def _scattered(points: Array, values: Array) -> Samples:
    if values.shape[1:] == (1,):
        values = values[:, 0]
    if points.ndim not in (1, 2) or values.shape != points.shape[:1] or not points.size:
        raise InputError(
            f"Inputs of shape {points.shape} do not go with values of shape {values.shape}: "
            "give (n,) or (n, k) with (n,), or a tuple of axes with a grid of values."
        )
    return Scatter(tuple(x.copy() for x in np.atleast_2d(points.T)), values.copy())


def _on_mesh(
    arrays: list[Array], values: Array, sigma: ArrayLike | None
) -> tuple[Samples, Array | None]:
    """Samples at the points of np.meshgrid, in either indexing, and σ shaped like their values."""
    *mesh, full = _broadcast([*arrays, values], "inputs and values")
    if full.shape != values.shape:
        raise InputError(f"The inputs have shape {full.shape}, but the values {values.shape}.")
    # A mesh is a grid if each input varies along one axis, which is its own.
    varying = [[a for a in range(x.ndim) if np.diff(x, axis=a).any()] for x in mesh]
    order = [along[0] for along in varying if len(along) == 1]
    if sigma is None and sorted(order) == list(range(values.ndim)) and len(order) == len(mesh):
        axes = (
            np.moveaxis(x, a, -1)[(0,) * (x.ndim - 1)] for x, a in zip(mesh, order, strict=True)
        )
        return on_axes(tuple(map(np.copy, axes)), values.transpose(order).copy()), None
    points = Scatter(tuple(x.flatten() for x in mesh), values.flatten())
    if sigma is None:
        return points, None
    return points, _broadcast([floats(sigma, "sigma"), values], "sigma and values")[0].ravel()


def _broadcast(arrays: list[Array], name: str) -> tuple[Array, ...]:
    try:
        return np.broadcast_arrays(*arrays)
    except ValueError:
        shapes = ", ".join(str(array.shape) for array in arrays)
        raise InputError(f"The {name} have the unlike shapes {shapes}.") from None


def floats(numbers: Inputs, name: str) -> Array:
    """The numbers as an array of floats, with dates and lengths of time in days."""
    try:
        if isinstance(numbers, np.ma.MaskedArray):
            return np.ma.filled(numbers.astype(float, casting="same_kind"), np.nan)
        array = np.asarray(numbers)
        if array.dtype.kind == "U" and array.size and _is_iso_date(array.flat[0]):
            array = array.astype("datetime64[us]")
        if array.dtype.kind == "M":
            array = array - _DAY_ZERO
        if array.dtype.kind == "m":
            return array / np.timedelta64(1, "D")
        if array.dtype.kind == "O":
            return np.array([_number(item) for item in array.flat], float).reshape(array.shape)
        if array.dtype.kind != "c":
            return array.astype(float, copy=False)
    except (TypeError, ValueError):
        pass
    raise InputError(f"The {name} should be an array of real numbers, dates or lengths of time.")


def _is_iso_date(item: object) -> bool:
    return isinstance(item, str) and re.match(r"\d{4}-\d\d-\d\d", item) is not None


def _number(item: object) -> object:
    if isinstance(item, datetime):
        return serial(item)
    if isinstance(item, date):
        return (item - EPOCH.date()).days
    if isinstance(item, np.datetime64 | np.timedelta64) or _is_iso_date(item):
        return floats(np.array(item), "dates")
    return item / DAY if isinstance(item, timedelta) else item

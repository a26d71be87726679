"""What a fit does between its samples, and the error to expect of it at a new input."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.places import Places, places_of
from basisgui.core.data.samples import Samples
from basisgui.core.fitting.estimate import Estimate
from basisgui.core.fitting.inference.inference import Inference
from basisgui.core.linalg.evidence import least_squares_floor, noise
from basisgui.core.models.model import Model
from basisgui.core.models.transforms.transform import Transform

# Of more rows than this, none is pooled: sorting them would take longer than the fit.
MOST_POOLED_ROWS = 20_000
# A fit is probed in at most so many gaps, and at these shares of the way across the widest few.
_PROBES, _WIDEST, _WIDE_SHARES = 128, 4, (0.25, 0.5, 0.75)
# Of many rows, about so many are looked at to find the gaps.
_GAP_ROWS = 4000
# In several inputs it is also probed among so many of the outermost places.
_OUTER = 24
# Chosen terms fit the noise as if they were more, by this much for each nat that naming them takes.
_DOF_PER_NAT = 0.3
_LEAST_SPARE = 0.9


class Between(NamedTuple):
    """A fit at points between samples, on the scales that it was fitted on."""

    values: Array
    # How far each value lies above or below both of the fit's at the samples on either side.
    excursions: Array
    # The variance of each value: in units of the noise's at a row of scale 1, and at a row nearby.
    variances: Array
    leverages: Array
    # The mean of those leverages, without the probes that were added for the widest gaps.
    mean_leverage: float


def between_samples(inference: Inference) -> Between:
    """The fit between neighbours along one input, or halfway between random pairs in several."""
    samples, model = inference.samples, inference.model
    if samples.count > MOST_POOLED_ROWS:
        samples = samples.rows(np.arange(0, samples.count, samples.count // _GAP_ROWS))
    places = places_of(samples)
    first, second, shares, regular = _probes(places)
    ends = [(x[first], x[second]) for x in places.coordinates]
    points = [low + shares * (high - low) for low, high in ends]

    row_variances = places.row_scale**2 * np.bincount(places.numbers) / places.weights
    with np.errstate(all="ignore"):
        variances = inference.variances(points)
        leverages = 2 * variances / (row_variances[first] + row_variances[second])
        together = [np.concatenate([x, *pair]) for x, pair in zip(points, ends, strict=True)]
        values, before, after = np.split(model.at(together), 3)
        excursions = np.abs(values - (before + after) / 2) - np.abs(after - before) / 2
    return Between(
        values=values,
        excursions=excursions,
        variances=variances,
        leverages=leverages,
        mean_leverage=float(leverages[:regular].mean()),
    )


def _probes(places: Places) -> tuple[Indices, Indices, Array, int]:
    """Pairs of places, the share of the way across each, and how many pairs come before those
    that were added where a fit is loosest.
    """
    if len(places.units) > 1 or places.count == 1:
        first, second = np.hstack([_random_pairs(places.count), _outer_pairs(places)])
        return first, second, np.full(len(first), 0.5), _PROBES
    gaps = np.diff(places.units[0])
    evenly = np.linspace(0, len(gaps) - 1, min(_PROBES, len(gaps))).round().astype(np.intp)
    widest = np.argsort(gaps, kind="stable")[-_WIDEST:]
    # The summit of a narrow peak lies beside its highest sample.
    summits = np.array([places.values.argmin(), places.values.argmax()])
    widest = np.concatenate([widest, summits - 1, summits]).clip(0, len(gaps) - 1)
    first = np.concatenate([evenly, np.repeat(widest, len(_WIDE_SHARES))])
    shares = np.concatenate([np.full(len(evenly), 0.5), np.tile(_WIDE_SHARES, len(widest))])
    return first, first + 1, shares, len(evenly)


def _outer_pairs(places: Places) -> tuple[Indices, Indices]:
    """The places furthest out, each with the nearest two of them, where a fit is loosest."""
    reach = np.sum((places.units - 0.5) ** 2, axis=0)
    outer = np.argsort(reach.round(9), kind="stable")[-_OUTER:]
    units = places.units[:, outer]
    distances = np.sum((units[:, :, None] - units[:, None]) ** 2, axis=0)
    nearest = np.argsort(distances.round(9), axis=1, kind="stable")[:, 1:3]
    return np.repeat(outer, nearest.shape[1]), outer[nearest].ravel()


@lru_cache(maxsize=16)
def _random_pairs(count: int) -> tuple[Indices, Indices]:
    first, second = np.random.default_rng(0).integers(count, size=(2, _PROBES))
    return first, second


def place_squares(places: Places, model: Model, samples: Samples) -> float:
    """The weighted sum of the squared mean residual at each place, in the places' units."""
    with np.errstate(all="ignore"):
        residuals = places.means(model.residuals(samples).ravel()) / places.deviation
        return float(places.weights @ residuals**2) + least_squares_floor(places)


def measurements(model: Model, samples: Samples) -> int:
    """The number of independent measurements: of rows, or of places if repeats agree too well."""
    if samples.count > MOST_POOLED_ROWS:
        return samples.count
    places = places_of(samples)
    if not places.repeats:
        return places.count
    dof = noise(places, place_squares(places, model, samples)).dof
    return places.count if dof < places.count else places.independent


def noise_followed(inference: Inference, output: Transform) -> float:
    """The mean leverage, with each sample counted by its noise's variance in the output's units."""
    samples = inference.samples
    rows = samples.rows(slice(None, None, 1 + samples.count // _GAP_ROWS))
    with np.errstate(divide="ignore"):
        deviations = 1 / np.abs(output.slope(output.inverse(rows.values)))
    if rows.row_scale is not None:
        deviations = deviations * rows.row_scale
    variances = (deviations / deviations.max()) ** 2
    return float(np.average(inference.leverages(rows), weights=variances))


def searched_dof(estimate: Estimate, dof: float, count: int) -> float:
    """The degrees of freedom, with those that went into choosing a smoothness or the terms."""
    if estimate.complexity is None and count - dof < _LEAST_SPARE:
        # What so little is left of says nothing of the noise.
        return count
    extra = _DOF_PER_NAT * estimate.choice_cost + (estimate.complexity is not None)
    return dof + min(extra, (count - dof) / 2)


def expected_error(
    mean_square: float, count: int, dof: float, mean_leverage: float
) -> float | None:
    """The RMS error at a new input, from the mean squared residual of `count` measurements.

    It is that of generalised cross-validation, or more if the fit is looser between the samples
    than at them. None if no measurement is left over.
    """
    spare = count - dof
    if spare <= 0:
        return None
    variance = mean_square * count / spare * (1 + max(mean_leverage, dof / spare))
    return math.sqrt(variance) if math.isfinite(variance) else None

"""Judges samples by their neighbours."""

import numpy as np

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.data.samples import Scatter
from basisgui.core.linalg.outliers import DEVIATIONS_PER_MAD

_NEIGHBOURS = 6
# A spike differs from its neighbours by this many times the median of such differences,
_FAR = 6
# and at most this share of the samples are spikes.
_MOST_SPIKES = 0.2
# The noise around a sample is measured on so many others.
_STRETCH = 14
# It is louder there if it is this many times the overall noise, which chance seldom gives.
_LOUDER = 1.8
# A residual within so many deviations of the noise around it is part of that noise.
_ORDINARY = 4.0


def spikes(samples: Scatter) -> Mask:
    """Return which samples lie far from the median of their nearest neighbours."""
    if samples.count <= _NEIGHBOURS + 1:
        return np.zeros(samples.count, dtype=bool)
    differences = samples.values[:, None] - samples.values[_nearest(samples)]
    gaps: Array = np.abs(np.median(differences, axis=1))
    # The flanks of a peak and the edges of a jump have a near neighbour that is at least as far.
    is_alone = (differences[:, :2] * np.median(differences, axis=1)[:, None] > 0).all(axis=1)
    is_alone &= np.abs(differences[:, :2]).min(axis=1) > gaps / 2
    if samples.row_scale is not None:
        gaps = gaps / samples.row_scale
    typical, highest = np.quantile(gaps, [0.5, 1 - _MOST_SPIKES])
    return is_alone & (gaps > max(_FAR * typical, highest))


def in_louder_noise(residuals: Array, along: Array, suspects: Indices) -> Mask:
    """Return which suspects are ordinary for a noisy stretch, with the samples sorted `along`."""
    count = len(residuals)
    if count < 2 * _STRETCH:
        return np.zeros(len(suspects), dtype=bool)
    order = np.argsort(along, kind="stable")
    ranks = np.empty(count, dtype=np.intp)
    ranks[order] = np.arange(count)
    sizes = np.abs(residuals[order])

    # Each suspect's stretch is centred on it, as far as the ends allow, and leaves it out.
    own = ranks[suspects, None]
    others = (own - _STRETCH // 2).clip(0, count - _STRETCH - 1) + np.arange(_STRETCH)
    others += others >= own
    around = np.median(sizes[others], axis=1)
    is_louder = around > _LOUDER * np.median(sizes)
    is_ordinary = np.abs(residuals[suspects]) < _ORDINARY * DEVIATIONS_PER_MAD * around
    return np.asarray(is_louder & is_ordinary)


def _nearest(samples: Scatter) -> Indices:
    """For each sample, the positions of its neighbours."""
    if samples.dimension == 1:
        return _nearest_by_rank(samples.coordinates[0])
    from scipy.spatial import KDTree

    inputs = zip(samples.span, samples.coordinates, strict=True)
    points = np.transpose([span.unit(x) for span, x in inputs])
    return KDTree(points).query(points, k=_NEIGHBOURS + 1, eps=0.5)[1][:, 1:]


def _nearest_by_rank(x: Array) -> Indices:
    """Ranks also part repeated inputs. The nearest come first."""
    order = np.argsort(x)
    ranks = np.argsort(order)[:, None]
    starts = (ranks - _NEIGHBOURS // 2).clip(0, len(x) - _NEIGHBOURS - 1)
    window = starts + np.arange(_NEIGHBOURS + 1)
    by_distance = np.argsort(np.abs(window - ranks), axis=1, kind="stable")[:, 1:]
    return order[starts + by_distance]

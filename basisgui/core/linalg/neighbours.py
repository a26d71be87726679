"""Finds samples that stand far from their neighbours, with no model of the data."""

import numpy as np

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.data.samples import Scatter

_NEIGHBOURS = 6
# A spike differs from its neighbours by this many times the median of such differences,
_FAR = 6
# and at most this share of the samples are spikes.
_MOST_SPIKES = 0.2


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


def _nearest(samples: Scatter) -> Indices:
    """For each sample, the positions of its neighbours."""
    from scipy.spatial import KDTree

    inputs = zip(samples.span, samples.coordinates, strict=True)
    points = np.transpose([span.unit(x) for span, x in inputs])
    if samples.dimension == 1:
        # By rank, which also parts repeated inputs.
        points = np.argsort(np.argsort(points, axis=0), axis=0)
    return KDTree(points).query(points, k=_NEIGHBOURS + 1, eps=0.5)[1][:, 1:]

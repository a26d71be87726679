"""The region that scattered samples cover, as a convex polytope a little larger than their hull."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Mask
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Samples

# Faces come in opposite pairs: evenly turned in two inputs, and at random in more.
_FACE_PAIRS = 32
# Of more samples, so many find the axes of the cloud.
_ROWS_FOR_AXES = 10_000
_BLOCK_ROWS = 1 << 14
# How far past the last sample a face lies, as a share of the cloud's width there.
_MARGIN = 0.01
# A cloud thinner than this share of the domain is flat.
_FLAT = 1e-9


@dataclass(frozen=True, eq=False)
class Hull:
    domain: Domain
    # Of shape (faces, inputs), for inputs scaled to the unit box.
    normals: Array
    # How far the region reaches along each normal.
    low: Array
    high: Array

    @classmethod
    def of(cls, samples: Samples) -> "Hull":
        domain, dimension = samples.span, samples.dimension
        # Faces are spread evenly about the cloud once it is made round, so that a thin one fits.
        stride = -(-samples.count // _ROWS_FOR_AXES)
        some = _unit(domain, samples.rows(slice(None, None, stride)).coordinates)
        variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(some, bias=True)))
        rounding = axes.T / np.sqrt(np.maximum(variances, _FLAT**2))[:, None]
        normals = np.vstack([_directions(dimension) @ rounding, rounding])
        normals /= np.linalg.norm(normals, axis=1, keepdims=True)

        low, high = np.full(len(normals), np.inf), np.full(len(normals), -np.inf)
        for block in samples.blocks(_BLOCK_ROWS):
            heights = normals @ _unit(domain, block.coordinates)
            low, high = np.minimum(low, heights.min(axis=1)), np.maximum(high, heights.max(axis=1))
        margin = _MARGIN * (high - low) + _FLAT
        return cls(domain=domain, normals=normals, low=low - margin, high=high + margin)

    def excludes(self, points: Coordinates) -> Mask:
        """Which of the points lie outside."""
        heights = (self.normals @ _unit(self.domain, points)).T
        return np.asarray(((heights < self.low) | (heights > self.high)).any(axis=1))


def _unit(domain: Domain, points: Coordinates) -> Array:
    return np.array([span.unit(x) for span, x in zip(domain, points, strict=True)])


def _directions(dimension: int) -> Array:
    if dimension > 2:
        return np.random.default_rng(0).standard_normal((_FACE_PAIRS * dimension, dimension))
    angles = np.pi * np.arange(_FACE_PAIRS) / _FACE_PAIRS
    return np.column_stack([np.cos(angles), np.sin(angles)])

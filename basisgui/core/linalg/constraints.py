"""The weights that meet linear equalities."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import EPSILON, Array

# An equality repeats the others if it adds less than this share of the largest singular value.
_DEPENDENT = 1e-11
# Equalities contradict each other if the best weights miss them by this share of their values.
_CONTRADICTION = 1e-8
# Rows that differ by less than this fix only one degree of freedom, as at the two sides of a dip.
_ALIKE = 1e-4


class Infeasible(Exception):
    """No weights meet all the constraints."""


@dataclass(frozen=True)
class Equalities:
    """rows·w = values."""

    rows: Array
    values: Array

    @classmethod
    def none(cls, terms: int) -> "Equalities":
        return cls(rows=np.empty((0, terms)), values=np.empty(0))

    def __add__(self, other: "Equalities") -> "Equalities":
        return Equalities(
            rows=np.vstack([self.rows, other.rows]),
            values=np.concatenate([self.values, other.values]),
        )


@dataclass(frozen=True)
class Subspace:
    """The weights origin + directions·z, for every z."""

    origin: Array
    directions: Array

    @classmethod
    def whole(cls, terms: int) -> "Subspace":
        return cls(origin=np.zeros(terms), directions=np.eye(terms))

    def at(self, z: Array) -> Array:
        return self.origin + self.directions @ z

    def meeting(self, equalities: Equalities) -> "Subspace":
        """Return the part of the subspace that meets the equalities.

        Its origin is the point of least ‖z‖, and its directions are orthonormal in z.
        """
        if not len(equalities.values):
            return self
        E = equalities.rows @ self.directions
        U, singular, Vt = np.linalg.svd(E, full_matrices=len(E) < E.shape[1])

        # A row that is round-off, as every odd term is at 0, asks for nothing.
        noise = 16 * EPSILON * np.abs(self.directions).max(initial=0)
        rank = int((singular > max(_DEPENDENT * singular.max(initial=0), noise)).sum())
        step = self.directions @ (Vt[:rank].T / singular[:rank]) @ U[:, :rank].T
        origin = self.origin
        for _ in range(2):  # The second pass takes out the round-off of the first.
            origin = origin + step @ (equalities.values - equalities.rows @ origin)

        size = max(np.abs(equalities.values).max(), np.abs(self.origin).max())
        if np.abs(equalities.rows @ origin - equalities.values).max() > _CONTRADICTION * size:
            raise Infeasible
        return Subspace(origin=origin, directions=self.directions @ Vt[rank:].T)


def held_root(root: Array, rows: Array) -> Array:
    """Return the covariance root that is left once rows·weights is fixed."""
    seen = rows @ root
    lengths = np.linalg.norm(seen, axis=1)
    # A row of round-off, as every odd term gives at 0, fixes nothing.
    matters = lengths > 1e-14 * np.abs(root).max(initial=0)
    if not matters.any():
        return root
    seen = seen[matters] / lengths[matters, None]
    _, singular, Vt = np.linalg.svd(seen, full_matrices=len(seen) < seen.shape[1])
    return root @ Vt[(singular > _ALIKE * singular[0]).sum() :].T

"""Least squares under linear equalities and inequalities."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import EPSILON, Array, Mask

# An equality repeats the others if it adds less than this share of the largest singular value.
_DEPENDENT = 1e-11
# Equalities contradict each other if the best weights miss them by this share of their values.
_CONTRADICTION = 1e-8
# Inequalities count as impossible if they can be met only this many times their size away.
_TOO_FAR = 1e7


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


def least_distance(G: Array, h: Array) -> tuple[Array, Mask]:
    """Return the z of least norm with G·z ≥ h, and which rows bind it (Lawson and Hanson's LDP)."""
    if not len(h) or h.max() <= 0:
        return np.zeros(G.shape[1]), np.zeros(len(h), dtype=bool)
    from scipy.optimize import nnls

    # Scale each row to length 1, and the farthest single constraint to distance 1.
    lengths = np.linalg.norm(G, axis=1)
    if (h[lengths == 0] > 0).any():
        raise Infeasible
    lengths[lengths == 0] = 1
    G = G / lengths[:, None]
    h = h / lengths
    unit = h.max()
    h = h / unit

    # The dual is a non-negative least-squares problem; its positive entries mark the active rows.
    dual = np.vstack([G.T, h])
    lengths = np.linalg.norm(dual, axis=0).clip(min=1)
    last = np.eye(len(dual))[-1]
    multipliers, distance = nnls(dual / lengths, last, maxiter=30 * max(dual.shape))
    if distance < 1 / _TOO_FAR:
        raise Infeasible

    # z is read off the dual's residual. Solving the active rows as equalities keeps more digits,
    # unless they are nearly dependent.
    active = multipliers > 0
    from_dual = dual[:-1] @ (multipliers / lengths) / distance**2
    from_rows = np.linalg.lstsq(G[active], h[active], rcond=None)[0]
    return unit * min(from_rows, from_dual, key=lambda z: (h - G @ z).max()), active

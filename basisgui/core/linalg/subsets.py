"""A few rows that stand for many in a sum of squares."""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices


class Rows(NamedTuple):
    """Samples whose sum of squares is Σ (factor·(value − model))²."""

    points: Coordinates
    values: Array
    factors: Array

    @property
    def size(self) -> int:
        return len(self.values)

    @property
    def round_off(self) -> float:
        """A sum of squares that cannot be told from 0."""
        return float(((4 * np.finfo(float).eps * self.factors * self.values) ** 2).sum())

    def taken(self, which: Indices | slice) -> "Rows":
        return Rows([x[which] for x in self.points], self.values[which], self.factors[which])

    def with_edges_of(self, rows: "Rows") -> "Rows":
        """Return these and the outermost of the other rows, where a model may be undefined."""
        if rows is self:
            return self
        edges = rows.taken(np.array([end for x in rows.points for end in (x.argmin(), x.argmax())]))
        return Rows(
            points=[np.append(*both) for both in zip(self.points, edges.points, strict=True)],
            values=np.append(self.values, edges.values),
            factors=np.append(self.factors, edges.factors),
        )

    def subset(
        self, size: int, random: np.random.Generator, residuals: Array | None = None
    ) -> "Rows":
        """Return about `size` rows whose sum of squares estimates that of all.

        Half are spread evenly. The others go where the scaled `residuals` are large, or without
        those, where the factors are. So a narrow feature or a precise sample is not missed.
        """
        if self.size <= size:
            return self
        emphasis = (self.factors if residuals is None else residuals) ** 2
        chances = np.full(self.size, 1 / self.size)
        if 0 < emphasis.sum() < np.inf:
            chances = (chances + emphasis / emphasis.sum()) / 2

        # One draw from each of equal shares of the chance. Evenly spaced rows would alias.
        draws = (np.arange(size) + random.random(size)) / size
        drawn = np.searchsorted(np.cumsum(chances), draws).clip(max=self.size - 1)
        chosen, times = np.unique(drawn, return_counts=True)
        rows = self.taken(chosen)
        return rows._replace(factors=rows.factors * np.sqrt(times / (size * chances[chosen])))

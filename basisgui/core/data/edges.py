"""Finds between which of some rising edges each of many values lies."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array, Indices

# With so many cells for each edge, few values fall in a cell that an edge cuts.
_CELLS_PER_EDGE = 64
# Fewer values than this are not worth a table.
_FEWEST_FOR_A_TABLE = 4096
_CUT = -1


@dataclass(frozen=True, eq=False)
class Edges:
    """A binary search is slow on values in no order, so most are looked up in a table of cells."""

    rising: Array

    def passed(self, x: Array) -> Indices:
        """Return, for each value, the number of edges at or below it."""
        if len(x) < _FEWEST_FOR_A_TABLE:
            return np.searchsorted(self.rising, x, side="right")
        counts = self._table.take(self._cells(x), mode="clip")
        in_doubt = np.flatnonzero(counts == _CUT)
        counts[in_doubt] = np.searchsorted(self.rising, x[in_doubt], side="right")
        return counts

    @cached_property
    def _table(self) -> Indices:
        """For each cell, the number of edges in the cells below; or that an edge cuts it."""
        edges_in_cell = np.bincount(self._cells(self.rising).clip(0, self._cell_count))
        return np.where(edges_in_cell, _CUT, edges_in_cell.cumsum())

    def _cells(self, x: Array) -> Indices:
        """Values beyond either end get cells that are clipped to the ends', which edges cut."""
        low, high = self.rising[[0, -1]]
        with np.errstate(all="ignore"):
            positions = x - low
            positions *= self._cell_count / (high - low)
            return positions.astype(np.intp)

    @property
    def _cell_count(self) -> int:
        return _CELLS_PER_EDGE * len(self.rising)

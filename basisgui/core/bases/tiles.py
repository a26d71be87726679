"""Tile coding: overlapping grids of tiles, each feature 1 inside its tile and 0 outside."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import ProductBasis
from basisgui.core.bases.piecewise import Piecewise, by_pieces
from basisgui.core.bases.terms import Terms, degree_terms
from basisgui.core.data.domain import UNIT, Interval
from basisgui.core.formula.expression import Expression, total

# A sample on an edge belongs to the upper tile, whichever way scaling it has rounded.
EDGE = 1e-9


@dataclass
class Indicators(Piecewise):
    """The tiles of each tiling in turn. A shifted tiling needs one more tile to cover [0, 1]."""

    tiles: int
    tilings: int

    def __post_init__(self) -> None:
        # The indices of each tiling's factors.
        self.spans = [range(self.tiles)]
        for _ in range(self.tilings - 1):
            start = self.spans[-1].stop
            self.spans.append(range(start, start + self.tiles + 1))
        self.count = self.spans[-1].stop

    def nearby_values(self, u: Array) -> tuple[Indices, Array]:
        position = self.tiles * u
        nearby = []
        values = []
        for tiling, span in enumerate(self.spans):
            # Find each point's tile. Short integers are the quickest to compare.
            shifted = np.nan_to_num(position + self.shift(tiling))
            tile = shifted.clip(0, len(span) - 1).astype(np.int16)
            reached = np.arange(tile.min(), tile.max() + 1, dtype=np.int16)
            nearby.append(span.start + reached.astype(np.intp))
            values.append(tile == reached[:, None])
        return np.concatenate(nearby), np.concatenate(values, dtype=float)

    def label(self, index: int, name: str) -> str:
        tiling = next(i for i, span in enumerate(self.spans) if index in span)
        span = self.spans[tiling]
        low = (index - span.start - tiling / self.tilings) / self.tiles
        if index == span[-1]:
            return f"[{max(low, 0):.4g} ≤ {name} ≤ 1]"
        return f"[{max(low, 0):.4g} ≤ {name} < {low + 1 / self.tiles:.4g}]"

    def series(self, weights: Array, u: Expression) -> Expression:
        return total(
            by_pieces(self.tiles * u + self.shift(tiling), weights[span.start : span.stop, None])
            for tiling, span in enumerate(self.spans)
            if weights[span.start : span.stop].any()
        )

    def shift(self, tiling: int) -> float:
        """Return how far a tiling is shifted, in tiles."""
        return tiling / self.tilings + EDGE


class Tiles(ProductBasis):
    family = "tiles"
    family_title = "Tile coding"
    description = "Constant on each tile of one or more shifted grids: cheap and local"
    lowest_order = 1
    order_meaning = "The number of tiles along each axis."

    order: int = Field(ge=1)
    tilings: int = Field(
        default=1,
        ge=1,
        le=64,
        title="tilings",
        description="How many shifted grids of tiles overlap.",
    )

    def term_count(self, dimension: int) -> int:
        return self.order**dimension + (self.tilings - 1) * (self.order + 1) ** dimension

    def factors(self, interval: Interval, dimension: int) -> Indicators:
        return Indicators(tiles=self.order, tilings=self.tilings)

    def terms(self, dimension: int) -> Terms:
        grids = []
        for span in self.factors(UNIT, dimension).spans:
            grids.append(span.start + degree_terms(len(span) - 1, dimension, tensor=True).index)
        return Terms(index=np.vstack(grids), constant_count=len(grids[0]))

    def active_terms(self, dimension: int) -> Callable[[Array], Indices]:
        """Return a function that finds the term of each tiling that is 1 at each point.

        It takes points of the unit box, of shape (dimension, n), to an array of shape (n, tilings).
        """
        factors = self.factors(UNIT, dimension)
        shifts = np.array([factors.shift(tiling) for tiling in range(self.tilings)])
        sides = np.array([len(span) for span in factors.spans])
        last_tiles = sides - 1
        firsts = np.cumsum(sides**dimension) - sides**dimension

        def active(u: Array) -> Indices:
            tiles = ((self.order * u)[..., None] + shifts).astype(np.intp)
            np.minimum(tiles, last_tiles, out=tiles)
            # Within a tiling, the last input varies fastest.
            terms = tiles[0]
            for axis in range(1, dimension):
                terms = terms * sides + tiles[axis]
            return firsts + terms

        return active

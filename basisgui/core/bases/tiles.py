"""Tile coding: overlapping grids of tiles, each feature 1 inside its tile and 0 outside."""

from dataclasses import dataclass

import numpy as np
from pydantic import Field

from basisgui.core.arrays import Array, Indices
from basisgui.core.bases.basis import ProductBasis
from basisgui.core.bases.piecewise import Piecewise, by_pieces
from basisgui.core.bases.terms import Terms, degree_terms
from basisgui.core.data.domain import Interval
from basisgui.core.formula.expression import Expression, total

# A sample on an edge belongs to the upper tile, whichever way scaling it has rounded.
_EDGE = 1e-9


@dataclass
class Indicators(Piecewise):
    """The tiles of each tiling in turn. A shifted tiling needs one more tile to cover [0, 1]."""

    tiles: int
    tilings: int

    def __post_init__(self) -> None:
        sizes = [self.tiles] + [self.tiles + 1] * (self.tilings - 1)
        self.count = sum(sizes)
        ends = np.cumsum(sizes).tolist()
        self.spans = [range(end - size, end) for end, size in zip(ends, sizes, strict=True)]

    def nearby_values(self, u: Array) -> tuple[Indices, Array]:
        position, nearby, values = self.tiles * u, [], []
        for tiling, span in enumerate(self.spans):
            tile = (
                np.nan_to_num(position + self._shift(tiling))
                .clip(0, len(span) - 1)
                .astype(np.int16)
            )
            tiles = np.arange(tile.min(), tile.max() + 1, dtype=np.int16)
            nearby.append(span.start + tiles.astype(np.intp))
            values.append(tile == tiles[:, None])
        return np.concatenate(nearby), np.concatenate(values, dtype=float)

    def label(self, index: int, name: str) -> str:
        tiling, span = next(pair for pair in enumerate(self.spans) if index in pair[1])
        low = (index - span.start - tiling / self.tilings) / self.tiles
        upper = "≤ 1" if index == span[-1] else f"< {low + 1 / self.tiles:.4g}"
        return f"[{max(low, 0):.4g} ≤ {name} {upper}]"

    def series(self, weights: Array, u: Expression) -> Expression:
        return total(
            by_pieces(self.tiles * u + self._shift(tiling), weights[span.start : span.stop, None])
            for tiling, span in enumerate(self.spans)
        )

    def _shift(self, tiling: int) -> float:
        return tiling / self.tilings + _EDGE


class Tiles(ProductBasis):
    family = "tiles"
    family_title = "Tile coding"
    description = "Flat tiles, in one grid or several shifted ones: cheap, local steps"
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
        return Indicators(self.order, self.tilings)

    def terms(self, dimension: int) -> Terms:
        spans = Indicators(self.order, self.tilings).spans
        grids = [degree_terms(len(span) - 1, dimension, True).index + span.start for span in spans]
        return Terms(np.vstack(grids), unity=len(grids[0]))

"""Contour lines of a heatmap. pyqtgraph's own are found cell by cell, which is far too slow."""

from functools import lru_cache

import numpy as np

from basisgui.core.arrays import Array
from basisgui.gui.plots.layers import Image, Line
from basisgui.gui.plots.scale import Scale
from basisgui.gui.plots.surfaces.mesh import thinned
from basisgui.gui.plots.ticks import ticks

# A finer grid is thinned to this many points a side.
_MAX_POINTS = 150
# There are at most about so many levels, at round values of the colour bar.
_MOST_LEVELS = 13


@lru_cache(maxsize=48)
def contour_lines(image: Image, x: Scale, y: Scale) -> Line:
    """Return all the contours of an image on these axes, as one broken line."""
    values, bar = image.colours.values, image.colours.bar
    columns, rows = (thinned(count, most=_MAX_POINTS) for count in values.shape)
    heights = bar.scale.position(values[np.ix_(columns, rows)])
    across = _centres(x, image.x, count=values.shape[0])[columns]
    up = _centres(y, image.y, count=values.shape[1])[rows]
    grid = np.stack(np.broadcast_arrays(across[:, None], up, heights), axis=-1)

    # Each cell is cut into two triangles, in which a contour is a straight segment.
    halves = [
        [grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:]],
        [grid[:-1, :-1], grid[:-1, 1:], grid[1:, 1:]],
    ]
    triangles = np.concatenate([np.stack(half, axis=2).reshape(-1, 3, 3) for half in halves])
    low, high = triangles[..., 2].min(axis=1), triangles[..., 2].max(axis=1)
    is_whole = np.isfinite(low) & np.isfinite(high)

    strokes = [np.empty((0, 3, 2))]
    for level in ticks(bar.scale, pixels=_MOST_LEVELS, room=lambda _: 1).positions:
        ends = _crossings(triangles[is_whole & (low < level) & (level <= high)], level)
        strokes.append(np.concatenate([ends, np.full((len(ends), 1, 2), np.nan)], axis=1))
    points = np.concatenate(strokes).reshape(-1, 2)
    return Line(x.value(points[:, 0]), y.value(points[:, 1]), "text", width=0.8, opacity=0.6)


def _centres(scale: Scale, edges: tuple[float, float], count: int) -> Array:
    low, high = scale.position(np.array(edges))
    return low + (high - low) * (np.arange(count) + 0.5) / count


def _crossings(triangles: Array, level: float) -> Array:
    """Return the two points, (triangles, 2, 2), at which a level crosses each one's sides."""
    following = np.roll(triangles, -1, axis=1)
    is_crossed = (triangles[..., 2] < level) != (following[..., 2] < level)
    start, end = triangles[is_crossed], following[is_crossed]
    share = (level - start[:, 2:]) / (end[:, 2:] - start[:, 2:])
    return (start + share * (end - start))[:, :2].reshape(-1, 2, 2)

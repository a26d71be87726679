"""Builds lit meshes and clouds of points in the cube that a surface plot shows."""

from collections.abc import Sequence

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices, Mask
from basisgui.gui.plots.colours import coloured
from basisgui.gui.plots.layers import ColourBar
from basisgui.gui.plots.pictures import Cloud, Colours, Mesh
from basisgui.gui.plots.scale import Scale

# A mesh with more points a side costs time, and shows nothing more at the size of a card.
_MAX_MESH_POINTS = 72
# One with fewer is subdivided, so that its colours follow the heights across a large cell.
_MIN_MESH_POINTS = 30
_MAX_CLOUD_POINTS = 1500
# The number of mesh lines each way, and how bright they are beside the surface under them.
_MESH_LINES = 15
LINE_SHADE = 0.5
# The direction of the light, and how bright a face is without it and with it.
_LIGHT = np.array([-0.25, -0.55, 0.8]) / np.linalg.norm([-0.25, -0.55, 0.8])
_AMBIENT = 0.74
_DIFFUSE = 0.34
# The box is drawn flatter than a cube, and its slopes are lit as they look.
_FLATTENING = 0.6


def in_cube(scale: Scale, values: Array | float) -> Array:
    """Return each value's coordinate in [−1, 1]. A wild one is held at the face of the cube."""
    return 2 * np.clip(scale.share(scale.position(values)), 0, 1) - 1


def thinned(count: int, most: int) -> Indices:
    """Return at most `most` evenly spread positions below `count`, both ends among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def lit_mesh(axes: Coordinates, values: Array, scales: Sequence[Scale], bar: ColourBar) -> Mesh:
    """Return the mesh of values on a grid, lit here since pyqtgraph does that in a Python loop."""
    # Thin a fine grid, and subdivide a coarse one.
    rows, columns = (thinned(len(axis), most=_MAX_MESH_POINTS) for axis in axes)
    x = _subdivided(in_cube(scales[0], axes[0][rows]))
    y = _subdivided(in_cube(scales[1], axes[1][columns]))
    values = _subdivided(values[np.ix_(rows, columns)])
    values = _subdivided(values.T).T
    z = in_cube(scales[2], values)

    vertices = np.empty((*z.shape, 3), np.float32)
    vertices[..., 0] = x[:, None]
    vertices[..., 1] = y
    vertices[..., 2] = z

    colours = coloured(values, bar)
    if min(z.shape) > 1:
        lit = colours[..., :3] * _brightness(x, y, z)[..., None]
        colours[..., :3] = np.minimum(lit, 255)
    return Mesh(vertices=vertices, colours=colours)


def cloud(
    points: Coordinates, values: Array, scales: Sequence[Scale], bar: ColourBar | None = None
) -> Cloud:
    """Return an even share of the samples as points in the cube, coloured if there is a `bar`."""
    shown = thinned(len(values), most=_MAX_CLOUD_POINTS)
    pairs = zip(scales, [*points, values], strict=True)
    coordinates = np.column_stack([in_cube(scale, column[shown]) for scale, column in pairs])
    if bar is None:
        return Cloud(points=coordinates)
    return Cloud(points=coordinates, colours=coloured(values[shown], bar))


def ruled(count: int) -> Mask:
    """Return which of so many rows of a mesh carry a line."""
    return np.isin(np.arange(count), thinned(count, most=_MESH_LINES))


def mesh_lines(mesh: Mesh) -> tuple[Array, Colours]:
    """Return the ends, (segments, 2, 3), and their colours, of the lines over a mesh."""

    def at_ends(per_vertex: np.ndarray) -> np.ndarray:
        grids = (per_vertex, per_vertex.swapaxes(0, 1))
        lines = [grid[ruled(len(grid))] for grid in grids]
        pairs = [np.stack([each[:, :-1], each[:, 1:]], axis=2) for each in lines]
        return np.concatenate([each.reshape(-1, 2, per_vertex.shape[2]) for each in pairs])

    ends = at_ends(mesh.vertices)
    has_no_hole = ~np.isnan(ends).any(axis=(1, 2))
    colours = at_ends(mesh.colours)[has_no_hole]
    colours[..., :3] = LINE_SHADE * colours[..., :3]
    return ends[has_no_hole], colours


def quads(mesh: Mesh, most: int) -> tuple[Array, Colours, Mask]:
    """Return the quads of a mesh cut to `most` points a side.

    Each has its corners, (4, 3), its colour, and whether a line runs from each corner to the next.
    """
    rows, columns = (thinned(size, most) for size in mesh.vertices.shape[:2])

    def at_corners(per_vertex: np.ndarray) -> np.ndarray:
        grid = per_vertex[rows][:, columns]
        corners = [grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]]
        return np.stack(corners, axis=2).reshape(-1, 4, grid.shape[2])

    corners = at_corners(mesh.vertices)
    has_no_hole = ~np.isnan(corners).any(axis=(1, 2))
    colours = at_corners(mesh.colours)[has_no_hole].mean(axis=1).astype(np.uint8)
    on_row, on_column = np.meshgrid(ruled(len(rows)), ruled(len(columns)), indexing="ij")
    sides = [on_column[:-1, :-1], on_row[1:, :-1], on_column[1:, 1:], on_row[:-1, 1:]]
    has_line = np.stack(sides, axis=2).reshape(-1, 4) & mesh.has_lines
    return corners[has_no_hole], colours, has_line[has_no_hole]


def _brightness(x: Array, y: Array, z: Array) -> Array:
    """Return the factor on each vertex's colour, by Lambert's cosine law."""
    with np.errstate(all="ignore"):
        slope_x = _FLATTENING * np.gradient(z, axis=0) / np.gradient(x)[:, None]
        slope_y = _FLATTENING * np.gradient(z, axis=1) / np.gradient(y)
        # The surface's normal is (−slope_x, −slope_y, 1).
        length = np.sqrt(1 + slope_x**2 + slope_y**2)
        cosine = (_LIGHT[2] - _LIGHT[0] * slope_x - _LIGHT[1] * slope_y) / length
    # Beside a hole there is no slope, and a middling light will do.
    cosine = np.nan_to_num(cosine, nan=0.7, posinf=0.7, neginf=0.7)
    return _AMBIENT + _DIFFUSE * cosine


def _subdivided(rows: Array) -> Array:
    """Return a few rows with more interpolated between them, and many rows as they are."""
    parts = _MIN_MESH_POINTS // len(rows)
    if parts < 2:
        return rows
    shares = (np.arange(parts) / parts).reshape(-1, *[1] * (rows.ndim - 1))
    between = rows[:-1, None] + shares * np.diff(rows, axis=0)[:, None]
    # A row keeps its own values, even where the next one has a hole.
    between[:, 0] = rows[:-1]
    return np.concatenate([between.reshape(-1, *rows.shape[1:]), rows[-1:]])

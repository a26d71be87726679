"""Builds lit meshes and clouds of points in the cube that a surface plot shows."""

from collections.abc import Sequence

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.gui.plots.colours import coloured
from basisgui.gui.plots.pictures import Cloud, ColourBar, Colours, Mesh, Scale

# Finer than this costs time and shows nothing more at the size of a card.
_MESH_POINTS = 72
_FEW_POINTS = 30
_MAX_CLOUD = 1500
_LIGHT = np.array([-0.25, -0.55, 0.8]) / np.linalg.norm([-0.25, -0.55, 0.8])


def in_cube(scale: Scale, values: Array | float) -> Array:
    """A wild value is held at the face of the cube."""
    with np.errstate(all="ignore"):
        place = np.clip(2 * (values - scale.low) / (scale.high - scale.low) - 1, -1, 1)
    return -place if scale.inverted else place


def thinned(count: int, most: int) -> Indices:
    """At most `most` evenly spread positions, both ends among them."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def lit_mesh(axes: Coordinates, values: Array, scales: Sequence[Scale], bar: ColourBar) -> Mesh:
    """Lit here in numpy, since pyqtgraph computes normals in a Python loop."""
    values = values[np.ix_(*(thinned(len(axis), _MESH_POINTS) for axis in axes))]
    x, y = (
        in_cube(s, a[thinned(len(a), _MESH_POINTS)]) for s, a in zip(scales, axes, strict=False)
    )
    x, y, values = _subdivided(x), _subdivided(y), _subdivided(_subdivided(values).T).T
    z = in_cube(scales[2], values)
    vertices = np.empty((*z.shape, 3), np.float32)
    vertices[..., 0], vertices[..., 1], vertices[..., 2] = x[:, None], y, z
    colours = coloured(values, bar)
    if min(z.shape) > 1:
        with np.errstate(all="ignore"):
            slope_x = 0.6 * np.gradient(z, axis=0) / np.gradient(x)[:, None]
            slope_y = 0.6 * np.gradient(z, axis=1) / np.gradient(y)
            facing = (_LIGHT[2] - _LIGHT[0] * slope_x - _LIGHT[1] * slope_y) / np.sqrt(
                1 + slope_x**2 + slope_y**2
            )
        brightness = 0.74 + 0.34 * np.nan_to_num(facing, nan=0.7, posinf=0.7, neginf=0.7)
        colours[..., :3] = np.minimum(colours[..., :3] * brightness[..., None], 255)
    return Mesh(vertices, colours)


def _subdivided(rows: Array) -> Array:
    """With rows put in between a few, so that colours follow the heights across a large cell."""
    parts = _FEW_POINTS // len(rows)
    if parts < 2:
        return rows
    shares = (np.arange(parts) / parts).reshape(-1, *[1] * (rows.ndim - 1))
    between = rows[:-1, None] + shares * np.diff(rows, axis=0)[:, None]
    between[:, 0] = rows[:-1]
    return np.concatenate([between.reshape(-1, *rows.shape[1:]), rows[-1:]])


def cloud(
    points: Coordinates, values: Array, scales: Sequence[Scale], bar: ColourBar | None = None
) -> Cloud:
    shown = thinned(len(values), _MAX_CLOUD)
    columns = [in_cube(scale, x[shown]) for scale, x in zip(scales, [*points, values], strict=True)]
    return Cloud(np.column_stack(columns), coloured(values[shown], bar) if bar else None)


def quads(mesh: Mesh, most: int) -> tuple[Array, Colours]:
    """The corners, (quads, 4, 3), and colours of a mesh of at most `most` points a side."""
    across, along = (thinned(size, most) for size in mesh.vertices.shape[:2])

    def corners(table: np.ndarray) -> np.ndarray:
        t = table[across][:, along]
        return np.stack([t[:-1, :-1], t[1:, :-1], t[1:, 1:], t[:-1, 1:]], 2).reshape(
            -1, 4, t.shape[2]
        )

    vertices = corners(mesh.vertices)
    whole = ~np.isnan(vertices).any(axis=(1, 2))
    return vertices[whole], corners(mesh.colours)[whole].mean(axis=1).astype(np.uint8)

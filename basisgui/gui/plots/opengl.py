"""Renders meshes with pyqtgraph.opengl into images, where OpenGL is usable.

No GL widget is ever shown: one makes Qt composite the whole window at every repaint, and blanks
it silently where OpenGL is broken.
"""

import io
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout, suppress
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QRectF, QSize, QSizeF, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication, QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext

from basisgui.gui.plots.camera import Camera, Projection
from basisgui.gui.plots.pictures import Mesh
from basisgui.gui.plots.surfaces.mesh import mesh_lines

_LINE_LIFT = 0.03
# The probe draws a flat square of this colour, in an image of this many pixels a side.
_PROBE_COLOUR = (40, 120, 200, 255)
_PROBE_SIDE = 128


class Renderer:
    def __init__(self, context: QOpenGLContext, surface: QOffscreenSurface) -> None:
        from pyqtgraph.opengl import GLLinePlotItem, GLMeshItem
        from pyqtgraph.opengl.GLViewWidget import GLViewMixin

        class Scene(GLViewMixin, QObject):
            """pyqtgraph's view without a widget, looking through a matrix that it is given."""

            matrix = QMatrix4x4()

            def projectionMatrix(self, region: Any, viewport: Any) -> QMatrix4x4:
                return self.matrix

            def viewMatrix(self) -> QMatrix4x4:
                return QMatrix4x4()

            def isValid(self) -> bool:
                return True

            def update(self) -> None:
                """There is no widget to repaint."""

        self._context = context
        self._surface = surface
        self._item = GLMeshItem(computeNormals=False)
        self._scene = Scene()
        self._scene.setBackgroundColor(0, 0, 0, 0)
        self._scene.addItem(self._item)
        self._lines = GLLinePlotItem(mode="lines", glOptions="opaque")
        self._scene.addItem(self._lines)
        self._framebuffer: Any = None

    def make_current(self) -> bool:
        """Returns False if the context is lost, as it may be after sleep or a change of driver."""
        return self._context.makeCurrent(self._surface)

    def render(self, mesh: Mesh, projection: Projection, size: QSizeF, ratio: float) -> QImage:
        """Returns the mesh on a transparent image. `ratio` is the screen's device pixel ratio."""
        from OpenGL import GL

        # Leave out the triangles that touch a hole.
        vertices = mesh.vertices.reshape(-1, 3)
        faces = _triangles(*mesh.vertices.shape[:2])
        is_hole = np.isnan(vertices[:, 2])
        if is_hole.any():
            vertices = np.nan_to_num(vertices)
            faces = faces[~is_hole[faces].any(axis=1)]
        if not len(faces):
            return QImage()

        pixels = (size * ratio).toSize().expandedTo(QSize(1, 1))
        self.make_current()
        self._bind_framebuffer(pixels)
        GL.glViewport(0, 0, pixels.width(), pixels.height())
        colours = mesh.colours.reshape(-1, 4)
        self._item.setMeshData(vertexes=vertices, faces=faces, vertexColors=colours)
        self._show_lines(mesh, projection)
        self._scene.matrix = _clip_matrix(projection, size)
        self._scene.paint(region=None, viewport=None)
        image = self._framebuffer.toImage()
        image.setDevicePixelRatio(ratio)
        return image

    def _show_lines(self, mesh: Mesh, projection: Projection) -> None:
        self._lines.setVisible(mesh.has_lines)
        if mesh.has_lines:
            ends, colours = mesh_lines(mesh)
            # They are lifted along the line of sight, so that the surface does not cut into them.
            lift = np.linalg.solve(projection.matrix, [0, 0, _LINE_LIFT])
            self._lines.setData(pos=ends.reshape(-1, 3) + lift, color=colours.reshape(-1, 4) / 255)

    def _bind_framebuffer(self, pixels: QSize) -> None:
        from PySide6.QtOpenGL import QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat

        if self._framebuffer is None or self._framebuffer.size() != pixels:
            layout = QOpenGLFramebufferObjectFormat()
            layout.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
            layout.setSamples(4)
            self._framebuffer = QOpenGLFramebufferObject(pixels, layout)
        self._framebuffer.bind()


def renderer() -> Renderer | None:
    """Returns the one renderer, or None where OpenGL is unusable and until it has loaded.

    Loading takes as long as the rest of start-up, so the first surfaces do not wait for it.
    """
    if is_loading():
        return None
    found = _probe()
    if found is None or not found.make_current():
        return None
    return found


def is_loading() -> bool:
    """Returns True until loading has ended, and so also before it has begun."""
    return _loader.ident is None or _loader.is_alive()


def start_loading() -> None:
    if _loader.ident is None:
        _loader.start()


def _load() -> None:
    # Whatever goes wrong here, the probe meets again.
    with suppress(Exception):
        import_module("pyqtgraph.opengl")


_loader = threading.Thread(target=_load, name="OpenGL loader")


@cache
def _probe() -> Renderer | None:
    """Returns a renderer if a desktop context of 2.1 or later can be had, and really draws."""
    if QGuiApplication.platformName() in ("offscreen", "minimal"):
        return None
    # A missing or broken driver surfaces as any of several errors.
    with _silence(), suppress(Exception):
        context = QOpenGLContext()
        if not context.create() or context.isOpenGLES() or context.format().version() < (2, 1):
            return None
        surface = QOffscreenSurface()
        surface.setFormat(context.format())
        surface.create()
        if not context.makeCurrent(surface):
            return None
        candidate = Renderer(context=context, surface=surface)
        if _draws(candidate):
            return candidate
    return None


def _draws(candidate: Renderer) -> bool:
    """Returns whether a square comes out in its colour, in its place, and with its mesh lines.

    Only the pixels can tell: pyqtgraph swallows a driver's errors, and some drivers raise none.
    """
    vertices = np.array([[[x, y, 0] for y in (-1, 1)] for x in (-1, 1)], np.float32)
    colours = np.full((2, 2, 4), _PROBE_COLOUR, np.uint8)
    rect = QRectF(0, 0, _PROBE_SIDE, _PROBE_SIDE)
    projection = Projection(Camera(), rect)
    plain, lined = (
        candidate.render(Mesh(vertices, colours, has_lines), projection, rect.size(), ratio=1)
        for has_lines in (False, True)
    )
    x, y, _ = projection([0, 0, 0])
    middle = plain.pixelColor(round(x), round(y)).getRgb()
    # A driver may keep fewer than eight bits of each colour.
    has_colour = np.allclose(middle, _PROBE_COLOUR, atol=8)  # type: ignore[arg-type]
    is_clear_around = plain.pixelColor(0, 0).alpha() == 0
    return has_colour and is_clear_around and lined != plain


@contextmanager
def _silence() -> Iterator[None]:
    """Holds back what Qt and pyqtgraph print where OpenGL fails, which is no fault here."""
    handler = qInstallMessageHandler(lambda *_: None)
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()):
            yield
    finally:
        qInstallMessageHandler(handler)


def _clip_matrix(projection: Projection, size: QSizeF) -> QMatrix4x4:
    """Returns the projection in OpenGL's coordinates, which run from −1 to 1 with y upwards."""
    matrix = np.eye(4)
    matrix[:3] = np.column_stack([projection.matrix, projection.origin])
    # Nearness stays within ±4, and a lesser depth is nearer.
    matrix[:3] *= [[2 / size.width()], [-2 / size.height()], [-1 / 4]]
    matrix[:2, 3] += [-1, 1]
    return QMatrix4x4(*matrix.ravel().tolist())


@lru_cache(maxsize=8)
def _triangles(rows: int, columns: int) -> np.ndarray:
    """Returns the vertices' numbers, (triangles, 3), for two triangles in each cell of a grid."""
    numbers = np.arange(rows * columns, dtype=np.uint32).reshape(rows, columns)
    first_corners = numbers[:-1, :-1].ravel()
    offsets = np.array([[0, columns, 1], [1, columns, columns + 1]], np.uint32)
    return (first_corners[:, None, None] + offsets).reshape(-1, 3)

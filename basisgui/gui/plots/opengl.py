"""Renders meshes with pyqtgraph.opengl into images, where OpenGL is usable.

No GL widget is ever shown: one makes Qt composite the whole window at every repaint, and blanks
it silently where OpenGL is broken.
"""

import threading
from contextlib import suppress
from functools import cache, lru_cache
from importlib import import_module
from typing import Any

import numpy as np
from PySide6.QtCore import QObject, QSize, QSizeF, qInstallMessageHandler
from PySide6.QtGui import QGuiApplication, QImage, QMatrix4x4, QOffscreenSurface, QOpenGLContext

from basisgui.gui.plots.camera import Projection
from basisgui.gui.plots.pictures import Mesh


class Renderer:
    def __init__(self, context: QOpenGLContext, surface: QOffscreenSurface) -> None:
        from pyqtgraph.opengl import GLMeshItem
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

        self._context, self._surface = context, surface
        self._scene, self._item = Scene(), GLMeshItem(computeNormals=False)
        self._scene.setBackgroundColor(0, 0, 0, 0)
        self._scene.addItem(self._item)
        self._buffer: Any = None

    def render(self, mesh: Mesh, projection: Projection, size: QSizeF, ratio: float) -> QImage:
        """Transparent around the mesh; `ratio` is the device pixels in a logical one."""
        from OpenGL import GL

        pixels = (size * ratio).toSize().expandedTo(QSize(1, 1))
        self._context.makeCurrent(self._surface)
        self._bind(pixels)
        GL.glViewport(0, 0, pixels.width(), pixels.height())
        vertices, faces = mesh.vertices.reshape(-1, 3), _triangles(*mesh.vertices.shape[:2])
        if (holes := np.isnan(vertices[:, 2])).any():
            vertices, faces = np.nan_to_num(vertices), faces[~holes[faces].any(axis=1)]
        if not len(faces):
            return QImage()
        colours = mesh.colours.reshape(-1, 4)
        self._item.setMeshData(vertexes=vertices, faces=faces, vertexColors=colours)
        matrix = np.eye(4)
        matrix[:3] = np.column_stack([projection.matrix, projection.origin])
        matrix[:3] *= [[2 / size.width()], [-2 / size.height()], [-0.25]]
        matrix[:2, 3] += [-1, 1]
        self._scene.matrix = QMatrix4x4(*matrix.ravel().tolist())
        self._scene.paint(region=None, viewport=None)
        image = self._buffer.toImage()
        image.setDevicePixelRatio(ratio)
        return image

    def _bind(self, pixels: QSize) -> None:
        from PySide6.QtOpenGL import QOpenGLFramebufferObject, QOpenGLFramebufferObjectFormat

        if self._buffer is None or self._buffer.size() != pixels:
            layout = QOpenGLFramebufferObjectFormat()
            layout.setAttachment(QOpenGLFramebufferObject.Attachment.Depth)
            layout.setSamples(4)
            self._buffer = QOpenGLFramebufferObject(pixels, layout)
        self._buffer.bind()


def renderer() -> Renderer | None:
    """None where OpenGL is unusable, and until it has loaded.

    Loading takes as long as the rest of start-up, so the first surfaces do not wait for it.
    """
    return None if is_loading() else _probed()


def is_loading() -> bool:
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
def _probed() -> Renderer | None:
    """None unless there is a current desktop context of 2.1 or later that PyOpenGL also sees."""
    if QGuiApplication.platformName() in ("offscreen", "minimal"):
        return None
    context, surface = QOpenGLContext(), QOffscreenSurface()
    # Qt warns where there is no OpenGL, which is no fault here.
    handler = qInstallMessageHandler(lambda *_: None)
    created = context.create()
    qInstallMessageHandler(handler)
    if not created or context.isOpenGLES() or context.format().version() < (2, 1):
        return None
    surface.setFormat(context.format())
    surface.create()
    if not context.makeCurrent(surface):
        return None
    try:
        from OpenGL import GL

        return Renderer(context, surface) if GL.glGetString(GL.GL_VERSION) else None
    except Exception:  # A missing driver surfaces as any of several errors.
        return None


@lru_cache(maxsize=8)
def _triangles(across: int, along: int) -> np.ndarray:
    corner = np.arange(across * along, dtype=np.uint32).reshape(across, along)[:-1, :-1].ravel()
    offsets = np.array([[0, along, 1], [1, along, along + 1]], np.uint32)
    return (corner[:, None, None] + offsets).reshape(-1, 3)

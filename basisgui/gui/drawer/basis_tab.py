"""The drawer's tab that shows a card's equation, and the functions that it is made of."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSize
from PySide6.QtGui import QIcon, QImage, QPixmap
from PySide6.QtWidgets import QFrame, QListWidget, QListWidgetItem, QPlainTextEdit

from basisgui.gui.drawer.result_tab import ResultTab
from basisgui.gui.drawer.table_view import TableView
from basisgui.gui.pages.details.basis import BasisView, Thumbnail, basis_view
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.layout import PlotLayout
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.builders import column, holding, label, row, set_tip, set_tone
from basisgui.gui.widgets.choices import Choice

_THUMBNAIL = QSize(48, 48)
# The widest that a thumbnail's label may be, in digits.
_LABEL_DIGITS = 22


class BasisTab(ResultTab):
    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__(presenter)
        self._view: BasisView | None = None
        self.equation = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.equation.setAccessibleName("equation")
        self.plots = self._new_plots(view_state)

        self.gallery = QListWidget()
        self.gallery.setViewMode(QListWidget.ViewMode.IconMode)
        self.gallery.setIconSize(_THUMBNAIL)
        self.gallery.setObjectName("paper")
        self.gallery.setAccessibleName("functions")
        self.gallery.setFrameShape(QFrame.Shape.NoFrame)
        self.gallery.setMovement(QListWidget.Movement.Static)
        self.gallery.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.gallery.setSelectionMode(QListWidget.SelectionMode.NoSelection)

        self.matrices = [TableView(name, view_state, sortable=False) for name in ("X", "XᵀX")]
        self._titles = [label(name="matrix") for _ in self.matrices]
        titled = (
            column(*pair, spacing=0) for pair in zip(self._titles, self.matrices, strict=True)
        )
        self._matrices = holding(row(*titled, spacing=20))

        line = row(self.equation, self.plots, self.gallery, self._matrices, margins=(8, 0, 8, 0))
        for position, stretch in enumerate((1, 2, 2, 1)):
            line.setStretch(position, stretch)
        self.setLayout(line)
        self.exhibit = Choice({})
        self.exhibit.setAccessibleName("shown of the basis")
        self.exhibit.setMinimumWidth(140)
        self.exhibit.edited.connect(self._show_exhibit)
        self._lay_out_tools(self.exhibit, self.card)

    def work(self, scene: Scene) -> Callable[[], BasisView]:
        return partial(basis_view, scene, self.card.chosen)

    def present(self, result: BasisView) -> None:
        self._view = result
        self.equation.setPlainText(result.equation)
        self.remark.say(result.remark)
        set_tone(self.remark, "muted")
        self.exhibit.offer({title: title for title in result.exhibits})
        self.exhibit.setVisible(len(result.exhibits) > 1)
        self._show_exhibit()

    def blank(self) -> None:
        self._view = None
        self.equation.clear()
        self.remark.say("")
        self._show_exhibit()

    def _show_exhibit(self) -> None:
        exhibit = self._view.exhibits[self.exhibit.chosen] if self._view else PlotLayout(())
        if isinstance(exhibit, PlotLayout):
            self.plots.present(exhibit)
        elif isinstance(exhibit, list):
            self._fill_gallery(exhibit)
        else:
            for title, table, matrix in zip(self._titles, self.matrices, exhibit, strict=True):
                title.setText(matrix.title)
                table.present(matrix.content)
        self.plots.setVisible(isinstance(exhibit, PlotLayout))
        self.gallery.setVisible(isinstance(exhibit, list))
        self._matrices.setVisible(isinstance(exhibit, tuple))
        self.equation.setVisible(not isinstance(exhibit, tuple))

    def _fill_gallery(self, thumbnails: list[Thumbnail]) -> None:
        metrics = self.fontMetrics()
        widest = max(metrics.horizontalAdvance(each.label) for each in thumbnails)
        width = min(max(widest, _THUMBNAIL.width()), metrics.horizontalAdvance("0" * _LABEL_DIGITS))
        self.gallery.clear()
        self.gallery.setGridSize(QSize(width + 14, _THUMBNAIL.height() + metrics.height() + 8))
        for text, colours in thumbnails:
            # An image's rows run from the top, and y rises.
            pixels = colours.transpose(1, 0, 2)[::-1].tobytes()
            image = QImage(pixels, len(colours), len(colours), QImage.Format.Format_RGBA8888)
            item = QListWidgetItem(QIcon(QPixmap.fromImage(image.copy())), text, self.gallery)
            set_tip(item, text)

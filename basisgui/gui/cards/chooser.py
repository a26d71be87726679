"""The list of bases, with a line on what each is good for."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QStandardItemModel
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from basisgui.core.bases.basis import GradedBasis
from basisgui.core.bases.family import Family
from basisgui.gui.widgets.choices import Choice
from basisgui.gui.widgets.tables import Index

_SUMMARY = Qt.ItemDataRole.AccessibleDescriptionRole
# In pixels: at the left and right of a row, between its two texts, and added to its height.
_MARGIN = 8
_GAP = 16
_PADDING = 9


class BasisChooser(Choice):
    def __init__(self, bases: Mapping[str, Family]) -> None:
        super().__init__({name: basis.title for name, basis in bases.items()})
        for position, basis in enumerate(bases.values()):
            self.setItemData(position, basis.summary, _SUMMARY)
        self._bases = list(bases.values())
        self.setObjectName("basis")
        self.setAccessibleName("basis")
        self.setMaxVisibleItems(len(bases))
        self.setItemDelegate(_TwoColumns(self))

    def offer_for(self, dimension: int) -> None:
        """List only the bases that work in so many inputs. In one, a -Q basis is a duplicate."""
        view = self.view()
        model = self.model()
        assert isinstance(view, QListView) and isinstance(model, QStandardItemModel)
        for position, basis in enumerate(self._bases):
            is_duplicate = dimension == 1 and isinstance(basis, GradedBasis) and basis.tensor
            is_offered = basis.is_offered_in(dimension) and not is_duplicate
            view.setRowHidden(position, not is_offered)
            # The arrow keys pass over a disabled row, but not over a hidden one.
            model.item(position).setEnabled(is_offered)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + _MARGIN)
        super().showPopup()


class _TwoColumns(QStyledItemDelegate):
    """Draws a basis's title, and beside it in grey its summary."""

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        metrics = option.fontMetrics
        right = _summary_left(option, index) + metrics.horizontalAdvance(index.data(_SUMMARY))
        return QSize(right + 2 * _MARGIN, metrics.height() + _PADDING)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette = option.palette
        background = palette.base()
        title_brush = palette.text()
        summary_brush = palette.placeholderText()
        if option.state & QStyle.StateFlag.State_Selected:
            background = palette.highlight()
            title_brush = summary_brush = palette.highlightedText()

        painter.fillRect(option.rect, background)
        columns = (
            (index.data(), _MARGIN, title_brush),
            (index.data(_SUMMARY), _summary_left(option, index), summary_brush),
        )
        for text, left, brush in columns:
            room = option.rect.adjusted(left, 0, 0, 0)
            painter.setPen(brush.color())
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, text)


def _summary_left(option: QStyleOptionViewItem, index: Index) -> int:
    """Return the pixel at which the summaries start, which is past the longest title."""
    titles = (index.sibling(row, 0).data() for row in range(index.model().rowCount()))
    return _MARGIN + max(map(option.fontMetrics.horizontalAdvance, titles)) + _GAP

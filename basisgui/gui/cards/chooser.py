"""The list of bases, with a line on what each is good for."""

from collections.abc import Mapping

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSize, Qt
from PySide6.QtGui import QPainter, QStandardItemModel
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from basisgui.core.bases.basis import GradedBasis
from basisgui.core.bases.family import Family
from basisgui.gui.widgets.choices import Choice

_SUMMARY = Qt.ItemDataRole.AccessibleDescriptionRole
Index = QModelIndex | QPersistentModelIndex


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
        """Lists only the bases that work in so many inputs. In one, a -Q basis is a duplicate."""
        view, model = self.view(), self.model()
        assert isinstance(view, QListView) and isinstance(model, QStandardItemModel)
        for position, basis in enumerate(self._bases):
            is_duplicate = dimension == 1 and isinstance(basis, GradedBasis) and basis.tensor
            is_offered = basis.is_offered_in(dimension) and not is_duplicate
            view.setRowHidden(position, not is_offered)
            # The arrow keys pass over a disabled row, but not over a hidden one.
            model.item(position).setEnabled(is_offered)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 8)
        super().showPopup()


class _TwoColumns(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        metrics = option.fontMetrics
        width = _title_width(option, index) + metrics.horizontalAdvance(index.data(_SUMMARY)) + 20
        return QSize(width, metrics.height() + 9)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        palette, chosen = option.palette, bool(option.state & QStyle.StateFlag.State_Selected)
        painter.fillRect(option.rect, palette.highlight() if chosen else palette.base())
        columns = (
            (index.data(), 8, palette.text()),
            (index.data(_SUMMARY), _title_width(option, index), palette.placeholderText()),
        )
        for text, left, brush in columns:
            painter.setPen((palette.highlightedText() if chosen else brush).color())
            painter.drawText(
                option.rect.adjusted(left, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, text
            )


def _title_width(option: QStyleOptionViewItem, index: Index) -> int:
    titles = (index.sibling(row, 0).data() for row in range(index.model().rowCount()))
    return 24 + max(map(option.fontMetrics.horizontalAdvance, titles))

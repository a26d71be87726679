"""The drawer's tab for a table's lines, and for the description by which they are read."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QShowEvent
from PySide6.QtWidgets import QFrame, QScrollArea, QWidget

from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table import ROW_NUMBER
from basisgui.core.tables.table_source import TableSource
from basisgui.gui.drawer.description_form import can_reread
from basisgui.gui.drawer.format_form import FormatForm
from basisgui.gui.drawer.layout_form import LayoutForm
from basisgui.gui.drawer.lines_view import LinesView
from basisgui.gui.drawer.question_bar import QuestionBar
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.session.opening import Opener
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import STRETCH, button, column, holding, label, row


class DataTab(QWidget):
    def __init__(self, store: Store, opener: Opener, view_state: ViewState) -> None:
        super().__init__()
        self._opener = opener
        self._shown: TableSource | None = None
        self._question = QuestionBar(opener, tab=self)
        self._layout_form = LayoutForm()
        self._format_form = FormatForm()
        self._forms = holding(
            column(row(self._layout_form, self._format_form, spacing=14), STRETCH)
        )
        self._settings = QScrollArea(widgetResizable=True)
        self._settings.setFrameShape(QFrame.Shape.NoFrame)
        self._settings.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._settings.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self._settings.setWidget(self._forms)
        self._forms.setObjectName("paper")
        self._forms.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)

        self.view = LinesView(view_state)
        self.summary = label(tone="muted", name="summary", small=True, wrap=True)
        body = row(self._settings, column(self.summary, self.view, spacing=2), spacing=10)
        body.setStretch(1, 1)
        layout = column(self._question, body, spacing=8, margins=(12, 4, 8, 0))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        tip = "Fit the input as a function of the output."
        self._swap = button("Swap input and output", tip=tip, action=self._exchange, framed=True)
        tip = "Show or hide how the file is read: its lines, separator, decimal mark and so on."
        self._format_button = button("File format", tip=tip, action=self._fit_settings, framed=True)
        self._format_button.setCheckable(True)
        tip = "Read the file again, with these settings."
        self._reload = button("Reload", tip=tip, action=opener.reload, framed=True)
        self.tools = holding(row(STRETCH, self._swap, self._format_button, self._reload))

        self.view.described.connect(opener.describe)
        self._layout_form.laid_out.connect(opener.use_layout)
        for form in (self._layout_form, self._format_form):
            form.described.connect(opener.describe)
            form.refused.connect(store.refused)
        store.refused.connect(self._question.refuse)
        store.changed.connect(self._refresh)
        opener.asked.connect(self._refresh_all)

    def take_focus(self) -> None:
        self._refresh_all()
        self._question.focus_answer()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh_all()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._opener.accept()
        else:
            super().keyPressEvent(event)

    def _refresh_all(self) -> None:
        """Also put back a control whose change was refused."""
        self._shown = None
        self._refresh()

    def _refresh(self) -> None:
        source = self._opener.source
        if source is None or source == self._shown or not self.isVisible():
            return
        self._shown = source
        self._question.refresh()
        has_rows = len(source.table.lines) > 0
        self._settings.setVisible(has_rows)
        self._format_button.setVisible(has_rows and can_reread(source))
        self._reload.setVisible(source.path is not None)
        self._swap.setVisible(has_rows and _swapped(source) is not None)
        self.view.present(source if has_rows else None)
        if source.lacks_data:
            self.summary.setText("The data file has moved or changed.")
        elif not has_rows:
            self.summary.setText("There are no samples yet: click the plot to add some.")
        else:
            self._layout_form.present(source)
            self._format_form.present(source)
            self._fit_settings()
            self.summary.setText(" ".join([source.table.summary, *source.observe().notes]))

    def _fit_settings(self) -> None:
        is_unfolded = self._format_button.isChecked() and not self._format_button.isHidden()
        self._format_form.setVisible(is_unfolded)
        scroll_bar = self._settings.verticalScrollBar().sizeHint().width()
        self._settings.setFixedWidth(self._forms.sizeHint().width() + scroll_bar + 4)

    def _exchange(self) -> None:
        if layout := _swapped(self._opener.source):
            self._opener.use_layout(layout)


def _swapped(source: TableSource | None) -> Columns | None:
    """Return the layout with its one input and its output exchanged, and so without σ."""
    layout = source and source.layout
    if not isinstance(layout, Columns) or len(layout.inputs) > 1 or ROW_NUMBER in layout.inputs:
        return None
    return Columns(inputs=(layout.output,), output=layout.inputs[0])

"""The drawer's tabs about the scene in view: scores, weights and the formula."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtGui import QFontDatabase, QGuiApplication, QShowEvent
from PySide6.QtWidgets import QPlainTextEdit, QToolButton, QWidget

from basisgui.core.errors import InputError
from basisgui.core.export.code import ALL_DIGITS
from basisgui.gui.drawer.table_view import TableView
from basisgui.gui.pages.details.inspector import inspection
from basisgui.gui.pages.reports import Column, ExportOptions, Formula, TableContent, Weights
from basisgui.gui.pages.scene import Scene
from basisgui.gui.plots.grid import PlotGrid
from basisgui.gui.plots.layout import PlotLayout
from basisgui.gui.plots.view_state import ViewState
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.boxes import IntBox
from basisgui.gui.widgets.builders import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    row,
    set_tip,
    set_tone,
)
from basisgui.gui.widgets.choices import Choice, Toggle
from basisgui.gui.widgets.languages import language_titles

_EMPTY_TABLE = TableContent(columns=[], rows=[])
# While learning goes on, a tab is filled again after so many times as long as that took.
_REST = 10
# Smaller p values than this all mean the same.
_LEAST_P = 1e-4


def _p_text(p: float | None) -> str:
    if p is None or np.isnan(p):
        return "–"
    return f"< {_LEAST_P:g}" if p < _LEAST_P else f"{p:.2g}"


def _end_text(end: float | None) -> str:
    return "–" if end is None or np.isnan(end) else f"{end:.5g}"


_TEST_COLUMNS = [
    Column("p value", meaning="The chance of so large a weight if it were truly 0.", text=_p_text),
    Column("95% from", meaning="The low end of the weight's 95% interval.", text=_end_text),
    Column("to", meaning="The high end of the weight's 95% interval.", text=_end_text),
]


class ResultTab(QWidget):
    """A tab that computes its content on the worker, and only while it is in view."""

    def __init__(self, presenter: Presenter) -> None:
        super().__init__()
        self._presenter = presenter
        self.card = Choice({})
        self.card.setAccessibleName("card")
        # It gives way, so that all tabs and tools fit a screen 1,366 pixels wide.
        self.card.setMinimumWidth(100)
        self.card.setMaximumWidth(340)
        self.card.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.card.edited.connect(presenter.selection.pick)
        self.remark = ElidedLabel(tone="muted")
        self.tools = QWidget()
        self._next_due = 0.0
        presenter.shown.connect(self.refresh)
        presenter.selection.changed.connect(self.refresh)

    def showEvent(self, event: QShowEvent) -> None:
        self.blank()
        self.refresh()

    def refresh(self) -> None:
        scene = self._presenter.scene
        if scene is None or not self.isVisible():
            return
        self.card.offer(
            {i: f"{i + 1}. {caption.heading}" for i, caption in enumerate(scene.captions)}
        )
        self.card.present(self._presenter.selection.position)
        if scene.growing:
            self._show_meanwhile(scene)
            return
        work = self.work(scene)
        self._presenter.worker.submit(
            type(self).__name__.removesuffix("Tab"), lambda: [work()], self.present, self._fail
        )

    def work(self, scene: Scene) -> Callable[[], Any]:
        """Return the function that the worker is to call."""
        raise NotImplementedError

    def present(self, result: Any) -> None:
        """Show what that function returned."""
        raise NotImplementedError

    def blank(self) -> None:
        """Show nothing, in place of content that is out of date."""
        raise NotImplementedError

    def _show_meanwhile(self, scene: Scene) -> None:
        """Follow learning here, since the worker is busy with it; but only now and then."""
        started = time.monotonic()
        if scene.episode is None:
            self.blank()
        elif started > self._next_due:
            try:
                self.present(self.work(scene)())
            except InputError as error:
                self._fail(error)
            self._next_due = started + _REST * (time.monotonic() - started)

    def _fail(self, error: InputError) -> None:
        self.blank()
        self.remark.say(str(error))
        set_tone(self.remark, "warning")

    def _lay_out_tools(self, *tools: QWidget) -> None:
        line = row(self.remark, *tools)
        line.setStretchFactor(self.remark, 1)
        self.tools.setLayout(line)


class ScoresTab(ResultTab):
    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__(presenter)
        self.view = TableView("scores", view_state)
        self.setLayout(column(self.view, margins=(8, 0, 8, 0)))
        self._lay_out_tools(_copy_button(self.view))

    def work(self, scene: Scene) -> Callable[[], TableContent]:
        return scene.report.scores

    def present(self, result: TableContent) -> None:
        self.view.present(result)

    def blank(self) -> None:
        self.view.present(_EMPTY_TABLE)


class WeightsTab(ResultTab):
    def __init__(self, presenter: Presenter, view_state: ViewState) -> None:
        super().__init__(presenter)
        self._weights: Weights | None = None
        self._term = 0
        self.view = TableView("weights", view_state)
        self.view.selectionModel().currentRowChanged.connect(self._choose_row)
        self.inspector = PlotGrid(ViewState(self))
        self.inspector.picked.connect(self._pick)
        self._view_state = view_state
        view_state.changed.connect(self._follow_theme)
        self._follow_theme()
        self._line = row(self.view, self.inspector, margins=(8, 0, 0, 0))
        self._line.setStretchFactor(self.view, 2)
        self._line.setStretchFactor(self.inspector, 3)
        self.setLayout(self._line)
        self._lay_out_tools(self.card, _copy_button(self.view))

    def work(self, scene: Scene) -> Callable[[], Weights]:
        position = self.card.chosen
        return lambda: scene.report.weights(position)

    def present(self, result: Weights) -> None:
        self._weights = result
        columns = [Column("Term", numeric=False), Column("Weight", text=lambda w: f"{w:.15g}")]
        cells: list[Any] = [result.labels, result.values.tolist()]
        if result.standard_errors is not None:
            meaning = "How much the weight would vary over draws of the noise."
            columns.append(
                Column("Standard error", meaning=meaning, text=lambda error: f"{error:.4g}")
            )
            cells.append(result.standard_errors.tolist())
        if result.p_values is not None and result.intervals is not None:
            columns += _TEST_COLUMNS
            cells += [each.tolist() for each in (result.p_values, *result.intervals)]
        # The table's share of the width grows with its columns, and where no term is drawn.
        share = 2 if result.standard_errors is None else 4
        self._line.setStretchFactor(self.view, share + 2 * (len(result.domain) > 2))
        self.view.present(TableContent(columns, list(zip(*cells, strict=True))))
        self.remark.say(result.remark)
        set_tone(self.remark, "muted")
        # Keep the chosen term; at first, choose the one after the constant.
        self._pick(np.array([min(self._term or 1, len(result.labels) - 1)]))

    def blank(self) -> None:
        self._weights = None
        self.view.present(_EMPTY_TABLE)
        self.inspector.present(PlotLayout(()))
        self.remark.say("")

    def _pick(self, terms: np.ndarray) -> None:
        self.view.selectRow(self.view.table.order.index(int(terms[0])))

    def _choose_row(self, current: QModelIndex) -> None:
        if current.isValid() and self._weights:
            self._term = self.view.table.order[current.row()]
            self.inspector.present(inspection(self._weights, self._term))

    def _follow_theme(self) -> None:
        self.inspector.view_state.use_theme(self._view_state.look.theme)


class FormulaTab(ResultTab):
    def __init__(self, presenter: Presenter) -> None:
        super().__init__(presenter)
        self.code = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.code.setObjectName("code")
        self.code.setAccessibleName("exported formula")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setStyleHint(font.StyleHint.Monospace)
        self.code.setFont(font)
        self.language = Choice(language_titles())
        self.language.setMinimumWidth(100)
        self.digits = IntBox(low=1, high=ALL_DIGITS, blank="all digits")
        self.digits.setSuffix(" digits")
        self.digits.setMinimumWidth(82)
        self.plain = Toggle("Plain powers")
        set_tip(self.plain, "Write powers of the unscaled inputs. Far from 0, these lose accuracy.")
        controls = {"language": self.language, "digits": self.digits, "plain powers": self.plain}
        for name, control in controls.items():
            control.setAccessibleName(name)
            control.edited.connect(self.refresh)  # type: ignore[attr-defined]
        copy = button("Copy", tip="Copy the formula.", action=self._copy, framed=True)
        self.tools.setLayout(row(STRETCH, self.plain, self.digits, self.language, self.card, copy))
        self.setLayout(column(self.remark, self.code, spacing=2, margins=(12, 2, 8, 0)))

    def work(self, scene: Scene) -> Callable[[], Formula]:
        position = self.card.chosen
        report = scene.report
        has_choice = len(report.languages) > 1
        self.language.setVisible(has_choice)
        self.digits.setVisible(has_choice)
        self.plain.setVisible(report.is_polynomial(position))
        options = ExportOptions()
        if has_choice:
            plain = report.is_polynomial(position) and self.plain.isChecked()
            options = ExportOptions(
                language=self.language.chosen, digits=self.digits.chosen, plain=plain
            )
        return lambda: report.formula(position, options)

    def present(self, result: Formula) -> None:
        self.code.setPlainText(result.text)
        self.remark.say(result.verdict)
        set_tone(self.remark, "muted" if result.faithful else "warning")

    def blank(self) -> None:
        self.code.clear()
        self.remark.say("")

    def _copy(self) -> None:
        if self.code.toPlainText():
            QGuiApplication.clipboard().setText(self.code.toPlainText())


def _copy_button(view: TableView) -> QToolButton:
    copy_all = partial(view.copy, everything=True)
    return button("Copy", tip="Copy the table.", action=copy_all, framed=True)

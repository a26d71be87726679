"""The drawer's tab that gives a card as an equation to read, and as code to copy."""

from collections.abc import Callable

from PySide6.QtGui import QFontDatabase, QGuiApplication
from PySide6.QtWidgets import QPlainTextEdit

from basisgui.core.export.code import ALL_DIGITS
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.gui.drawer.result_tab import ResultTab
from basisgui.gui.pages.details.equation import named_equation
from basisgui.gui.pages.reports import ExportOptions, Formula
from basisgui.gui.pages.scene import Scene
from basisgui.gui.presenter import Presenter
from basisgui.gui.widgets.boxes import IntBox
from basisgui.gui.widgets.builders import (
    STRETCH,
    button,
    column,
    row,
    set_tip,
    set_tone,
)
from basisgui.gui.widgets.choices import Choice, Toggle
from basisgui.gui.widgets.languages import language_titles

# How the lines start that come before the function itself, in any of the languages.
_PREAMBLE = ("#", "//", "/*", " *", "%", "import ")


class FormulaTab(ResultTab):
    def __init__(self, presenter: Presenter) -> None:
        super().__init__(presenter)
        self.equation = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.equation.setAccessibleName("equation")
        self.code = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        self.code.setObjectName("code")
        self.code.setAccessibleName("exported formula")
        font = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
        font.setStyleHint(font.StyleHint.Monospace)
        self.code.setFont(font)
        self.language = Choice(language_titles())
        self.language.setMinimumWidth(100)
        self.digits = IntBox(low=1, high=ALL_DIGITS, blank="all digits")
        set_tip(self.digits, "How many significant digits each number of the code has.")
        self.digits.setSuffix(" digits")
        self.digits.setMinimumWidth(82)
        self.plain = Toggle("Plain powers")
        set_tip(self.plain, "Write a + b·x + c·x² + …, which is less accurate far from x = 0.")
        controls = {"language": self.language, "digits": self.digits, "plain powers": self.plain}
        for name, control in controls.items():
            control.setAccessibleName(name)
            control.edited.connect(self.refresh)  # type: ignore[attr-defined]
        copy = button("Copy", tip="Copy the code.", action=self._copy, framed=True)
        self.tools.setLayout(row(STRETCH, self.plain, self.digits, self.language, self.card, copy))
        code = column(self.remark, self.code, spacing=2)
        line = row(self.equation, code, spacing=16, margins=(12, 2, 8, 0))
        line.setStretchFactor(self.equation, 2)
        line.setStretchFactor(code, 3)
        self.setLayout(line)

    def work(self, scene: Scene) -> Callable[[], tuple[str, Formula]]:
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

        def write() -> tuple[str, Formula]:
            result = report.success(position)
            equation = named_equation(result.fit) if isinstance(result, ScoredFit) else ""
            return equation, report.formula(position, options)

        return write

    def present(self, result: tuple[str, Formula]) -> None:
        equation, formula = result
        self.equation.setPlainText(equation)
        self.equation.setVisible(bool(equation))
        self.code.setPlainText(formula.text)
        self._scroll_past_preamble()
        self.remark.say(formula.verdict)
        set_tone(self.remark, "muted" if formula.faithful else "warning")

    def blank(self) -> None:
        self.equation.clear()
        self.code.clear()
        self.remark.say("")

    def _scroll_past_preamble(self) -> None:
        """The comments alone would fill the few lines that are in view."""
        line = self.code.document().firstBlock()
        while line.next().isValid() and (not line.text() or line.text().startswith(_PREAMBLE)):
            line = line.next()
        self.code.verticalScrollBar().setValue(line.firstLineNumber())

    def _copy(self) -> None:
        if self.code.toPlainText():
            QGuiApplication.clipboard().setText(self.code.toPlainText())

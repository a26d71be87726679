"""One fit as an xlsx workbook, whose formulas any spreadsheet shows in its own language."""

import io
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from xlsxwriter import Workbook
from xlsxwriter.utility import xl_col_to_name

from basisgui.core.arrays import Array
from basisgui.core.errors import InputError
from basisgui.core.export.code import spreadsheet_form
from basisgui.core.export.excel import cell_formulas
from basisgui.core.files import write_atomically
from basisgui.core.formula.expression import Expression
from basisgui.core.formula.functions import evaluate
from basisgui.core.progress import steps
from basisgui.core.study.csv_tables import usable_positions, uses_of
from basisgui.core.study.summary import Summary
from basisgui.core.text import counted

# Excel's rows, less one for the headings; and the characters that it allows in a cell.
_MAX_ROWS = 1_048_575
_MAX_TEXT = 32_767
# Formulas of more characters than this in all make a workbook slow to write and to open.
_MAX_FORMULA_TEXT = 50_000_000
_BLOCK_ROWS = 500
# In characters.
_COLUMN_WIDTH = 17
_TEXT_WIDTH = 100


def save_workbook(summary: Summary, path: Path) -> None:
    """Write the sheets Data, Calculator, Weights and Summary."""
    count = summary.fit.dataset.observations.samples.count
    if count > _MAX_ROWS:
        raise InputError(f"A sheet holds {_MAX_ROWS:,} samples, not {count:,}: export CSV instead.")
    buffer = io.BytesIO()
    with Workbook(buffer, {"constant_memory": True}) as book:
        writer = _Writer(book, summary)
        remark = writer.add_data()
        writer.add_calculator()
        writer.add_weights()
        writer.add_summary(remark)
    write_atomically(path, [buffer.getvalue()])


class _Writer:
    """Text is only ever written as a string, so that none is taken for a formula or a link."""

    def __init__(self, book: Workbook, summary: Summary) -> None:
        self._book = book
        self._summary = summary
        self._fit = summary.fit
        self._observations = summary.fit.dataset.observations
        self._form = spreadsheet_form(summary.fit.model)
        self._heading = book.add_format({"bold": True, "bottom": 1})
        self._input_formats = []
        for x, is_date in zip(self._fit.samples.coordinates, self._observations.dates, strict=True):
            pattern = "yyyy-mm-dd hh:mm:ss" if (x % 1).any() else "yyyy-mm-dd"
            self._input_formats.append(
                book.add_format({"num_format": pattern}) if is_date else None
            )

    def add_data(self) -> str:
        """Add each sample with its fitted value and residual, and say how live those are."""
        observations = self._observations
        positions = usable_positions(observations)
        samples = observations.samples.rows(positions)
        uses = np.array(uses_of(self._fit.dataset, positions), dtype=object)
        outliers = self._fit.dataset.observed_positions(self._fit.estimate.outliers)
        uses[np.isin(positions, outliers)] = "outlier"
        output = samples.dimension
        headings = [
            *observations.input_names,
            observations.output_name,
            "fitted",
            "residual",
            "use",
        ]
        if samples.sigma is not None:
            headings.append("σ")
        parts = self._parts(column=output + 1, first_part=len(headings))
        live_rows = _MAX_FORMULA_TEXT // sum(len(formula) for _, formula, _ in parts)
        cells = self._cells(parts, [x[:live_rows] for x in samples.coordinates])
        sheet = self._sheet("Data", headings, parts=len(cells) - 1)

        residual = f"={xl_col_to_name(output)}{{0}}-{xl_col_to_name(output + 1)}{{0}}"
        with np.errstate(all="ignore"):
            exact = self._fit.model.at(samples.coordinates)
            fitted = np.append(cells[-1][-1], exact[live_rows:])
            deviation = np.nanmax(np.abs(fitted - exact))
        for start in steps(range(0, samples.count, _BLOCK_ROWS)):
            for i in range(samples.count)[start : start + _BLOCK_ROWS]:
                row = i + 1
                self._write_point(sheet, row, [x[i] for x in samples.coordinates])
                sheet.write_number(row, output, samples.values[i])
                error = samples.values[i] - fitted[i]
                if i < live_rows:
                    for column, formula, values in cells:
                        _write_formula(sheet, row, column, formula, values[i])
                    _write_formula(sheet, row, output + 2, residual, error)
                else:
                    _write_cells(sheet, row, [fitted[i], error], first=output + 1)
                sigma = [] if samples.sigma is None else [samples.sigma[i]]
                _write_cells(sheet, row, [uses[i], *sigma], first=output + 3)

        remark = f"The formula is within {deviation:.2g} of the fit at the samples."
        if live_rows < samples.count:
            remark += f" Data has it in the first {counted(live_rows, 'row')}, and values below."
        return remark

    def add_calculator(self) -> None:
        """Add a row in which to type any inputs, and which can be filled down."""
        observations = self._observations
        middle = self._fit.samples.rows(np.array([self._fit.samples.count // 2])).coordinates
        output = len(middle)
        cells = self._cells(self._parts(column=output, first_part=output + 2), middle)
        headings = [*observations.input_names, observations.output_name, "in the valid range"]
        sheet = self._sheet("Calculator", headings, parts=len(cells) - 1)
        self._write_point(sheet, 1, [x[0] for x in middle])
        for column, formula, values in cells:
            _write_formula(sheet, 1, column, formula, values[0])
        bounds = [
            f"{xl_col_to_name(axis)}2>={low!r},{xl_col_to_name(axis)}2<={high!r}".upper()
            for axis, (low, high) in enumerate(np.array(self._fit.domain).tolist())
        ]
        sheet.write_formula(1, output + 1, f'=IF(AND({",".join(bounds)}),"yes","no")', None, "yes")

    def add_weights(self) -> None:
        fit = self._fit
        sheet = self._sheet("Weights", ["term", "weight", "standard error"])
        errors = np.full(fit.terms, np.nan) if fit.standard_errors is None else fit.standard_errors
        for row, cells in enumerate(zip(fit.labels, fit.weights, errors, strict=True), start=1):
            _write_cells(sheet, row, cells)
        symbols = ", ".join(filter(None, [self._summary.symbols, fit.scaling]))
        _write_cells(sheet, fit.terms + 2, [f"Here {symbols}."])

    def add_summary(self, remark: str) -> None:
        summary = self._summary
        sheet = self._sheet("Summary", ["Title", summary.title])
        sheet.set_column(0, 0, _COLUMN_WIDTH, self._book.add_format({"valign": "top"}))
        sheet.set_column(1, 1, _TEXT_WIDTH, self._book.add_format({"text_wrap": True}))
        others = [("Formula", remark), ("To fit again", summary.command), ("Made", summary.origin)]
        facts = [*summary.facts, *((title, text) for title, text in others if text)]
        for row, fact in enumerate(facts, start=1):
            _write_cells(sheet, row, fact)

    def _sheet(self, name: str, headings: list[str], parts: int = 0) -> Any:
        headings = headings + [f"part {number + 1} of the formula" for number in range(parts)]
        sheet = self._book.add_worksheet(name)
        sheet.freeze_panes(1, 0)
        for column, heading in enumerate(headings):
            sheet.set_column(column, column, min(max(_COLUMN_WIDTH, len(heading) + 2), _TEXT_WIDTH))
            sheet.write_string(0, column, heading[:_MAX_TEXT], self._heading)
        return sheet

    def _parts(self, column: int, first_part: int) -> list[tuple[int, str, Expression]]:
        """Return the column, formula and tree of each part, and last those of the fit itself."""
        formulas = cell_formulas(
            self._form,
            input_cells=[f"{xl_col_to_name(axis)}{{0}}" for axis in range(self._form.dimension)],
            part_cell=lambda number: f"{xl_col_to_name(first_part + number)}{{0}}",
        )
        columns = [*range(first_part, first_part + len(formulas) - 1), column]
        pairs = zip(columns, formulas, strict=True)
        return [(place, formula, tree) for place, (tree, formula) in pairs]

    def _cells(
        self, parts: list[tuple[int, str, Expression]], points: Sequence[Array]
    ) -> list[tuple[int, str, Array]]:
        """Return the column and formula of each part, with its values at the points."""
        inputs = dict(zip(self._form.inputs, points, strict=True))
        return [(place, formula, evaluate(tree, inputs)) for place, formula, tree in steps(parts)]

    def _write_point(self, sheet: Any, row: int, point: list[float]) -> None:
        for axis, (x, style) in enumerate(zip(point, self._input_formats, strict=True)):
            sheet.write_number(row, axis, x, style)


def _write_formula(sheet: Any, row: int, column: int, formula: str, value: float) -> None:
    """The value is what a program shows until it recalculates."""
    shown = float(value) if math.isfinite(value) else "#NUM!"
    sheet.write_formula(row, column, formula.replace("{0}", str(row + 1)), None, shown)


def _write_cells(sheet: Any, row: int, cells: Sequence[str | float], first: int = 0) -> None:
    for column, cell in enumerate(cells, start=first):
        if isinstance(cell, str):
            sheet.write_string(row, column, cell[:_MAX_TEXT])
        elif math.isfinite(cell):
            sheet.write_number(row, column, cell)

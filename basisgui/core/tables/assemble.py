"""Makes a Table from a source of rows, and says what was detected and skipped."""

import re
from dataclasses import replace

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.dates import date_text
from basisgui.core.errors import InputError
from basisgui.core.tables.block import Block, find_block
from basisgui.core.tables.body import Body
from basisgui.core.tables.cells import VALUES, Kind, Row, kind_of
from basisgui.core.tables.dates import in_one_run, past_midnight
from basisgui.core.tables.notation import settle_date_order, settle_decimal
from basisgui.core.tables.phrases import line_list, listed, quoted
from basisgui.core.tables.source import Source, head, transposed
from basisgui.core.tables.table import SEPARATORS, ReadOptions, Table, is_unnamed, unnamed
from basisgui.core.text import counted

TRANSPOSED = "Rows were read as columns."


def assemble(source: Source, options: ReadOptions) -> Table:
    """`options` already holds the sheet or the encoding that the source was opened with."""
    rows = head(source)
    if _runs_across(rows):
        table = assemble(transposed(rows), options)
        return replace(
            table,
            detected=table.detected.but(separator=source.separator),
            summary=f"{table.summary} {TRANSPOSED}",
            notes=(TRANSPOSED, *table.notes),
        )
    block = find_block(rows, source.separator)
    decimal = options.decimal or settle_decimal(block, source)
    order = options.date_order or settle_date_order(block, source)
    body = Body(block, source, decimal, order or "dmy")
    lines, values = body.read()

    given = [*block.headings.names, *[""] * len(block.kinds)]
    names = [given[column] or unnamed(column + 1) for column in range(len(block.kinds))]
    kept = _useful_columns(block, values, given)
    if not kept:
        raise InputError("No cell is a number with this separator and decimal mark.")
    notes = _left_out(block, names, kept)
    for column in sorted(body.mixed):
        notes.append(f"{quoted(names[column])} mixes % and plain numbers; the fewer were not read.")
    for column in set(block.columns(Kind.DATE)) & set(kept):
        cells = (str(row.cell(column)) for row in block.rows)
        if not re.search(r"\d{4}", next(c for c in cells if kind_of(c) in VALUES).split(":")[0]):
            days = values[column] = in_one_run(values[column])
            ends = {date_text(float(end))[:4] for end in (np.nanmin(days), np.nanmax(days))}
            years = " to ".join(sorted(ends))
            notes.append(f"The years in {quoted(names[column])} were read as {years}.")
    for column in block.columns(Kind.TIME):
        if column and block.kinds[column - 1] is Kind.DATE and len(kept) > 2:
            values[column - 1] += values[column] / 24
            kept = [other for other in kept if other != column]
            notes.append(f"The times in {quoted(names[column])} were added to the dates.")
        else:
            if (hours := past_midnight(values[column])) is not None:
                values[column] = hours
                notes.append(f"The times in {quoted(names[column])} count on past midnight.")
            names[column] += " (h)"
    columns = tuple(values[column] for column in kept)

    if skipped := sorted(block.preamble + body.skipped):
        notes.append(f"Skipped as not data: {line_list(skipped)}.")
    if body.totals:
        notes.append(f"Skipped as sums of the rows above: {line_list(body.totals)}.")
    if body.next_table:
        notes.append(f"Another table begins at line {body.next_table} and was not read.")
    detected = options.but(separator=source.separator, decimal=decimal, date_order=order)
    return Table(
        names=tuple(names[column] for column in kept),
        columns=columns,
        dates=tuple(block.kinds[column] is Kind.DATE for column in kept),
        lines=lines,
        detected=detected,
        summary=summary(lines, columns, _findings(detected, block), notes, block.numeric_header),
        notes=tuple(notes),
        numeric_header=block.numeric_header,
        others={c + 1: names[c] for c in sorted(set(range(len(names))) - set(kept))},
    )


def summary(
    lines: Indices, columns: tuple[Array, ...], findings: list[str], notes: list[str], top: int = 0
) -> str:
    """`top` rows are headings, whose gaps do not count."""
    gaps = np.zeros(len(lines), bool)
    for column in columns:
        gaps[top:] |= np.isnan(column[top:])
    if gaps.any():
        notes = [*notes, f"Blank or unreadable cells: {line_list(lines[gaps])}."]
    size = f"{counted(len(lines), 'row')}, {counted(len(columns), 'column')}"
    return " ".join(["; ".join([size, *findings]) + ".", *notes])


def _runs_across(rows: list[Row]) -> bool:
    """Whether the table is a row of x over a row of y, each labelled or else long."""
    if len(rows) != 2 or len(rows[0].cells) != len(rows[1].cells) or len(rows[0].cells) < 4:
        return False
    if any(row.comment or kind_of(row.cells[-1]) not in VALUES for row in rows):
        return False
    return len(rows[0].cells) > 4 or all(kind_of(row.cells[0]) is Kind.TEXT for row in rows)


def _useful_columns(block: Block, values: Array, names: list[str]) -> list[int]:
    counts = {
        c: np.count_nonzero(values[c] == values[c]) for c in block.columns(*VALUES, Kind.MISSING)
    }
    # A few cells under no heading are a calculation beside the table.
    fewest = max(counts.values()) / 2 if block.headings.rows else 0
    kept = [c for c, count in counts.items() if count > (0 if names[c] else fewest)]
    if len(kept) > 3 and not block.headings.rows:
        # An empty column inside a matrix keeps its place along x.
        kept += [c for c in block.columns(Kind.MISSING) if kept[0] < c < kept[-1]]
    return sorted(set(kept))


def _left_out(block: Block, names: list[str], kept: list[int]) -> list[str]:
    # A separator at the end of each line makes an empty column that is not worth a word.
    empty = [c for c in block.columns(Kind.MISSING) if not is_unnamed(names[c])]
    reasons = {
        "as text": block.columns(Kind.TEXT),
        "for lack of numbers": sorted({*block.columns(*VALUES), *empty} - set(kept)),
    }
    return [
        f"Left out {reason}: {listed([quoted(names[c]) for c in columns])}."
        for reason, columns in reasons.items()
        if columns
    ]


def _findings(detected: ReadOptions, block: Block) -> list[str]:
    findings = []
    if detected.sheet is not None:
        findings.append(f"sheet {quoted(detected.sheet)}")
    if detected.encoding:
        findings.append(detected.encoding.replace("_", "-").upper())
    if detected.separator:
        findings.append(f"{SEPARATORS[detected.separator]}-separated")
    if detected.separator or detected.decimal == ",":
        findings.append("decimal comma" if detected.decimal == "," else "decimal point")
    if detected.date_order:
        findings.append("day first" if detected.date_order == "dmy" else "month first")
    header = [row.line for row in block.headings.rows]
    return [*findings, f"header in {line_list(header)}" if header else "no header"]

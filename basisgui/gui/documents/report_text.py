"""The tables and texts of a report, in the HTML that Qt lays out."""

import html
import re
from collections.abc import Sequence

import numpy as np

from basisgui.core.data.dates import date_text
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.text import printable

# The size of a table's type, in dots.
TABLE_SIZE = 11
# In characters: the most of one fact that is printed, and the width of the page in a table's type.
LONGEST_TEXT, _PAGE_WIDTH = 700, 125


def weight_rows(fit: Fit) -> list[list[str]]:
    """Return the headings, and then a row for each weight."""
    columns = {"term": fit.labels, "weight": [f"{weight:.15g}" for weight in fit.weights]}
    if fit.standard_errors is not None:
        errors = fit.standard_errors
        columns["standard error"] = [f"{each:.3g}" if np.isfinite(each) else "–" for each in errors]
    if fit.p_values is not None:
        columns["p"] = [
            f"{p:.2g}" if p >= 1e-4 else "< 0.0001" if p >= 0 else "–" for p in fit.p_values
        ]
    return [list(columns), *map(list, zip(*columns.values(), strict=True))]


def sample_rows(fit: Fit) -> list[Sequence[str | float]]:
    """Return the headings, and then a row for each fitted sample."""
    observations, samples = fit.dataset.observations, fit.samples.rows(slice(None))
    headings = [*observations.input_names, observations.output_name]
    pairs = zip(samples.coordinates, observations.dates, strict=True)
    columns = [map(date_text, x) if is_date else x.tolist() for x, is_date in pairs]
    columns.append(samples.values.tolist())
    if samples.sigma is not None:
        headings.append("σ")
        columns.append(samples.sigma.tolist())
    return [headings, *zip(*columns, strict=True)]


def html_table(headings: list[str], rows: list[list[str]], blocks: int) -> str:
    """Return the rows in up to so many blocks side by side, as far as the page is wide enough."""
    widths = [max(map(len, column)) + 3 for column in zip(headings, *rows, strict=True)]
    blocks = max(min(blocks, _PAGE_WIDTH // sum(widths), len(rows)), 1)
    length = -(-len(rows) // blocks)
    rows = rows + [["\xa0"] * len(headings)] * (-len(rows) % length)
    lines = []
    for line in range(-1, length):
        tag = "th" if line < 0 else "td"
        cells = []
        for row in [headings] * (len(rows) // length) if line < 0 else rows[line::length]:
            for column, cell in enumerate(row):
                side = "left" if headings[column] == "term" else "right"
                gap = 34 if column == len(row) - 1 and blocks > 1 else 14
                style = f"font-size: {TABLE_SIZE}px; padding-right: {gap}px"
                cells.append(f"<{tag} align={side} style='{style}'>{html_text(cell, 90)}</{tag}>")
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table cellspacing=0><thead>{lines[0]}</thead>{''.join(lines[1:])}</table>"


def html_command(command: str) -> str:
    """Return the command as HTML in which no option is broken at its hyphens."""
    return re.sub(r"\S*-\S*", r"<nobr>\g<0></nobr>", html_text(command, longest=4 * LONGEST_TEXT))


def html_text(text: str, longest: int = LONGEST_TEXT) -> str:
    """Return a user's text as HTML that shows it, cut short if it would fill the page."""
    if len(text) > longest:
        text = text[:longest] + "…"
    return html.escape(printable(text))

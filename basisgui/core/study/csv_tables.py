"""Scores, weights and fitted values as rows of cells, and those as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from basisgui.core.arrays import Indices
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.dates import date_text
from basisgui.core.data.observations import Observations
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.selection.scores import scores_for

CellValue = str | float | None
Row = Sequence[CellValue]
# Rows are made, and written, so many at a time.
_BLOCK_ROWS = 2000
# A spreadsheet takes text that starts with one of these for a formula.
_FORMULA_STARTS = ("=", "+", "-", "@")


def score_rows(scored_fits: list[ScoredFit]) -> Iterator[Row]:
    """Yield a row of headings, and then the scores of each fit."""
    scores = scores_for(scored_fits)
    yield ["basis", *(score.key for score in scores)]
    for scored_fit in scored_fits:
        yield [scored_fit.fit.spec, *(score.of(scored_fit) for score in scores)]


def weight_rows(scored_fits: list[ScoredFit]) -> Iterator[Row]:
    """Yield a row of headings, and then a row for each term of each fit."""
    yield ["basis", "term", "weight", "standard_error", "where"]
    for scored_fit in scored_fits:
        fit = scored_fit.fit
        errors: Sequence[CellValue] = [None] * len(fit.labels)
        if fit.standard_errors is not None:
            errors = fit.standard_errors.tolist()
        for label, weight, error in zip(fit.labels, fit.weights.tolist(), errors, strict=True):
            yield [fit.spec, label, weight, error, fit.scaling]


def fitted_rows(scored_fits: list[ScoredFit]) -> Iterator[Row]:
    """Yield a row of headings, and then each usable sample with each fit's value and residual."""
    fits = [scored_fit.fit for scored_fit in scored_fits]
    dataset = fits[0].dataset
    observations = dataset.observations
    titles = [f"{fit.spec} {part}" for fit in fits for part in ("fitted", "residual")]
    yield [*observations.input_names, observations.output_name, "use", *titles]

    usable = usable_positions(observations)
    for start in steps(range(0, len(usable), _BLOCK_ROWS)):
        positions = usable[start : start + _BLOCK_ROWS]
        samples = observations.samples.rows(positions)
        columns: list[Iterable[CellValue]] = []
        for x, is_date in zip(samples.coordinates, observations.dates, strict=True):
            columns.append(map(date_text, x.tolist()) if is_date else x.tolist())
        columns.append(samples.values.tolist())
        columns.append(uses_of(dataset, positions))
        for fit in fits:
            with np.errstate(all="ignore"):
                fitted = fit.model.at(samples.coordinates)
            columns.append(fitted.tolist())
            columns.append((samples.values - fitted).tolist())
        yield from zip(*columns, strict=True)


def as_csv(rows: Iterable[Row], separator: str = ",", decimal: str = ".") -> Iterator[str]:
    """Yield the rows as CSV text in pieces, so that a long table is never held whole."""
    remaining = iter(rows)
    while block := list(islice(remaining, _BLOCK_ROWS)):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerows([_safe_cell(cell, decimal) for cell in row] for row in block)
        yield text.getvalue()


def usable_positions(observations: Observations) -> Indices:
    """Return the positions of the samples that have a value, in the order of their table."""
    usable = np.flatnonzero(np.isfinite(observations.samples.values))
    if observations.rows is None:
        return usable
    return usable[np.argsort(observations.rows.ravel()[usable], kind="stable")]


def uses_of(dataset: Dataset, positions: Indices) -> list[str]:
    """Return a word for how each of these samples is used."""
    uses = np.full(len(positions), "fitted", dtype=object)
    for use, mask in (("held out", dataset.held_out), ("excluded", dataset.excluded)):
        if mask is not None:
            uses[mask.flat[positions]] = use
    return list(uses)


def _safe_cell(cell: CellValue, decimal: str) -> str | None:
    """Return text that a spreadsheet keeps as text, and an empty cell for NaN or an infinity."""
    if isinstance(cell, str):
        if cell.lstrip().startswith(_FORMULA_STARTS):
            return "'" + cell
        return cell
    if cell is None or not math.isfinite(cell):
        return None
    return str(cell).replace(".", decimal)

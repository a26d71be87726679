"""Scores, weights and fitted values as rows of cells, and those as CSV."""

import csv
import io
import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import numpy as np

from basisgui.core.data.dates import date_text
from basisgui.core.data.domain import input_names
from basisgui.core.learning.training import Training
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.selection.scores import scores_for

CellValue = str | float | None
Row = Sequence[CellValue]
_BLOCK = 2000
_USES = ("fitted", "held out", "excluded")


def score_rows(scored_fits: list[ScoredFit]) -> Iterator[Row]:
    scores = scores_for(scored_fits)
    yield ["basis", *(score.key for score in scores)]
    for scored in scored_fits:
        yield [scored.fit.spec, *(score.of(scored) for score in scores)]


def weight_rows(scored_fits: list[ScoredFit]) -> Iterator[Row]:
    yield ["basis", "term", "weight", "standard_error", "where"]
    for fit in (scored.fit for scored in scored_fits):
        errors = [None] * fit.terms if fit.standard_errors is None else fit.standard_errors.tolist()
        for cells in zip(fit.labels, fit.weights.tolist(), errors, strict=True):
            yield [fit.spec, *cells, fit.scaling]


def fitted_rows(scored_fits: list[ScoredFit]) -> Iterator[Row]:
    """Every usable sample in the order of its table, with each fit's value and residual."""
    dataset = scored_fits[0].dataset
    seen = dataset.observations
    titles = (f"{o.fit.spec} {part}" for o in scored_fits for part in ("fitted", "residual"))
    yield [*seen.input_names, seen.output_name, "use", *titles]
    order = np.flatnonzero(np.isfinite(seen.samples.values))
    if seen.rows is not None:
        order = order[np.argsort(seen.rows.ravel()[order], kind="stable")]
    uses = np.zeros(seen.samples.count, dtype=np.uint8)
    for code, mask in enumerate((dataset.held_out, dataset.excluded), start=1):
        if mask is not None:
            uses[mask.ravel()] = code
    for start in steps(range(0, len(order), _BLOCK)):
        chosen = order[start : start + _BLOCK]
        block = seen.samples.rows(chosen)
        columns: list[Iterable[CellValue]] = [
            map(date_text, x.tolist()) if is_date else x.tolist()
            for x, is_date in zip(block.coordinates, seen.dates, strict=True)
        ]
        columns += [block.values.tolist(), np.take(_USES, uses[chosen]).tolist()]
        for scored in scored_fits:
            with np.errstate(all="ignore"):
                fitted = scored.fit.model.at(block.coordinates)
            columns += [fitted.tolist(), (block.values - fitted).tolist()]
        yield from zip(*columns, strict=True)


def learned_weight_rows(trainings: list[Training], frame: int) -> Iterator[Row]:
    yield ["basis", "term", "weight", "where"]
    for training in trainings:
        labels, scaling = training.basis.feature_labels(training.process.domain)
        for cells in zip(labels, training.weights_at(frame).tolist(), strict=True):
            yield [str(training.basis), *cells, scaling]


def state_rows(trainings: list[Training], frame: int) -> Iterator[Row]:
    process = trainings[0].process
    kinds = ("learned", "fixed point", "best fit")
    titles = (f"{training.basis} {kind}" for training in trainings for kind in kinds)
    yield [*input_names(len(process.domain)), "true", *titles]
    estimates = [
        (t.estimate(frame), t.attainable.fixed_point, t.attainable.best) for t in trainings
    ]
    yield from np.vstack([*process.coordinates, process.values, *estimates]).T.tolist()


def as_csv(rows: Iterable[Row], separator: str = ",") -> Iterator[str]:
    """In pieces, so that a long table is never held whole."""
    remaining = iter(rows)
    while block := list(islice(remaining, _BLOCK)):
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, lineterminator="\n")
        writer.writerows(map(_inert, row) for row in block)
        yield text.getvalue()


def _inert(cell: CellValue) -> CellValue:
    """A spreadsheet would run text that starts like a formula; an apostrophe keeps it text."""
    if isinstance(cell, str):
        return "'" + cell if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
    return cell if cell is not None and math.isfinite(cell) else None

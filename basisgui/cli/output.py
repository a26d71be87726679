"""Results as JSON for programs, and as aligned text for people."""

import json
import math
import re
from argparse import Namespace
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import input_names
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.formula.reading import read_number
from basisgui.core.readout.inverse import read_output_value, solution_lines
from basisgui.core.readout.point_estimate import (
    PointEstimate,
    estimates_at,
    value_rows,
)
from basisgui.core.readout.points import read_points, refuse_clock_time
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit
from basisgui.core.selection.scores import SCORES, scores_for
from basisgui.core.text import counted, printable, shortest

Point = tuple[float, ...]
_LISTED_WEIGHTS = 60
_NOTED_POINTS = 20
_SPEC_WIDTH = 60
# The keys of a fit's JSON that are not scores.
_DETAILS: dict[str, Callable[[Fit], Any]] = {
    "labels": lambda fit: fit.labels,
    "scaling": lambda fit: fit.scaling or None,
    "weights": lambda fit: fit.weights.tolist(),
    "standard_errors": lambda fit: (
        None if fit.standard_errors is None else fit.standard_errors.tolist()
    ),
    "p_values": lambda fit: None if fit.p_values is None else fit.p_values.tolist(),
    "period": lambda fit: fit.period,
    "outliers": lambda fit: None if fit.estimate.outliers is None else fit.outliers,
}


class Readings(NamedTuple):
    """Where each fit is read off, and the values from which it is read backwards."""

    points: Sequence[Point] = ()
    values: Sequence[float] = ()
    # Whether the points came as a list or a range.
    are_table: bool = False

    @classmethod
    def asked(cls, arguments: Namespace, dataset: Dataset) -> "Readings":
        seen = dataset.observations
        points: list[Point] = []
        values = [read_number(text) for text in arguments.inverse or ()]
        for text in arguments.at or ():
            value = read_output_value(text, seen.input_names, seen.output_name)
            if value is None:
                refuse_clock_time(text, dataset.inputs)
                points += _points(text, seen.dates)
            else:
                values.append(value)
        are_table = len(points) > len(arguments.at or ())
        return cls(points=points, values=values, are_table=are_table)


def _points(text: str, dates: Sequence[bool]) -> list[Point]:
    if len(dates) == 1 and re.fullmatch(r"[-+]?\d+,\d+", text.strip()):
        raise InputError(f"'{text}' is not a point: give one number, with a decimal point.")
    return list(map(tuple, read_points(text, dates).tolist()))


def _cell_text(cell: str | float | None) -> str:
    if isinstance(cell, str):
        return printable(cell)
    return "-" if cell is None else f"{cell:.10g}"


_NO_READINGS = Readings()


def as_json(record: dict[str, Any]) -> str:
    def finite(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: finite(item) for key, item in value.items()}
        if isinstance(value, list):
            return [finite(item) for item in value]
        return None if isinstance(value, float) and not math.isfinite(value) else value

    return json.dumps(finite(record), indent=2, allow_nan=False)


def dataset_record(dataset: Dataset) -> dict[str, Any]:
    seen = dataset.observations
    return {
        "formula": seen.formula or None,
        "inputs": list(seen.input_names),
        "output": seen.output_name,
        "samples": dataset.fitted.count,
        "skipped": seen.skipped,
        "excluded": _count(dataset.excluded),
        "notes": list(seen.notes),
    }


def fit_record(
    method: Method, result: Result, dimension: int, readings: Readings = _NO_READINGS
) -> dict[str, Any]:
    """Everything about one card. Where there is no fit, it has the same keys, with None."""
    method = _as_fitted(method, result)
    family = method.family
    record: dict[str, Any] = {
        "basis": family.name,
        "spec": str(method),
        "order": family.order_if_any,
    }
    if isinstance(result, Failure):
        record |= dict.fromkeys([*(score.key for score in SCORES), *_DETAILS])
        record |= dict.fromkeys(["points", "at", "intervals", "inverse"])
        return record | {"terms": family.term_count(dimension), "notes": [result.message]}

    fit = result.fit
    record |= {score.key: score.of(result) for score in SCORES}
    record |= {key: detail(fit) for key, detail in _DETAILS.items()}
    estimates = estimates_at(fit, readings.points)
    record["points"] = [list(point) for point in readings.points]
    record["at"] = [estimate.value for estimate in estimates]
    record["intervals"] = [_interval_record(estimate) for estimate in estimates]
    record["inverse"] = [[each._asdict() for each in fit.inverse(y)] for y in readings.values]
    record["notes"] = _notes(result)
    noted = [pair for pair in zip(readings.points, estimates, strict=True) if pair[1].note]
    record["notes"] += [f"At {_place(point)}: {each.note}" for point, each in noted[:_NOTED_POINTS]]
    return record


def dataset_text(dataset: Dataset) -> str:
    seen = dataset.observations
    roles = zip(seen.input_names, input_names(dataset.dimension), strict=True)
    names = (name if name == role else f"{name} as {role}" for name, role in roles)
    head = f"{seen.output_name} against {', '.join(names)}: "
    if seen.formula:
        head = f"Read as {seen.formula}: "
    head += f"{counted(dataset.fitted.count, 'sample')} fitted"
    for mask, kind in ((dataset.held_out, "held out"), (dataset.excluded, "excluded")):
        if mask is not None:
            head += f", {_count(mask):,} {kind}"
    return "\n".join(map(printable, [head + ".", *seen.notes]))


def _count(mask: Mask | None) -> int:
    return 0 if mask is None else int(mask.sum())


def scores_text(pairs: Sequence[tuple[Method, Result]], marked: Result | None) -> str:
    """Return a table with a row of scores for each card, and a star beside the marked one."""
    scores = scores_for([result for _, result in pairs if isinstance(result, ScoredFit)])
    rows = [["Basis", *(score.title for score in scores), ""]]
    for method, result in pairs:
        spec = printable(str(_as_fitted(method, result)))[:_SPEC_WIDTH]
        cells = ["-"] * len(scores)
        if isinstance(result, ScoredFit):
            cells = [score.text(score.of(result)) for score in scores]
        rows.append([spec, *cells, "*" if result is marked else ""])
    return aligned(rows)


def details_text(method: Method, result: Result, readings: Readings = _NO_READINGS) -> str:
    """Return one card's weights, its notes, and whatever is read off it."""
    if isinstance(result, Failure):
        return f"{method}\n{result.message}"
    fit = result.fit
    heading = printable(fit.spec)
    if method.ridge == "auto":
        heading += f" (ridge {fit.ridge:g})"
    return "\n".join(
        [heading, *_weight_lines(fit), *_notes(result), *_reading_lines(fit, readings)]
    )


def _weight_lines(fit: Fit) -> list[str]:
    def column(title: str, numbers: Array, digits: int) -> list[str]:
        return [title, *("-" if math.isnan(n) else f"{n:.{digits}g}" for n in numbers)]

    columns = [["Term", *fit.labels], column("Weight", fit.weights, digits=15)]
    if fit.standard_errors is not None:
        columns.append(column("Standard error", fit.standard_errors, digits=4))
    if fit.p_values is not None:
        columns.append(column("p value", fit.p_values, digits=2))
    lines = [aligned(list(zip(*columns, strict=True))[: 1 + _LISTED_WEIGHTS])]
    if fit.terms > _LISTED_WEIGHTS:
        lines.append(f"… and {fit.terms - _LISTED_WEIGHTS:,} more; --json lists them all.")
    if fit.scaling:
        lines.append(f"where {fit.scaling}")
    return lines


def _reading_lines(fit: Fit, readings: Readings) -> list[str]:
    lines = []
    if readings.are_table:
        cells = [[_cell_text(cell) for cell in row] for row in value_rows(fit, readings.points)]
        lines += ["", aligned(cells)]
    else:
        for point, estimate in zip(
            readings.points, estimates_at(fit, readings.points), strict=True
        ):
            lines.append(f"f({_place(point)}) = {estimate.text}  {estimate.note}".rstrip())
    return lines + ["\n  ".join(solution_lines(fit, value)) for value in readings.values]


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def _as_fitted(method: Method, result: Result) -> Method:
    """With the order, and whatever else was left to the data, as it was found."""
    return result.fit.method if isinstance(result, ScoredFit) else method


def _notes(scored: ScoredFit) -> list[str]:
    notes = [scored.reason] if scored.reason else []
    return notes + scored.warned.notes + scored.fit.weight_notes


def _interval_record(estimate: PointEstimate) -> dict[str, Any]:
    return {
        "confidence": estimate.confidence,
        "prediction": estimate.prediction,
        "extrapolated": estimate.extrapolated,
    }


def _place(point: Point) -> str:
    return ", ".join(map(shortest, point))

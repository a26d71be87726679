"""Results as JSON for programs, and as aligned text for people."""

import json
import math
from collections.abc import Sequence
from typing import Any

from basisgui.core.bases.basis import Basis
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.domain import input_names
from basisgui.core.fitting.notes import weight_notes
from basisgui.core.selection.point_estimate import PointEstimate, estimate_at
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit
from basisgui.core.selection.scores import SCORES, scores_for
from basisgui.core.text import counted, printable, shortest

Point = tuple[float, ...]
_LISTED_WEIGHTS = 60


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
        "notes": list(seen.notes),
    }


def basis_record(basis: Basis, dimension: int) -> dict[str, Any]:
    order, terms = basis.order_if_any, basis.term_count(dimension)
    return {"basis": basis.name, "spec": str(basis), "order": order, "terms": terms}


def fit_record(
    basis: Basis, result: Result, dimension: int, points: Sequence[Point] = ()
) -> dict[str, Any]:
    record = basis_record(basis, dimension)
    record |= {score.key: None for score in SCORES if score.key not in record}
    if isinstance(result, Failure):
        empty = ("labels", "scaling", "weights", "standard_errors", "at", "intervals")
        return record | dict.fromkeys(empty) | {"notes": [result.message]}
    fit, readings = result.fit, [estimate_at(result.fit, point) for point in points]
    errors = fit.standard_errors
    return record | {
        **{score.key: score.of(result) for score in SCORES},
        "labels": fit.labels,
        "scaling": fit.scaling or None,
        "weights": fit.weights.tolist(),
        "standard_errors": None if errors is None else errors.tolist(),
        "at": [reading.value for reading in readings],
        "intervals": [_interval_record(reading) for reading in readings],
        "notes": [
            *_notes(result),
            *(f"At {_place(p)}: {r.note}" for p, r in zip(points, readings, strict=True) if r.note),
        ],
    }


def dataset_text(dataset: Dataset) -> str:
    held_out = 0 if dataset.held_out is None else int(dataset.held_out.sum())
    seen = dataset.observations
    roles = zip(seen.input_names, input_names(dataset.dimension), strict=True)
    names = (name if name == role else f"{name} as {role}" for name, role in roles)
    head = f"{seen.output_name} against {', '.join(names)}: "
    if seen.formula:
        head = f"Read as {seen.formula}: "
    head += f"{counted(dataset.fitted.count, 'sample')} fitted"
    lines = [head + (f", {held_out:,} held out" if held_out else "") + ".", *seen.notes]
    return "\n".join(map(printable, lines))


def scores_text(pairs: Sequence[tuple[Basis, Result]], marked: Result | None) -> str:
    scores = scores_for([result for _, result in pairs if isinstance(result, ScoredFit)])
    rows = [["Basis", *(score.title for score in scores), ""]]
    for basis, result in pairs:
        cells = [s.text(s.of(result)) if isinstance(result, ScoredFit) else "-" for s in scores]
        rows.append([str(basis)[:40], *cells, "*" if result is marked else ""])
    return aligned(rows)


def details_text(basis: Basis, result: Result, points: Sequence[Point] = ()) -> str:
    if isinstance(result, Failure):
        return f"{basis}\n{result.message}"
    fit, errors = result.fit, result.fit.standard_errors
    rows = [["Term", "Weight", "Standard error" if errors is not None else ""]]
    for i, label in enumerate(fit.labels[:_LISTED_WEIGHTS]):
        rows.append([label, f"{fit.weights[i]:.15g}", "" if errors is None else f"{errors[i]:.4g}"])
    lines = [str(basis) + (f", ridge {fit.ridge:g}" if fit.ridge else ""), aligned(rows)]
    if fit.terms > _LISTED_WEIGHTS:
        lines.append(f"… and {fit.terms - _LISTED_WEIGHTS:,} more; --json lists them all.")
    lines += ([f"where {fit.scaling}"] if fit.scaling else []) + _notes(result)
    for point in points:
        reading = estimate_at(fit, point)
        lines.append(f"f({_place(point)}) = {reading.text}  {reading.note}".rstrip())
    return "\n".join(lines)


def aligned(rows: Sequence[Sequence[str]]) -> str:
    """The first column to the left, the others to the right."""
    first, *others = (max(map(len, column)) for column in zip(*rows, strict=True))
    lines = ("  ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in rows)
    return "\n".join(line.rstrip() for line in lines)


def _notes(scored: ScoredFit) -> list[str]:
    return scored.fit.notes + weight_notes(scored.fit)


def _interval_record(reading: PointEstimate) -> dict[str, Any]:
    def around(half: float | None) -> list[float] | None:
        if half is None or reading.value is None:
            return None
        return [reading.value - half, reading.value + half]

    return {
        "confidence": around(reading.confidence),
        "prediction": around(reading.prediction),
        "extrapolated": reading.extrapolated,
    }


def _place(point: Point) -> str:
    return ", ".join(map(shortest, point))

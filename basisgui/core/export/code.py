"""A fit as code in a chosen language, with how far that code strays from the fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dates import date_text
from basisgui.core.data.observations import Observations
from basisgui.core.export import excel
from basisgui.core.export.c99 import c99
from basisgui.core.export.latex import latex
from basisgui.core.export.model import Model, model_of, weighted_features
from basisgui.core.export.python import python
from basisgui.core.export.rewriting import at_digits, explicit_truth, rewritten
from basisgui.core.fitting.fit import Fit
from basisgui.core.formula.functions import evaluate, expanded
from basisgui.core.learning.training import Training
from basisgui.core.text import counted, printable, shortest

ALL_DIGITS = 17
_CHECKED_POINTS = 1000


@dataclass(frozen=True)
class Language:
    title: str
    write: Callable[[Model, Sequence[str]], str]
    digits: int = ALL_DIGITS
    number: Callable[[Any], Any] = np.float64
    runs: bool = True


LANGUAGES = {
    "python": Language("Python", python),
    "c": Language("C", c99),
    "c-float": Language("C, in float", partial(c99, single=True), number=np.float32),
    "excel": Language("Excel", lambda model, _: excel.excel(model), excel.DIGITS, excel.as_cell),
    "excel-semicolon": Language(
        "Excel, with ; and 0,5",
        lambda model, _: excel.excel(model, True),
        excel.DIGITS,
        excel.as_cell,
    ),
    "latex": Language("LaTeX", latex, runs=False),
}


@dataclass(frozen=True)
class Code:
    text: str
    # The largest difference from the fit, at samples and between them, at the printed digits.
    deviation: float
    # That as a share of the fit's largest value.
    relative: float

    @property
    def verdict(self) -> str:
        return _verdict(self.deviation)


def export_fit(
    fit: Fit,
    language: str,
    observations: Observations | None = None,
    digits: int | None = None,
    plain: bool = False,
) -> Code:
    """Unless `digits` is given, code gets all that its language reads, and LaTeX all it needs."""
    target = LANGUAGES[language]
    exact = model_of(fit, plain, nested=target.runs)
    if language != "python":
        exact = replace(exact, features=[])
    for count in (
        [digits] if digits else [ALL_DIGITS] if target.runs else [6, 8, 10, 12, ALL_DIGITS]
    ):
        count = min(count, target.digits)
        model = rewritten(exact, at_digits(count)) if count < ALL_DIGITS else exact
        deviation, size = _deviation(fit, model, target.number)
        if deviation <= 1e-10 * size:
            break
    ridge = f", ridge {fit.ridge:g}" if fit.ridge else ""
    header = [
        "Least-squares fit made with basisgui.",
        f"MSE {fit.mse:.6g} on {counted(fit.samples.count, 'sample')}. {_verdict(deviation)}",
        f"Basis {fit.basis} ({counted(fit.terms, 'term')}{ridge}).",
        *_domain_lines(fit, model, observations),
    ]
    if target.runs:
        model = _runnable(model)
    text = target.write(model, [printable(line) for line in header])
    return Code(text, deviation, deviation / (size or 1))


def export_learned(training: Training, frame: int) -> str:
    """Python for the features, with the first run's weights at a frame."""
    frame = min(frame, len(training.weights) - 1)
    weights, domain = training.weights[frame], training.process.domain
    model = _runnable(weighted_features(training.basis, domain, weights))
    states = "x is the state, 1 to 1000."
    if len(domain) == 2:
        states = "x = (column - 1)/(columns - 1) and y = (row - 1)/(rows - 1), with row 1 on top."
    header = [
        "Value function learned with basisgui.",
        states,
        f"Basis {training.basis}, step size {training.step_size:g}.",
        f"RMSE {training.process.rmse(training.features @ weights):.6g} after "
        f"{counted(int(training.episodes[frame]), 'episode')}.",
    ]
    return python(model, [printable(line) for line in header], weights.tolist())


def _runnable(model: Model) -> Model:
    return rewritten(rewritten(model, expanded), explicit_truth)


def _verdict(deviation: float) -> str:
    return f"Largest deviation of this formula from the fit: {deviation:.2g}."


def _deviation(fit: Fit, model: Model, number: Callable[[Any], Any]) -> tuple[float, float]:
    random, samples = np.random.default_rng(0), fit.samples
    chosen = np.linspace(0, samples.count - 1, min(samples.count, _CHECKED_POINTS)).astype(np.intp)
    points: list[Array] = [
        np.concatenate([x, random.uniform(*span, _CHECKED_POINTS)])
        for x, span in zip(samples.rows(chosen).coordinates, fit.domain, strict=True)
    ]
    with np.errstate(all="ignore"):
        wanted = fit.at(points)
        printed = evaluate(model.value, dict(zip(model.inputs, points, strict=True)), number)
        defined = np.isfinite(wanted)
        gaps = np.nan_to_num(np.abs(printed - wanted)[defined], nan=np.inf, posinf=np.inf)
    return float(gaps.max()), float(np.abs(wanted[defined]).max())


def _domain_lines(fit: Fit, model: Model, observations: Observations | None) -> list[str]:
    lines = []
    for axis, (name, (low, high)) in enumerate(zip(model.inputs, fit.domain, strict=True)):
        line = f"{name} runs from {shortest(low)} to {shortest(high)}"
        if observations and observations.dates[axis]:
            line += f", in days since 1899-12-30 ({date_text(low)} to {date_text(high)})"
        if observations and observations.input_names[axis] != name:
            line += f'; it is the column "{observations.input_names[axis]}"'
        lines.append(line + ".")
    if observations and observations.formula:
        lines.append(f"f approximates {observations.formula}.")
    if observations and observations.output_name not in ("y", "z"):
        lines.append(f'f is the column "{observations.output_name}".')
    return lines

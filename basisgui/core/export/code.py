"""A fit as code in a chosen language, with how far that code strays from the fit."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.dates import date_text
from basisgui.core.data.domain import input_names
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.export import excel, spreadsheet
from basisgui.core.export.accuracy import Measure, error_sentence
from basisgui.core.export.c99 import c99
from basisgui.core.export.latex import latex
from basisgui.core.export.plain import plain_lines
from basisgui.core.export.powers import without_whole_powers
from basisgui.core.export.python import python
from basisgui.core.export.rewriting import at_digits, explicit_truth, rewritten
from basisgui.core.formula.expression import Name
from basisgui.core.formula.functions import evaluate, expanded
from basisgui.core.formula.operations import Operations, count_operations
from basisgui.core.models.model import ClosedForm, Model, Style
from basisgui.core.text import printable, shortest

ALL_DIGITS = 17
_CHECKED_POINTS = 1000
# A formula for reading gets the fewest of these digits that keep it this near to the fit.
_DIGITS_FOR_READING = [6, 8, 10, 12, ALL_DIGITS]
_FAITHFUL = 1e-10


@dataclass(frozen=True)
class Language:
    title: str
    write: Callable[[ClosedForm, Sequence[str]], str]
    digits: int = ALL_DIGITS
    number: Callable[[Any], Any] = np.float64
    runs: bool = True
    # Whether its formulas must be short.
    brief: bool = False
    # Rewrites what the language lacks, where that may change the value a little.
    lower: Callable[[ClosedForm], ClosedForm] = lambda form: form
    # Lists the ways in which the printed form may be computed.
    variants: Callable[[ClosedForm], list[ClosedForm]] = lambda form: [form]


def _spreadsheet(title: str, decimal_comma: bool) -> Language:
    return Language(
        title=title,
        write=lambda form, _: excel.excel(form, decimal_comma=decimal_comma),
        digits=excel.DIGITS,
        brief=True,
        number=spreadsheet.as_cell,
        lower=spreadsheet.in_spreadsheet_functions,
        variants=spreadsheet.with_decimal_steps,
    )


LANGUAGES = {
    "python": Language("Python", python),
    "c": Language("C", c99),
    "c-float": Language("C, single precision", partial(c99, single=True), number=np.float32),
    "excel": _spreadsheet("Excel", decimal_comma=False),
    "excel-semicolon": _spreadsheet("Excel, decimal comma", decimal_comma=True),
    "latex": Language("LaTeX", latex, runs=False, brief=True),
}


@dataclass(frozen=True)
class Code:
    text: str
    # The largest difference from the fit, at samples and between them, at the printed digits.
    deviation: float
    # That as a share of the fit's largest value.
    relative: float
    # A sentence on its largest error against the target.
    accuracy: str

    @property
    def verdict(self) -> str:
        return f"{self.accuracy} {_verdict(self.deviation)}"


def export_model(
    model: Model,
    dataset: Dataset,
    *,
    language: str,
    title: str,
    summary: str,
    remarks: Sequence[str],
    measure: Measure,
    root: float | None,
    digits: int | None = None,
    plain: bool = False,
) -> Code:
    """The model as code, under a header of the title, the summary and the remarks.

    Unless `digits` is given, code gets all that its language reads, and LaTeX all that it needs.
    """
    if language not in LANGUAGES:
        raise InputError(f"Cannot export to '{language}': choose from {', '.join(LANGUAGES)}.")
    if digits is not None and digits not in range(1, ALL_DIGITS + 1):
        raise InputError(f"The digits should be a whole number from 1 to {ALL_DIGITS}.")
    if plain and not model.is_polynomial:
        raise InputError("Only polynomials can be written as plain powers.")
    target = LANGUAGES[language]
    style = Style(
        plain=plain,
        nested=target.runs,
        brief=target.brief,
        root=root,
        with_features=language == "python",
    )
    exact = _form(model, style)

    digits_to_try = [ALL_DIGITS] if target.runs else _DIGITS_FOR_READING
    for count in [digits] if digits else digits_to_try:
        count = min(count, target.digits)
        form = rewritten(exact, at_digits(count)) if count < ALL_DIGITS else exact
        if not target.brief:
            form = without_whole_powers(rewritten(form, expanded))
        if target.runs:
            form = target.lower(runnable(form))
        deviation, size = _deviation(model, dataset.fitted, form, target)
        if deviation <= _FAITHFUL * size:
            break

    accuracy = error_sentence(form, target.number, dataset, measure)
    header = [
        title,
        f"{summary} {_verdict(deviation)}",
        *remarks,
        *_domain_lines(dataset),
        accuracy,
    ]
    text = target.write(form, [printable(line) for line in header])
    return Code(text=text, deviation=deviation, relative=deviation / (size or 1), accuracy=accuracy)


def operations_of(model: Model, root: float | None) -> Operations:
    """The work that the model's C or Python code does for one point."""
    form = _form(model, Style(root=root))
    return count_operations(without_whole_powers(rewritten(form, expanded)).value)


def spreadsheet_form(model: Model) -> ClosedForm:
    """The model in a spreadsheet's functions and digits."""
    form = rewritten(_form(model, Style(brief=True)), at_digits(excel.DIGITS))
    return spreadsheet.in_spreadsheet_functions(runnable(form))


def equation(model: Model, samples: Samples, tolerance: float) -> list[str]:
    """Lines such as "f = 2 + 3·t" and "t = x/5", with the digits that reproduce the model."""
    # Plain powers match the table of weights, so they are taken wherever they are accurate enough.
    for plain in [True, False] if model.is_polynomial else [False]:
        exact = _form(model, Style(plain=plain, nested=False, brief=True))
        for count in _DIGITS_FOR_READING[:-1] if plain else _DIGITS_FOR_READING:
            form = rewritten(exact, at_digits(count)) if count < ALL_DIGITS else exact
            deviation, size = _deviation(model, samples, form, LANGUAGES["latex"])
            if deviation <= max(_FAITHFUL * size, tolerance):
                return plain_lines(form)
    return plain_lines(form)


def _form(model: Model, style: Style) -> ClosedForm:
    inputs = [Name(name) for name in input_names(len(model.domain))]
    form = model.expression(inputs, style)
    return form if style.with_features else replace(form, features=[])


def runnable(form: ClosedForm) -> ClosedForm:
    """The form in only those operations that every language has."""
    return rewritten(rewritten(form, expanded), explicit_truth)


def _verdict(deviation: float) -> str:
    return f"Largest deviation of this formula from the fit: {deviation:.2g}."


def _deviation(
    model: Model, samples: Samples, form: ClosedForm, target: Language
) -> tuple[float, float]:
    """The largest gap between the form and the model, and the model's largest value."""
    random = np.random.default_rng(0)
    chosen = np.linspace(0, samples.count - 1, min(samples.count, _CHECKED_POINTS)).astype(np.intp)
    points: list[Array] = [
        np.concatenate([x, random.uniform(*span, _CHECKED_POINTS)])
        for x, span in zip(samples.rows(chosen).coordinates, model.domain, strict=True)
    ]
    inputs = dict(zip(form.inputs, points, strict=True))
    forms = target.variants(form)
    with np.errstate(all="ignore"):
        wanted = model.at(points)
        printed = np.array([evaluate(each.value, inputs, target.number) for each in forms])
        defined = np.isfinite(wanted)
        gaps = np.nan_to_num(np.abs(printed - wanted)[:, defined], nan=np.inf, posinf=np.inf)
    return float(gaps.max()), float(np.abs(wanted[defined]).max())


def _domain_lines(dataset: Dataset) -> list[str]:
    """What each input and the output stand for, and the range in which the fit holds."""
    lines = []
    for name, variable in zip(input_names(dataset.dimension), dataset.inputs, strict=True):
        low, high = variable.range
        line = f"{name} runs from {shortest(low)} to {shortest(high)}"
        if variable.is_date:
            line += f", in days since 1899-12-30 ({date_text(low)} to {date_text(high)})"
        if variable.name != name:
            line += f'; it is the column "{variable.name}"'
        lines.append(line + ".")
    observations = dataset.observations
    if observations.formula:
        lines.append(f"f approximates {observations.formula}.")
    if observations.output_name not in ("y", "z"):
        lines.append(f'f is the column "{observations.output_name}".')
    return lines

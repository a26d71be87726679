"""The export and report commands, which take one fit away."""

import sys
from argparse import Namespace
from pathlib import Path

from basisgui.cli import experiments
from basisgui.cli.fitting import evaluated
from basisgui.core.errors import InputError
from basisgui.core.files import write_atomically
from basisgui.core.search.tolerance import Tolerance, tolerance_of
from basisgui.core.selection.scored_fit import ScoredFit, best_of
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluation, Evaluator
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.summary import Summary
from basisgui.core.text import printable

_FORMAT_OF_SUFFIX = {".py": "python", ".c": "c", ".h": "c", ".tex": "latex", ".xlsx": "xlsx"}


def export(arguments: Namespace) -> str:
    """Return the code; or save it or a workbook, and return the sentence that says so."""
    path, language = arguments.destination, _format(arguments)
    summary = _summary(arguments)
    fit = summary.fit
    remarks = [*fit.dataset.observations.notes, *fit.notes]
    text = ""
    if language == "xlsx":
        from basisgui.core.study.workbook import save_workbook

        save_workbook(summary, path)
    else:
        code = fit.code(language, arguments.digits, arguments.plain)
        text = code.text
        if path is not None:
            write_atomically(path, [text.encode()])
        if language.startswith("excel"):
            # A spreadsheet formula has no comment to carry the deviation.
            remarks.append(code.verdict)
    sys.stderr.writelines(printable(remark) + "\n" for remark in remarks)
    return text.rstrip("\n") if path is None else f"Saved {path}."


def report(arguments: Namespace) -> str:
    """Save the report, and return the sentence that says so."""
    from basisgui.cli.drawing import headless_qt

    path = arguments.destination
    if path.suffix.lower() != ".pdf":
        raise InputError(f"A report's name should end in .pdf, unlike “{path.name}”.")
    summary = _summary(arguments)
    with headless_qt():
        from basisgui.gui.documents.report import PdfReport

        PdfReport.of(summary).drawn_for(path)()
    return f"Saved {path}."


def _format(arguments: Namespace) -> str:
    """Return a language or "xlsx": as it is given, or as the file's name implies."""
    path: Path | None = arguments.destination
    implied = _FORMAT_OF_SUFFIX.get(path.suffix.lower(), "") if path else ""
    if implied == "xlsx":
        if arguments.to not in (None, "xlsx", "excel", "excel-semicolon"):
            raise InputError(f"An xlsx file holds a workbook, not --to {arguments.to}.")
        if arguments.digits or arguments.plain:
            raise InputError("A workbook takes neither --digits nor --plain.")
        return "xlsx"
    if arguments.to == "xlsx":
        raise InputError("A workbook needs a file: add -o FILE.xlsx.")
    if not (arguments.to or implied):
        raise InputError("Choose a language with --to, or a file such as -o fit.py or -o fit.xlsx.")
    return arguments.to or implied


def _summary(arguments: Namespace) -> Summary:
    """Return the one fit that is named, or else the best."""
    if len(experiments.specs(arguments)) > 1:
        raise InputError(f"{arguments.command.capitalize()} takes one basis at a time.")
    for given in filter(None, [arguments.file, arguments.data]):
        if arguments.destination and arguments.destination.resolve() == given.resolve():
            raise InputError(f"That would overwrite “{given.name}”: choose another name for -o.")
    if tolerance := tolerance_of(arguments.max_error, arguments.relative):
        fitting, evaluation = _within(arguments, tolerance)
    else:
        fitting, evaluation = evaluated(arguments, searches=True)
    fitted = [result for result in evaluation.results if isinstance(result, ScoredFit)]
    scored = fitted[0] if len(fitted) == 1 else best_of(evaluation.results) or fitted[0]
    return Summary(fitting, scored)


def _within(arguments: Namespace, tolerance: Tolerance) -> tuple[Fitting, Evaluation]:
    """The model that meets the tolerance with the fewest terms."""
    if experiments.specs(arguments):
        raise InputError("--max-error chooses the model itself: give it or a basis, not both.")
    fitting, evaluator = experiments.fitting(arguments), Evaluator()
    star = evaluator.search(fitting, tolerance=tolerance).candidates[0]
    return fitting, evaluator.evaluate(fitting.but(cards=[FitCard(method=star.method)]))

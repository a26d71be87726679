"""Settings written as the command line's options."""

import re
import shlex

from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.study.fitting import Fitting
from basisgui.core.tables.description import DETECT, Answer
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table import ROW_NUMBER, Table, is_unnamed
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import shortest

MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "point": "."}
_AXES = {
    (False, False): "none",
    (True, False): "row",
    (False, True): "column",
    (True, True): "both",
}


def description_words(settings: Answer) -> list[str]:
    """Return the options, and their values, that give these fields of a table's description."""
    names_of_marks = {mark: name for name, mark in MARKS.items()}
    words = []
    for name, value in settings.items():
        if name == "lines":
            value = f"{value[0] or ''}:{value[1] or ''}"
        elif name == "inputs":
            value = ",".join(str(column or "row") for column in value)
        elif isinstance(value, tuple):
            value = ",".join(map(shortest, value)) or "none"
        words += [f"--{name}".replace("_", "-"), str(names_of_marks.get(value, value))]
    return words


def fit_command(fitting: Fitting, fit: Fit) -> str:
    """Return the command that makes this fit again from its formula or file; empty for neither."""
    source = fitting.source
    words = ["basisgui", "fit"]
    if isinstance(source, FormulaSource):
        words += _formula_words(source)
    elif isinstance(source, TableSource) and source.path is not None:
        words += _table_words(source)
        for name, low, high in fitting.limits:
            words += ["--within", f"{name}={shortest(low)}:{shortest(high)}"]
        if fitting.hold_last:
            words += ["--hold-last", str(fitting.hold_last)]
    else:
        return ""
    if fitting.every > 1:
        words += ["--every", str(fitting.every)]
    return _with_method(words, fitting, fit)


def samples_command(name: str, fitting: Fitting, fit: Fit) -> str:
    """Return the command for a file of only the fitted samples: inputs, output and any σ."""
    count = len(fit.domain)
    columns: Answer = {"inputs": range(1, count + 1), "output": count + 1}
    if fit.samples.sigma is not None:
        columns["sigma"] = count + 2
    return _with_method(["basisgui", "fit", name, *description_words(columns)], fitting, fit)


def _with_method(words: list[str], fitting: Fitting, fit: Fit) -> str:
    if fitting.solver != "stable":
        words = [*words, "--solver", fitting.solver]
    return " ".join(map(_quoted, [*words, "--basis", fit.spec]))


def _formula_words(source: FormulaSource) -> list[str]:
    words = ["--formula", source.formula]
    for name, span in zip(source.input_names, source.ranges, strict=False):
        words += ["--range", f"{name}={shortest(span.low)}:{shortest(span.high)}"]
    if source.dimension > 2 and source.samples is not None:
        words += ["--samples", str(source.samples)]
    else:
        words += ["--points", str(source.points)]
    words += ["--placement", source.placement]
    for name in ("noise", "seed"):
        if getattr(source, name):
            words += [f"--{name}", shortest(getattr(source, name))]
    return words


def _table_words(source: TableSource) -> list[str]:
    settings = {name: value for name, value in source.options if value != getattr(DETECT, name)}
    layout, table = source.layout, source.table
    choices = []
    if isinstance(layout, Columns):
        settings["inputs"] = [_column(table, index) for index in layout.inputs]
        settings["output"] = _column(table, layout.output)
        if layout.sigma is not None:
            settings["sigma"] = _column(table, layout.sigma)
        if layout.group:
            choices += ["--group", "=".join(layout.group)]
    else:
        settings["shape"] = layout.kind
        settings["axes"] = _AXES[layout.x_in_first_row, layout.y_in_first_column]
    if source.codes:
        # The exclusions say which of them are left out.
        settings.setdefault("missing", ())
    if source.excluded:
        choices += ["--exclude", ",".join(str(position + 1) for position in source.excluded)]
    return [source.name, *description_words(settings), *choices]


def _column(table: Table, index: int) -> str:
    """Return a column's name, or its number where the options could not go by the name."""
    if index == ROW_NUMBER:
        return "row"
    name = table.names[index]
    if is_unnamed(name):
        return name.split()[-1]
    if "," in name or name == "row" or table.names.count(name) > 1:
        return str(table.numbers[index])
    return name


def _quoted(word: str) -> str:
    """Double quotes serve in every shell, unless the word has a sign that is live inside them."""
    if shlex.quote(word) == word or re.search(r'["$`\\!]', word):
        return shlex.quote(word)
    return f'"{word}"'

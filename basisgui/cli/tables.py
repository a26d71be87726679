"""The options that describe a table's file, and the reading of it."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_args

from basisgui.cli.options import given
from basisgui.core.errors import InputError
from basisgui.core.study.command import MARKS, description_words
from basisgui.core.tables.description import Axes, DateOrder, Description, Question, Shape
from basisgui.core.tables.phrases import read_codes, read_line_range, read_lines
from basisgui.core.tables.table_source import TableSource

TABLE_OPTIONS = tuple(Description.model_fields)


def add_table_options(parser: ArgumentParser) -> None:
    data = parser.add_argument_group("for a table (columns go by name, or by number from 1)")
    add = data.add_argument
    add("--inputs", metavar="A[,B…]", help='The input columns; "row" is the row number.')
    add("--output", metavar="C", help="The column to fit.")
    add("--sigma", metavar="D", help="A column of standard deviations, to weight by.")
    add("--shape", choices=get_args(Shape), help="How the values are laid out.")
    add("--axes", choices=get_args(Axes), help="Where a matrix has its coordinates.")
    add("--lines", metavar="FIRST:LAST", help="The data's lines, from 1. Either may be left out.")
    add("--header", metavar="LINE[,…]", help='The lines that name the columns, or "none".')
    add("--skip", metavar="LINE[,…]", help='Lines among the data to leave out, or "none".')
    add(
        "--missing", metavar="CODE", action="append", help='A number that means a blank, or "none".'
    )
    add("--sheet", metavar="NAME", help="A workbook's sheet, or a variable of an npz or mat file.")
    add("--separator", metavar="NAME", help="One of comma, semicolon, tab, space and bar.")
    add("--decimal", metavar="NAME", help="The decimal mark: point or comma.")
    add("--encoding", metavar="NAME", help="The text's encoding, such as utf-8 or cp1252.")
    add("--date-order", choices=get_args(DateOrder), help="The order of day, month and year.")
    add("--clock", choices=["h:mm", "m:ss"], help="What a time such as 12:30 counts.")
    add("--units", choices=["convert", "ignore"], help="What to do if a column of units changes.")


def table_source(path: Path, arguments: Namespace) -> TableSource:
    """The file as the options describe it; a question becomes an error that names options."""
    from basisgui.core.tables.opening import open_table

    texts = given(arguments, *TABLE_OPTIONS)
    options = Description.checked(**{name: _value(name, text) for name, text in texts.items()})
    try:
        return open_table(path, options)
    except Question as question:
        raise _with_options(question) from None


def table_like(saved: TableSource, path: Path) -> TableSource:
    """Another file, read as the saved one was and with the same columns."""
    from basisgui.core.tables.opening import open_like

    try:
        return open_like(saved, path)
    except Question as question:
        raise _with_options(question) from None


def _with_options(question: Question) -> InputError:
    """The question, followed by the options that give each of its answers."""
    ways = []
    for title, answer in question.answers.items():
        # Numbers of columns do not speak for themselves.
        ways.append(
            " ".join(description_words(answer)) + (f" ({title})" if "output" in answer else "")
        )
    return InputError(f"{question} Add {' or '.join(ways)}.")


def _value(name: str, text: Any) -> object:
    readers: dict[str, Callable[[Any], object]] = {
        "inputs": lambda text: text.split(","),
        "lines": read_line_range,
        "header": read_lines,
        "skip": read_lines,
        "missing": lambda texts: read_codes(",".join(texts)),
        "separator": lambda text: MARKS.get(text, text),
        "decimal": lambda text: MARKS.get(text, text),
    }
    return readers.get(name, str)(text)

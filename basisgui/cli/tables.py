"""The options that say how a table is read, and the reading of it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from basisgui.cli.options import flag, given
from basisgui.core.errors import InputError
from basisgui.core.tables.table_source import TableSource

_FOR_READING = ("sheet", "separator", "decimal", "encoding", "date_order")
TABLE_OPTIONS = ("inputs", "output", "sigma", *_FOR_READING)
_MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "point": "."}


def add_table_options(parser: ArgumentParser) -> None:
    data = parser.add_argument_group("with --data; columns go by name, or by number from 1")
    data.add_argument("--inputs", metavar="A[,B…]")
    data.add_argument("--output", metavar="C")
    data.add_argument("--sigma", metavar="D", help="standard deviations, to weight by")
    data.add_argument("--sheet", metavar="NAME")
    data.add_argument("--separator", help="comma, semicolon, tab, space or bar")
    data.add_argument("--decimal", help="the decimal mark: point or comma")
    data.add_argument("--encoding", metavar="NAME")
    data.add_argument("--date-order", choices=["dmy", "mdy"])


def table_source(path: Path, arguments: Namespace) -> TableSource:
    from basisgui.core.tables.columns import UnclearColumns, choose_layout
    from basisgui.core.tables.reader import read_table
    from basisgui.core.tables.table import Ambiguous, ReadOptions

    options = given(arguments, *_FOR_READING)
    for name in options.keys() & {"separator", "decimal"}:
        options[name] = _MARKS.get(options[name], options[name])
    try:
        table = read_table(path, ReadOptions.checked(**options))
        inputs = arguments.inputs and (
            [arguments.inputs] if arguments.inputs in table.names else arguments.inputs.split(",")
        )
        layout = choose_layout(table, inputs, arguments.output, arguments.sigma)
    except Ambiguous as error:
        words = {mark: word for word, mark in _MARKS.items()}
        flags = [f"{flag(error.option)} {words.get(choice, choice)}" for choice in error.choices]
        raise InputError(f"{error} Add {' or '.join(flags)}.") from None
    except UnclearColumns as error:
        raise InputError(f"{error} Name them with --inputs and --output.") from None
    return TableSource.checked(name=path.name, table=table, layout=layout)

"""The options that several commands take."""

from argparse import ArgumentParser, _ActionsContainer
from pathlib import Path

from basisgui.cli.options import add_field
from basisgui.cli.tables import add_table_options
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.fitting.method import Method
from basisgui.core.study.fitting import Fitting

_SPEC = "One or more bases, each as NAME:ORDER[,option=value…], such as spline:5,degree=2."


def add_source(parser: ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", type=Path, metavar="FILE", help="A table or a saved study."
    )
    parser.add_argument("--formula", metavar="TEXT", help="A function of x, y, z or x1, x2, …")
    parser.add_argument(
        "--data",
        metavar="FILE",
        type=Path,
        help="A table. After a study, its cards are fitted to this.",
    )
    add_field(parser, Fitting, "every", "K")
    add_field(parser, Fitting, "solver")
    formula = parser.add_argument_group("for a formula")
    formula.add_argument("--x", metavar="LO:HI", help="The range of x. Default: 0:1.")
    formula.add_argument("--y", metavar="LO:HI", help="The range of y. Default: 0:1.")
    formula.add_argument(
        "--range", metavar="NAME=LO:HI", action="append", help="The range of any input."
    )
    add_field(formula, FormulaSource, "points", "N")
    add_field(formula, FormulaSource, "samples", "N")
    add_field(formula, FormulaSource, "placement")
    add_field(formula, FormulaSource, "noise", "σ")
    add_field(formula, FormulaSource, "seed", "K")
    add_table_options(parser)
    rows = parser.add_argument_group("which of a table's samples to fit")
    rows.add_argument("--group", metavar="[COLUMN=]TEXT", help="Fit only the rows with this text.")
    rows.add_argument(
        "--within",
        metavar="[INPUT=]LO:HI",
        action="append",
        help="Fit only this range of an input.",
    )
    rows.add_argument("--exclude", metavar="N[,…]", help="Samples to leave out, counted from 1.")
    add_field(rows, Fitting, "hold_last", "N")


def add_ridge(parser: ArgumentParser) -> None:
    add_field(parser, Method, "ridge", "A|auto")


def add_linear_bases(parser: ArgumentParser) -> None:
    parser.add_argument("--basis", metavar="SPEC", nargs="+", action="extend", help=_SPEC)
    parser.add_argument(
        "--terms", metavar="TEXT", action="append", help='Your own terms, such as "1; x; exp(-x)".'
    )


def add_bases(parser: ArgumentParser) -> None:
    add_linear_bases(parser)
    parser.add_argument(
        "--model",
        metavar="TEXT",
        action="append",
        help='A formula with parameters, such as "a*x/(b+x)".',
    )


def add_json(parser: _ActionsContainer) -> None:
    parser.add_argument("--json", action="store_true", help="Print JSON in place of a table.")


def add_readings(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--at",
        metavar="X[,Y]",
        nargs="+",
        action="extend",
        help="Read the fit at these points, or over a range such as 0:10:2.",
    )
    parser.add_argument(
        "--inverse",
        metavar="VALUE",
        nargs="+",
        action="extend",
        help="Find the inputs at which the fit has this value.",
    )


def add_tolerance(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--max-error",
        metavar="E",
        help="Find the model with the fewest terms that stays within this error.",
    )
    parser.add_argument(
        "--relative", action="store_true", help="Count that error as a share of each value."
    )

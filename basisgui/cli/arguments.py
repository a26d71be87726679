"""The command line's grammar."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn, get_args

from basisgui.cli.tables import add_table_options
from basisgui.core.data.formula_source import Placement
from basisgui.core.errors import InputError
from basisgui.core.fitting.solver import Solver
from basisgui.core.study.card import Rule

COMMANDS = {
    "fit": "fit one or more bases, and print their scores and weights",
    "sweep": "fit a range of orders, and choose one",
    "export": "print a fit as Python, C, an Excel formula or LaTeX",
    "figure": "draw a study's page to a PNG, SVG or PDF file; needs no display",
    "learn": "learn a value function with one or more bases",
}
_SPEC = "NAME:ORDER[,option=value…], such as poly:4 or spline:5,degree=2"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parse(words: Sequence[str]) -> argparse.Namespace:
    """`command` is None where the window is asked for."""
    if not words or words[0] not in COMMANDS:
        return _window().parse_args(words)
    name = words[0]
    parser = _Parser(prog=f"basisgui {name}", description=COMMANDS[name].capitalize() + ".")
    parser.set_defaults(command=name)
    {"fit": _fit, "sweep": _sweep, "export": _export, "figure": _figure, "learn": _learn}[name](
        parser
    )
    return parser.parse_args(_joined(words[1:]))


def _joined(words: Sequence[str]) -> list[str]:
    """--x -5:5 as --x=-5:5, since argparse would take the value for an option."""
    joined: list[str] = []
    for word in words:
        if joined and re.fullmatch(r"--\w+", joined[-1]) and re.match(r"-(?!-|[ho]$)", word):
            joined[-1] += f"={word}"
        else:
            joined.append(word)
    return joined


def _window() -> _Parser:
    commands = "\n".join(f"  {name:8}{text}" for name, text in COMMANDS.items())
    parser = _Parser(
        prog="basisgui",
        description="Compare least-squares fits in a window.",
        epilog=f"commands (basisgui COMMAND --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(command=None)
    start = parser.add_mutually_exclusive_group()
    start.add_argument("file", nargs="?", type=Path, help="a table, or a saved study")
    start.add_argument("--example", metavar="NAME", help="such as poly-vs-fourier or grid-world")
    parser.add_argument("--version", action="store_true", help="print the version")
    return parser


def _source(parser: _Parser) -> None:
    target = parser.add_mutually_exclusive_group(required=True)
    target.add_argument("--formula", metavar="TEXT", help="a function of x, or of x and y")
    target.add_argument("--data", metavar="FILE", type=Path, help="text, a workbook or .npy")
    parser.add_argument("--every", metavar="K", type=int, default=1, help="fit every K-th sample")
    formula = parser.add_argument_group("with --formula")
    formula.add_argument("--x", metavar="LO:HI", help="the range of x (0:1)")
    formula.add_argument("--y", metavar="LO:HI", help="the range of y (0:1)")
    formula.add_argument("--points", metavar="N", type=int, help="per axis (100)")
    formula.add_argument("--placement", choices=get_args(Placement))
    formula.add_argument("--noise", metavar="σ", type=float, help="its standard deviation (0)")
    formula.add_argument("--seed", metavar="K", type=int, help="of the noise (0)")
    add_table_options(parser)
    parser.add_argument("--ridge", metavar="A", default="0", help="a strength, or auto")
    parser.add_argument("--solver", choices=get_args(Solver), default="stable")


def _bases(parser: _Parser) -> None:
    parser.add_argument("--basis", metavar="SPEC", nargs="+", action="extend", help=_SPEC)
    parser.add_argument("--terms", metavar="TEXT", action="append", help='such as "1; x; exp(-x)"')


def _json(parser: _Parser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON in place of a table")


def _fit(parser: _Parser) -> None:
    _source(parser)
    _bases(parser)
    parser.add_argument("--at", metavar="X[,Y]", nargs="+", action="extend", help="read off there")
    _json(parser)


def _sweep(parser: _Parser) -> None:
    _source(parser)
    parser.add_argument(
        "--basis", metavar="NAME", required=True, action="append", help="such as spline,degree=2"
    )
    parser.add_argument("--orders", metavar="LO:HI", help="both included (all that are useful)")
    parser.add_argument("--select", choices=get_args(Rule))
    parser.add_argument("--penalty", metavar="λ", type=float, help="minimise MSE + λ·order")
    _json(parser)


def _export(parser: _Parser) -> None:
    from basisgui.core.export.code import ALL_DIGITS, LANGUAGES

    _source(parser)
    _bases(parser)
    parser.add_argument("--to", choices=LANGUAGES, required=True)
    parser.add_argument(
        "--digits", type=int, choices=range(1, ALL_DIGITS + 1), metavar="N", help="significant"
    )
    parser.add_argument("--plain", action="store_true", help="powers of the unscaled inputs")


def _figure(parser: _Parser) -> None:
    from basisgui.core.study.study import Page

    study = parser.add_mutually_exclusive_group(required=True)
    study.add_argument("study", nargs="?", type=Path, help="a saved study")
    study.add_argument("--example", metavar="NAME")
    parser.add_argument("-o", "--output", metavar="FILE", type=Path, required=True)
    parser.add_argument("--page", choices=get_args(Page))
    parser.add_argument("--size", metavar="WxH", help="of a PNG, in pixels")


def _learn(parser: _Parser) -> None:
    parser.add_argument("--world", choices=["grid", "walk"], required=True)
    _bases(parser)
    parser.add_argument("--episodes", metavar="N", type=int, help="500 (grid) or 5000 (walk)")
    parser.add_argument("--length", metavar="N", type=int, help="of a grid episode (500)")
    parser.add_argument("--method", choices=["td", "monte-carlo"], help="for the walk")
    parser.add_argument("--alpha", metavar="A", type=float, help="the step size (suits the basis)")
    parser.add_argument("--seed", metavar="K", type=int, default=0)
    parser.add_argument("--runs", metavar="N", type=int, default=1, help="to average over")
    _json(parser)

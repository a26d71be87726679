"""The command line's grammar."""

import argparse
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NoReturn, get_args

from basisgui.cli.options import add_field
from basisgui.cli.shared_options import (
    add_bases,
    add_json,
    add_linear_bases,
    add_readings,
    add_ridge,
    add_source,
    add_tolerance,
)
from basisgui.core.errors import InputError
from basisgui.core.export.code import ALL_DIGITS, LANGUAGES
from basisgui.core.limits import MAX_TERMS
from basisgui.core.selection.rules import Rule
from basisgui.core.study.card import FeatureCard, FitCard

COMMANDS = {
    "best": "search for the best model, and rank those that come near",
    "fit": "fit one or more bases, and print their scores and weights",
    "sweep": "fit a range of orders, and choose one",
    "export": "write a fit, by default the best, as Python, C, Excel, LaTeX or a workbook",
    "report": "write a PDF report of a fit, by default the best; needs no display",
    "figure": "draw a study's page to a PNG, SVG or PDF file; needs no display",
    "learn": "learn values, or to drive a car, with one or more bases",
}
_EXAMPLE = "An example, such as poly-vs-fourier or grid-world."


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parse(words: Sequence[str]) -> argparse.Namespace:
    """`command` is None where the window is asked for."""
    if not words or words[0] not in COMMANDS:
        return _window().parse_args(words)
    name = words[0]
    text = COMMANDS[name]
    parser = _Parser(prog=f"basisgui {name}", description=f"{text[0].upper()}{text[1:]}.")
    parser.set_defaults(command=name)
    _OPTIONS[name](parser)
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
        description="Find which basis, at which order, best represents a function or a table.\n"
        "Without a command, it opens the window.",
        epilog=f"commands (basisgui COMMAND --help):\n{commands}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.set_defaults(command=None)
    start = parser.add_mutually_exclusive_group()
    start.add_argument("file", nargs="?", type=Path, help="A table or a saved study to open.")
    start.add_argument("--example", metavar="NAME", help=_EXAMPLE)
    parser.add_argument("--version", action="store_true", help="Print the version.")
    return parser


def _best(parser: _Parser) -> None:
    add_source(parser)
    parser.add_argument(
        "--most-terms",
        metavar="N",
        type=_term_budget,
        help="Try no model with more terms than this.",
    )
    add_tolerance(parser)
    add_readings(parser)
    add_json(parser)


def _term_budget(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text[:9]) <= MAX_TERMS):
        raise argparse.ArgumentTypeError(f"should be a whole number from 1 to {MAX_TERMS:,}")
    return int(text)


def _fit(parser: _Parser) -> None:
    add_source(parser)
    add_ridge(parser)
    add_bases(parser)
    add_readings(parser)
    add_json(parser)


def _sweep(parser: _Parser) -> None:
    add_source(parser)
    add_ridge(parser)
    parser.add_argument(
        "--basis",
        metavar="NAME",
        required=True,
        action="append",
        help="A basis without its order, such as spline,degree=2.",
    )
    parser.add_argument(
        "--orders",
        metavar="LO:HI",
        help="The orders to fit, both ends included. Default: all that are useful.",
    )
    parser.add_argument(
        "--select",
        choices=get_args(Rule),
        help="The rule that chooses. Default: safe, which goes by the evidence.",
    )
    add_field(parser, FitCard, "penalty", "λ")
    add_json(parser)


def _one_fit(parser: _Parser) -> None:
    """Add the options that name a fit, or leave it to a search."""
    add_source(parser)
    add_ridge(parser)
    add_bases(parser)
    add_tolerance(parser)


def _export(parser: _Parser) -> None:
    _one_fit(parser)
    parser.add_argument(
        "--to",
        choices=[*LANGUAGES, "xlsx"],
        help="The language. Default: that of the file's suffix.",
    )
    parser.add_argument(
        "-o",
        dest="destination",
        metavar="FILE",
        type=Path,
        help="The file to write. Default: print the code.",
    )
    parser.add_argument(
        "--digits",
        type=int,
        choices=range(1, ALL_DIGITS + 1),
        metavar="N",
        help="The significant digits of each number.",
    )
    parser.add_argument(
        "--plain", action="store_true", help="Write a polynomial in powers of the unscaled inputs."
    )


def _report(parser: _Parser) -> None:
    _one_fit(parser)
    parser.add_argument(
        "-o",
        dest="destination",
        metavar="FILE.pdf",
        type=Path,
        required=True,
        help="The file to write.",
    )


def _figure(parser: _Parser) -> None:
    from basisgui.core.study.study import Page

    study = parser.add_mutually_exclusive_group(required=True)
    study.add_argument("study", nargs="?", type=Path, help="A saved study.")
    study.add_argument("--example", metavar="NAME", help=_EXAMPLE)
    parser.add_argument(
        "-o", "--output", metavar="FILE", type=Path, required=True, help="The file to write."
    )
    parser.add_argument("--page", choices=get_args(Page), help="Default: the page that was saved.")
    parser.add_argument("--size", metavar="WxH", help="The size of a PNG, in pixels.")


def _learn(parser: _Parser) -> None:
    from basisgui.core.learning.grid_world import GridWorld
    from basisgui.core.learning.random_walk import RandomWalk
    from basisgui.core.learning.sarsa import Sarsa
    from basisgui.core.learning.settings import Learning
    from basisgui.core.study.study import WORLDS

    parser.add_argument("--world", choices=list(WORLDS), default="grid", help="Default: grid.")
    add_linear_bases(parser)
    parser.set_defaults(model=None)
    parser.add_argument(
        "--episodes",
        metavar="N",
        help="Default: 500 for the grid, 5000 for the walk and 200 for the car.",
    )
    add_field(parser, GridWorld, "length", "N")
    add_field(parser, RandomWalk, "method")
    add_field(parser, FeatureCard, "step_size", "A", option="--alpha")
    add_field(parser, Learning, "seed", "K")
    parser.add_argument("--runs", metavar="N", help="Independent runs. Default: 1; 30 for the car.")
    parser.add_argument(
        "--lambda",
        dest="trace_decay",
        metavar="L",
        help="The decay of eligibility traces. Default: 0; 0.9 for the car.",
    )
    add_field(parser, Sarsa, "epsilon", "E")
    add_field(parser, Sarsa, "start", "X")
    parser.add_argument(
        "--step-sizes", action="store_true", help="Score the early episodes at many step sizes."
    )
    output = parser.add_mutually_exclusive_group()
    add_json(output)
    output.add_argument("--csv", action="store_true", help="Print the learning curves as CSV.")
    output.add_argument(
        "--python",
        action="store_true",
        help="Print the features and the learned weights as Python.",
    )


_OPTIONS = {
    "best": _best,
    "fit": _fit,
    "sweep": _sweep,
    "export": _export,
    "report": _report,
    "figure": _figure,
    "learn": _learn,
}

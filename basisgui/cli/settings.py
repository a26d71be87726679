"""Turns parsed arguments into the values that the core works with."""

from argparse import Namespace
from typing import Any

from basisgui.cli.options import flag, given
from basisgui.cli.tables import TABLE_OPTIONS, table_source
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.bases.typed import Typed
from basisgui.core.data.dataset import Dataset, split
from basisgui.core.data.formula_source import FormulaSource, Range
from basisgui.core.data.observations import Observations
from basisgui.core.errors import InputError
from basisgui.core.formula.reading import read_number
from basisgui.core.study.card import Card

_FOR_FORMULAS = ("x", "y", "points", "placement", "noise", "seed")


def dataset(arguments: Namespace) -> Dataset:
    if arguments.every < 1:
        raise InputError("--every should be 1 or more.")
    is_formula = arguments.formula is not None
    if strays := list(given(arguments, *(TABLE_OPTIONS if is_formula else _FOR_FORMULAS))):
        raise InputError(f"{flag(strays[0])} goes with {'--data' if is_formula else '--formula'}.")
    observations = (
        _sampled(arguments) if is_formula else table_source(arguments.data, arguments).observe()
    )
    return split(observations, arguments.every)


def cards(arguments: Namespace, **settings: Any) -> list[Card]:
    bases = [parse_basis(spec) for spec in arguments.basis or ()]
    bases += [Typed.checked(text=text) for text in arguments.terms or ()]
    if not bases:
        raise InputError('Name a basis, as in --basis poly:4, or give --terms "1; x".')
    return [Card.checked(basis=basis, **settings) for basis in bases]


def ridge(arguments: Namespace) -> float | str:
    return "auto" if arguments.ridge == "auto" else read_number(arguments.ridge)


def ends(text: str, flag: str) -> tuple[float, float]:
    if text.count(":") != 1:
        raise InputError(f"{flag} takes LO:HI, not '{text[:40]}'.")
    low, high = map(read_number, text.split(":"))
    return low, high


def _sampled(arguments: Namespace) -> Observations:
    settings = given(arguments, *_FOR_FORMULAS)
    for name in settings.keys() & {"x", "y"}:
        low, high = ends(settings[name], flag(name))
        settings[name] = Range.checked(low=low, high=high)
    source = FormulaSource.checked(formula=arguments.formula, surface="y" in settings, **settings)
    return source.observe()

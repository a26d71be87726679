"""Turns parsed arguments into the values that the core works with."""

from argparse import Namespace
from typing import Any

from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.bases.typed import Typed
from basisgui.core.card import Card
from basisgui.core.errors import InputError
from basisgui.core.formula.reading import read_number
from basisgui.core.sampling.dataset import Dataset, split
from basisgui.core.sampling.formula_source import FormulaSource, Range
from basisgui.core.sampling.observations import Observations

_FOR_FORMULAS = ("x", "y", "points", "placement", "noise", "seed")
_FOR_READING = ("sheet", "separator", "decimal", "encoding", "date_order")
_FOR_TABLES = ("inputs", "output", "sigma", *_FOR_READING)
_MARKS = {"comma": ",", "semicolon": ";", "tab": "\t", "space": " ", "bar": "|", "point": "."}


def dataset(arguments: Namespace) -> Dataset:
    if arguments.every < 1:
        raise InputError("--every should be 1 or more.")
    is_formula = arguments.formula is not None
    if strays := list(given(arguments, *(_FOR_TABLES if is_formula else _FOR_FORMULAS))):
        raise InputError(f"{_flag(strays[0])} goes with {'--data' if is_formula else '--formula'}.")
    observations = _sampled(arguments) if is_formula else _read(arguments)
    return split(observations, arguments.every)


def cards(arguments: Namespace, **settings: Any) -> list[Card]:
    bases = [parse_basis(spec) for spec in arguments.basis or ()]
    bases += [Typed.checked(text=text) for text in arguments.terms or ()]
    if not bases:
        raise InputError('Name a basis, as in --basis poly:4, or give --terms "1; x".')
    return [Card.checked(basis=basis, **settings) for basis in bases]


def ridge(arguments: Namespace) -> float | str:
    return "auto" if arguments.ridge == "auto" else read_number(arguments.ridge)


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(arguments, name)) is not None}


def ends(text: str, flag: str) -> tuple[float, float]:
    if text.count(":") != 1:
        raise InputError(f"{flag} takes LO:HI, not '{text[:40]}'.")
    low, high = map(read_number, text.split(":"))
    return low, high


def _sampled(arguments: Namespace) -> Observations:
    settings = given(arguments, *_FOR_FORMULAS)
    for name in settings.keys() & {"x", "y"}:
        low, high = ends(settings[name], _flag(name))
        settings[name] = Range.checked(low=low, high=high)
    source = FormulaSource.checked(formula=arguments.formula, surface="y" in settings, **settings)
    return source.observe()


def _read(arguments: Namespace) -> Observations:
    from basisgui.core.tables.columns import UnclearColumns, choose_layout
    from basisgui.core.tables.observe import observe
    from basisgui.core.tables.reader import read_table
    from basisgui.core.tables.table import Ambiguous, ReadOptions

    options = given(arguments, *_FOR_READING)
    for name in options.keys() & {"separator", "decimal"}:
        options[name] = _MARKS.get(options[name], options[name])
    try:
        table = read_table(arguments.data, ReadOptions.checked(**options))
        inputs = arguments.inputs and (
            [arguments.inputs] if arguments.inputs in table.names else arguments.inputs.split(",")
        )
        return observe(table, choose_layout(table, inputs, arguments.output, arguments.sigma))
    except Ambiguous as error:
        words = {mark: word for word, mark in _MARKS.items()}
        flags = [f"{_flag(error.option)} {words.get(choice, choice)}" for choice in error.choices]
        raise InputError(f"{error} Add {' or '.join(flags)}.") from None
    except UnclearColumns as error:
        raise InputError(f"{error} Name them with --inputs and --output.") from None


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")

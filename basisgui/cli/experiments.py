"""Turns parsed arguments into the experiment that they describe."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from basisgui.cli.options import ends, flag, given
from basisgui.cli.samples import with_chosen_samples
from basisgui.cli.tables import TABLE_OPTIONS, table_like, table_source
from basisgui.core.data.formula_source import FormulaSource, Range
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method, parse_method
from basisgui.core.formula.reading import LETTERS, NUMBERED
from basisgui.core.study.card import FitCard
from basisgui.core.study.fitting import Fitting, Source
from basisgui.core.tables.table_source import TableSource

FORMULA_FIELDS = ("points", "samples", "placement", "noise", "seed")
_FORMULA_OPTIONS = ("x", "y", "range", *FORMULA_FIELDS)


def fitting(arguments: Namespace) -> Fitting:
    """The target that the arguments name, with a saved study's cards or with none."""
    return with_chosen_samples(_target(arguments), arguments)


def _target(arguments: Namespace) -> Fitting:
    settings = given(arguments, "every", "solver")
    saved = _saved_fitting(arguments.file)
    if saved is None:
        return Fitting.checked(source=_source(arguments), **settings)
    if arguments.formula is not None:
        raise InputError("A study has its own target; --data applies its cards to another table.")
    if arguments.data is None:
        _refuse(arguments, (*_FORMULA_OPTIONS, *TABLE_OPTIONS), "is set by the study")
        return saved.but(**settings)
    _refuse(arguments, _FORMULA_OPTIONS, "goes with --formula")
    if isinstance(saved.source, TableSource) and not given(arguments, *TABLE_OPTIONS):
        return saved.but(source=table_like(saved.source, arguments.data), **settings)
    return saved.but(source=table_source(arguments.data, arguments), **settings)


def specs(arguments: Namespace) -> list[str]:
    """Those of --basis, and then those of the options that stand for a typed one."""
    terms = [f"terms:{text}" for text in arguments.terms or ()]
    models = [f"model:{text}" for text in arguments.model or ()]
    return [*(arguments.basis or ()), *terms, *models]


def with_cards(experiment: Fitting, arguments: Namespace) -> Fitting:
    """With a card for each spec that was given; otherwise with its own."""
    cards = [FitCard(method=parse_method(spec)) for spec in specs(arguments)] or experiment.cards
    cards = [card.but(method=with_ridge(card.method, arguments)) for card in cards]
    return experiment.but(cards=cards)


def with_ridge(method: Method, arguments: Namespace) -> Method:
    return method.but(**given(arguments, "ridge"))


def _saved_fitting(path: Path | None) -> Fitting | None:
    if path is None:
        return None
    from basisgui.core.study.file import is_study, load_study

    return load_study(path).fitting if is_study(path) else None


def _source(arguments: Namespace) -> Source:
    targets = given(arguments, "file", "data", "formula")
    if len(targets) != 1:
        raise InputError("Name one target: a study, --data FILE or --formula TEXT.")
    if "formula" not in targets:
        _refuse(arguments, _FORMULA_OPTIONS, "goes with --formula")
        return table_source(arguments.data or arguments.file, arguments)
    _refuse(arguments, TABLE_OPTIONS, "goes with --data")
    return _formula_source(arguments)


def _formula_source(arguments: Namespace) -> FormulaSource:
    settings: dict[str, Any] = given(arguments, *FORMULA_FIELDS)
    if "points" in settings:
        _refuse(arguments, ("samples",), "counts all the points, and --points those per axis")
        settings["samples"] = None
    ranges = _ranges(arguments)
    source = FormulaSource.checked(
        formula=arguments.formula,
        ranges=[ranges.get(axis, Range()) for axis in range(max([1, *ranges]) + 1)],
        least_inputs=max([0, *ranges]) + 1,
        **settings,
    )
    if source.dimension <= 2:
        _refuse(arguments, ("samples",), "goes with three or more inputs; give --points")
    return source


def _ranges(arguments: Namespace) -> dict[int, Range]:
    """Those that were given, by the position of their input."""
    named = [(flag(name), name, text) for name, text in given(arguments, "x", "y").items()]
    for pair in arguments.range or ():
        name, _, text = pair.partition("=")
        named.append((f"--range {name[:40]}", name.strip().lower(), text))

    ranges = {}
    for option, name, text in named:
        names = LETTERS if name in LETTERS else NUMBERED
        if name not in names:
            inputs = f"x, y, z or x1 to {NUMBERED[-1]}"
            raise InputError(f"--range takes NAME=LO:HI, where NAME is {inputs}.")
        if names.index(name) in ranges:
            raise InputError(f"The range of {name} is given twice.")
        low, high = ends(text, option)
        ranges[names.index(name)] = Range.checked(low=low, high=high)
    return ranges


def _refuse(arguments: Namespace, names: tuple[str, ...], reason: str) -> None:
    for name in given(arguments, *names):
        raise InputError(f"{flag(name)} {reason}.")

"""Turns the fields of settings into options, and options back into values."""

from argparse import ArgumentTypeError, Namespace, _ActionsContainer
from functools import partial
from typing import Any

from basisgui.core.errors import InputError
from basisgui.core.fields import Declaration, declaration
from basisgui.core.formula.reading import read_number
from basisgui.core.frozen import Frozen
from basisgui.core.text import shortest


def add_field(
    parser: _ActionsContainer, owner: type[Frozen], name: str, metavar: str = "", option: str = ""
) -> None:
    """An option for a field, with the choices and the help that the field declares.

    Its value is None unless it is given, and is checked when the settings are made from it.
    """
    field = declaration(owner, name)
    default = field.default if isinstance(field.default, str | None) else shortest(field.default)
    text = field.description + (f" Default: {default}." if default else "")
    parser.add_argument(
        option or flag(name),
        dest=name,
        metavar=metavar or None,
        type=partial(_whole_number, field) if field.kind is int else str,
        choices=list(field.choices) or None,
        help=text.replace("%", "%%"),
    )


def _whole_number(field: Declaration, text: str) -> int:
    least = int(field.least or 0)
    if not (text.strip().isdecimal() and len(text) < 20 and int(text) >= least):
        raise ArgumentTypeError(f"should be a whole number, {least} or more")
    return int(text)


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    """The values of those options that the user gave, by name."""
    values = {name: getattr(arguments, name) for name in names}
    return {name: value for name, value in values.items() if value is not None}


def ends(text: str, option: str) -> tuple[float, float]:
    """The two numbers of LO:HI."""
    if text.count(":") != 1:
        raise InputError(f"{option} takes LO:HI, not '{text[:40]}'.")
    low, high = map(read_number, text.split(":"))
    return low, high

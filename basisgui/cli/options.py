"""Turns the fields of settings into options, and options back into values."""

from argparse import Namespace
from typing import Any


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def given(arguments: Namespace, *names: str) -> dict[str, Any]:
    """The values of those options that the user gave, by name."""
    values = {name: getattr(arguments, name) for name in names}
    return {name: value for name, value in values.items() if value is not None}

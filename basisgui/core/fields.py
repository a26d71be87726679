"""Reads what a field declares, so that forms and the command line need not say it again."""

from dataclasses import dataclass
from types import NoneType
from typing import Any, get_args

from pydantic.fields import FieldInfo

from basisgui.core.frozen import Choices, Frozen, TextForm


@dataclass(frozen=True)
class Declaration:
    title: str
    description: str
    default: Any
    # bool, int, float or str.
    kind: type
    # Whether None stands for a value that suits the case.
    optional: bool
    # For a field that takes one of a few names: the title of each.
    choices: dict[str, str]
    text_form: TextForm | None
    # The least and the greatest value, where there are such.
    least: float | None
    most: float | None


def declaration(owner: type[Frozen], name: str) -> Declaration:
    """What the named field of a class of settings declares."""
    field = owner.model_fields[name]
    parts = _parts(field)
    choices = next((part.titles() for part in parts if isinstance(part, Choices)), {})
    return Declaration(
        title=field.title or name.replace("_", " "),
        description=field.description or "",
        default=field.default,
        kind=next((kind for kind in (bool, int, float) if kind in parts), str),
        optional=NoneType in parts,
        choices=dict(choices),
        text_form=next((part for part in parts if isinstance(part, TextForm)), None),
        least=next((part.ge for part in parts if hasattr(part, "ge")), None),
        most=next((part.le for part in parts if hasattr(part, "le")), None),
    )


def _parts(field: FieldInfo) -> list[Any]:
    """The field's constraints, and every type and annotation that its own type is made of."""
    parts = [*field.metadata, field.annotation]
    for part in parts:
        # The list grows as it is read, down to the innermost types.
        parts.extend(get_args(part))
    return parts

"""The base of every setting: an immutable value that is checked whenever it is made."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, GetCoreSchemaHandler, ValidationError
from pydantic_core import CoreSchema, core_schema

from basisgui.core.errors import InputError

Item = TypeVar("Item", int, tuple[int, int])
# Names of fields, and positions in tuples, that lead to a value.
Path = tuple[str | int, ...]


@dataclass(frozen=True)
class Choices:
    """Annotates a field that takes one of a few names; forms and the command line offer them."""

    # What one of them is called in a message.
    noun: str
    # Gives each name with its title. It is asked each time, so that a catalogue can grow.
    titles: Callable[[], Mapping[str, str]]

    def __get_pydantic_core_schema__(self, kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self._known, handler(kind))

    def _known(self, name: object) -> object:
        if not (isinstance(name, str) and name in self.titles()):
            known = ", ".join(self.titles())
            raise ValueError(f"There is no {self.noun} '{str(name)[:40]}': choose from {known}.")
        return name


@dataclass(frozen=True)
class TextForm:
    """Annotates a field that has its own way to be typed and shown."""

    read: Callable[[str], Any]
    write: Callable[[Any], str]
    # What an empty box shows.
    hint: str

    def __get_pydantic_core_schema__(self, kind: Any, handler: GetCoreSchemaHandler) -> CoreSchema:
        return core_schema.no_info_before_validator_function(self._read, handler(kind))

    def _read(self, value: object) -> object:
        return None if value is None else self.read(str(value))


class Frozen(BaseModel):
    """Settings that can be compared, hashed and saved. An edit makes a new copy."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, /, **fields: Any) -> Self:
        """Return new settings, or raise an InputError that names the bad field."""
        try:
            return cls(**fields)
        except ValidationError as error:
            raise InputError(explain(error)) from None

    @classmethod
    def option_names(cls) -> list[str]:
        """Return the fields that a user sets by name: those with a title."""
        return [name for name, field in cls.model_fields.items() if field.title]

    def but(self, **changes: Any) -> Self:
        """Return a copy with some fields changed. Unlike `model_copy`, it validates them."""
        return self.checked(**{**dict(self), **changes})

    def value_at(self, path: Path) -> Any:
        """Return the value that a path leads to."""
        value: Any = self
        for step in path:
            value = value[step] if isinstance(step, int) else getattr(value, step)
        return value

    def setting(self, path: Path, value: Any) -> Self:
        """Return a copy with one value replaced, however deep, and validated at every level."""
        return _replaced(self, path, value)


def _replaced(owner: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    step = path[0]
    rest = path[1:]
    if isinstance(step, int):
        return (*owner[:step], _replaced(owner[step], rest, value), *owner[step + 1 :])
    return owner.but(**{step: _replaced(getattr(owner, step), rest, value)})


def explain(error: ValidationError) -> str:
    """Return the first fault that pydantic found, as a sentence."""
    fault = error.errors()[0]
    if fault["type"] == "value_error":
        # One of our own validators wrote the sentence.
        return str(fault["ctx"]["error"])

    # The location also holds positions and the names of types; the field is the innermost name.
    names = ["value", *(str(part) for part in fault["loc"] if str(part).isidentifier())]
    field = names[-1].replace("_", " ")

    # Drop pydantic's account of its parsing, and shorten a limit that ends the message.
    message, _, _ = fault["msg"].partition(", unable")
    for limit in fault.get("ctx", {}).values():
        if isinstance(limit, float):
            start, _, _ = message.rpartition(" ")
            message = f"{start} {limit:g}"
    if message.startswith("Input "):
        return f"The {field} {message.removeprefix('Input ')}."
    return f"{field}: {message[0].lower()}{message[1:]}."


def toggled(members: Iterable[Item], chosen: Iterable[Item]) -> list[Item]:
    """Return the members with the chosen added; or without them, if all of them were members."""
    members = set(members)
    chosen = set(chosen)
    if chosen <= members:
        return sorted(members - chosen)
    return sorted(members | chosen)

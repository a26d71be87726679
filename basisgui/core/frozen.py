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
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, /, **fields: Any) -> Self:
        """Construct, reporting a bad field as an InputError."""
        try:
            return cls(**fields)
        except ValidationError as error:
            raise InputError(explain(error)) from None

    @classmethod
    def option_names(cls) -> list[str]:
        """The fields that a user sets by name: those with a title."""
        return [name for name, field in cls.model_fields.items() if field.title]

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed; unlike model_copy, it validates them."""
        return self.checked(**{**dict(self), **changes})

    def value_at(self, path: Path) -> Any:
        """The value that a path leads to."""
        value: Any = self
        for step in path:
            value = value[step] if isinstance(step, int) else getattr(value, step)
        return value

    def setting(self, path: Path, value: Any) -> Self:
        """A copy with one value replaced, however deep, and validated at every level."""
        return _replaced(self, path, value)


def _replaced(owner: Any, path: Path, value: Any) -> Any:
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(step, int):
        return (*owner[:step], _replaced(owner[step], rest, value), *owner[step + 1 :])
    return owner.but(**{step: _replaced(getattr(owner, step), rest, value)})


def explain(error: ValidationError) -> str:
    """The first fault that pydantic found, as a sentence."""
    fault = error.errors()[0]
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    field = next(
        (str(part) for part in reversed(fault["loc"]) if str(part).isidentifier()), "value"
    )
    field, message = field.replace("_", " "), fault["msg"].partition(", unable")[0]
    for bound in fault.get("ctx", {}).values():
        if isinstance(bound, float):
            message = f"{message.rpartition(' ')[0]} {bound:g}"
    if message.startswith("Input "):
        return f"The {field} {message.removeprefix('Input ')}."
    return f"{field}: {message[0].lower()}{message[1:]}."


def toggled(members: Iterable[Item], chosen: Iterable[Item]) -> list[Item]:
    """With the chosen added; or, if all of them are members, without them."""
    present, picked = set(members), set(chosen)
    return sorted(present - picked if picked <= present else present | picked)

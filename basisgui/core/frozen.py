"""The base of every setting: an immutable value that is checked whenever it is made."""

from collections.abc import Iterable
from typing import Any, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from basisgui.core.errors import InputError

Item = TypeVar("Item", int, tuple[int, int])
# Names of fields, and positions in tuples, that lead to a value.
Path = tuple[str | int, ...]


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    @classmethod
    def checked(cls, /, **fields: Any) -> Self:
        """Construct, reporting a bad field as an InputError."""
        try:
            return cls(**fields)
        except ValidationError as error:
            raise InputError(explain(error)) from None

    def but(self, **changes: Any) -> Self:
        """A copy with some fields changed; unlike model_copy, it validates them."""
        return self.checked(**{**dict(self), **changes})

    def value_at(self, path: Path) -> Any:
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

"""The base of every setting: an immutable value that is checked whenever it is made."""

from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from basisgui.core.errors import InputError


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


def explain(error: ValidationError) -> str:
    """The first fault that pydantic found, as a sentence."""
    fault = error.errors()[0]
    if fault["type"] == "value_error":
        return str(fault["ctx"]["error"])
    field = next((part for part in reversed(fault["loc"]) if isinstance(part, str)), "value")
    field, message = field.replace("_", " "), fault["msg"]
    if message.startswith("Input "):
        return f"The {field} {message.removeprefix('Input ')}."
    return f"{field}: {message[0].lower()}{message[1:]}."

"""Says which of a typed model's parameters the samples determine, and which they do not."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.samples import Samples
from basisgui.core.fitting.solving.nonlinear import TangentInference, tangent_inference
from basisgui.core.formula.derivatives import derivative, is_zero
from basisgui.core.formula.functions import in_primitives
from basisgui.core.models.typed import TypedModel
from basisgui.core.text import shortest

# Two parameters are hard to tell apart if their estimates are correlated as closely as this,
_CLOSE_CORRELATION = 0.999
# and each has a standard error of this share of its value, so that its interval reaches 0.
_LARGE_ERROR = 0.5


@dataclass(frozen=True, eq=False)
class TypedInference(TangentInference):
    """A parameter that is not determined has an infinite standard error, and a fixed one 0."""

    # Parameters that only place a jump. The samples determine them, but no tangent shows how well.
    places_jump: Mask

    @property
    def standard_errors(self) -> Array | None:
        errors = super().standard_errors
        if errors is None:
            return None
        errors[self.undetermined] = np.inf
        errors[self.places_jump] = np.nan
        return errors


def diagnose(model: TypedModel, samples: Samples) -> tuple[TypedInference, list[str]]:
    """Return the inference for a fitted model, and what a user should know of its parameters."""
    parameters = model.formula.parameters
    tree = in_primitives(model.formula.tree)
    is_free = np.array([not parameter.is_fixed for parameter in parameters])
    places_jump = is_free & [is_zero(derivative(tree, p.symbol)) for p in parameters]
    tangent = tangent_inference(model, samples, free=is_free & ~places_jump)
    settings = {field.name: getattr(tangent, field.name) for field in fields(tangent)}
    settings["rank"] = settings["effective_dof"] = tangent.rank + int(places_jump.sum())
    inference = TypedInference(**settings, places_jump=places_jump)

    notes = [*_undetermined(inference), *_barely_determined(inference)]
    for parameter, value, is_jump in zip(parameters, model.weights, places_jump, strict=True):
        if is_jump:
            notes.append(
                f"{parameter.name} sets where the model jumps, and so has no standard error."
            )
        if not parameter.is_fixed and value in (parameter.low, parameter.high):
            notes.append(f"{parameter.name} is at its bound of {shortest(value)}.")
    return inference, notes


def _undetermined(inference: TypedInference) -> Iterator[str]:
    for names in _groups(inference.confounded, inference.undetermined, inference.model.labels):
        if len(names) == 1:
            yield f"The data cannot determine {names[0]}: it has no effect on the fit."
        else:
            yield f"The data cannot tell {_joined(names)} apart: other values fit just as well."


def _barely_determined(inference: TypedInference) -> Iterator[str]:
    errors = inference.standard_errors
    if errors is None:
        return
    with np.errstate(all="ignore"):
        is_vague = np.isfinite(errors) & (errors > _LARGE_ERROR * np.abs(inference.model.weights))
        directions = inference.noise * inference.root / errors[:, None]
        is_close = np.abs(directions @ directions.T) > _CLOSE_CORRELATION
    for names in _groups(is_close, is_vague, inference.model.labels):
        if len(names) > 1:
            yield f"The data can hardly tell {_joined(names)} apart: their errors are large."


def _groups(linked: Mask, chosen: Mask, names: Sequence[str]) -> Iterator[list[str]]:
    """The names of the chosen, in groups that are linked directly or through one another."""
    waiting = chosen.copy()
    while waiting.any():
        group = np.arange(len(names)) == waiting.argmax()
        for _ in names:
            group |= linked[group].any(axis=0) & waiting
        waiting &= ~group
        yield [names[index] for index in np.flatnonzero(group).tolist()]


def _joined(names: Sequence[str]) -> str:
    return f"{', '.join(names[:-1])} and {names[-1]}"

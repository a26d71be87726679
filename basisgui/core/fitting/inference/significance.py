"""The tests and intervals of single weights, and their labels in the names of the inputs."""

import re
from collections.abc import Sequence

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.domain import input_names
from basisgui.core.fitting.inference import student
from basisgui.core.fitting.inference.inference import Inference
from basisgui.core.formula.typed import Inputs
from basisgui.core.models.transformed import INPUT_IN_LABEL

# A fit whose effective parameters fall short of its rank by more than this has a penalty.
_UNPENALISED = 1e-6


def p_values(weights: Array, errors: Array, inference: Inference) -> Array | None:
    """Return the chance of a weight so far from 0 if it were 0; NaN if it is fixed or unknown.

    None under a penalty, which biases the weights.
    """
    if inference.effective_dof < inference.rank - _UNPENALISED:
        return None
    with np.errstate(all="ignore"):
        t = np.where((errors > 0) & np.isfinite(errors), np.abs(weights) / errors, np.nan)
    return student.tail(t, inference.noise_dof(inference.residual_dof))


def in_names(texts: Sequence[str], names: Sequence[str]) -> list[str]:
    """Return labels with x and y, or x1, x2, …, written as the inputs' own names."""
    symbols = input_names(len(names))
    if tuple(names) == symbols:
        return list(texts)
    written = Inputs(symbols=symbols, columns=tuple(names)).printed

    def named(match: re.Match[str]) -> str:
        # Whole words need a sign between them, where x²y and 2πx did not.
        before = match.string[: match.start()]
        is_joined = before[-1:].isalnum() or before.endswith(")")
        return "·" * is_joined + written.get(match[0], match[0])

    return [INPUT_IN_LABEL.sub(named, text) for text in texts]

"""The square root, for counts and for growth that starts steeply from 0."""

import numpy as np

from basisgui.core.formula.expression import apply
from basisgui.core.models.transforms.transform import Transform

SQRT = Transform(
    name="sqrt",
    title="√{}",
    label="(√{})",
    forward=np.sqrt,
    # No value has a negative root, and the nearest one is 0.
    inverse=lambda t: np.maximum(t, 0) ** 2,
    slope=lambda x: 0.5 / np.sqrt(x),
    forward_expression=lambda x: apply("sqrt", x),
    inverse_expression=lambda t: apply("max", t, 0) ** 2,
    admits=lambda low, high: low >= 0,
    needs="values of 0 or more",
)

"""One over the value, for rates, saturation and absolute temperatures."""

import numpy as np

from basisgui.core.formula.expression import apply
from basisgui.core.models.transforms.transform import Transform

RECIPROCAL = Transform(
    name="reciprocal",
    title="1/{}",
    label="(1/{})",
    forward=np.reciprocal,
    inverse=np.reciprocal,
    slope=lambda x: -(x**-2.0),
    forward_expression=lambda x: apply("/", 1, x),
    inverse_expression=lambda t: apply("/", 1, t),
    admits=lambda low, high: low > 0 or high < 0,
    needs="values on one side of 0",
)

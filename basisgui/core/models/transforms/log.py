"""The natural logarithm, for values that span decades."""

import numpy as np

from basisgui.core.formula.expression import apply
from basisgui.core.models.transforms.transform import Transform

LOG = Transform(
    name="log",
    title="log {}",
    label="ln({})",
    forward=np.log,
    inverse=np.exp,
    slope=np.reciprocal,
    forward_expression=lambda x: apply("log", x),
    inverse_expression=lambda t: apply("exp", t),
    admits=lambda low, high: low > 0,
    needs="values above 0",
)

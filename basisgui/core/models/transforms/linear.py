"""The scale as it is given."""

import numpy as np

from basisgui.core.models.transforms.transform import Transform

LINEAR = Transform(
    name="linear",
    title="{}",
    label="{}",
    forward=lambda x: x,
    inverse=lambda t: t,
    slope=np.ones_like,
    forward_expression=lambda x: x,
    inverse_expression=lambda t: t,
    admits=lambda low, high: True,
    needs="any values",
)

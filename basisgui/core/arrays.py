"""Names for the array types that the core passes around."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]
# One array per input: either a value per point, or the axes of a grid.
Coordinates = Sequence[Array]

# The spacing of float64 at 1.
EPSILON = float(np.finfo(float).eps)

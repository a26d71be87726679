"""What every change of scale provides."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.domain import Interval
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression


@dataclass(frozen=True, eq=False)
class Transform:
    """A smooth function t = g(x) that only rises, or only falls, wherever it may be used."""

    # What a spec calls it, and a few words for it in which {} stands for a variable.
    name: str
    title: str
    # g of a variable as it is written in a term's label, ready to be raised to a power.
    label: str
    forward: Callable[[Array], Array]
    inverse: Callable[[Array], Array]
    # dt/dx, as a function of x.
    slope: Callable[[Array], Array]
    forward_expression: Callable[[Expression], Expression]
    inverse_expression: Callable[[Expression], Expression]
    # Whether it may be used from one value to another, and the values that it needs, in words.
    admits: Callable[[float, float], bool]
    needs: str

    def check(self, variable: str, low: float, high: float) -> None:
        """Refuse a variable whose values this transform cannot take."""
        if not self.admits(low, high):
            raise InputError(
                f"A {self.name} scale needs {self.needs}, but {variable[:40]} runs from "
                f"{low:.6g} to {high:.6g}."
            )

    def image(self, interval: Interval) -> Interval:
        """The interval on the new scale."""
        ends = self.forward(np.array(interval))
        return Interval(float(ends.min()), float(ends.max()))

    def inverse_band(self, centre: Array, half_width: Array) -> tuple[Array, Array]:
        """The lower and upper ends of centre ± half_width, back on the original scale."""
        middle = self.inverse(centre)
        direction = np.sign(self.slope(middle))
        low = self.inverse(centre - direction * half_width)
        high = self.inverse(centre + direction * half_width)
        # An end that has passed through a pole comes back on the wrong side.
        return np.where(low > middle, -np.inf, low), np.where(high < middle, np.inf, high)

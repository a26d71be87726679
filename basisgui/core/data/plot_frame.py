"""The axes that stay fixed while samples are placed by hand."""

from typing import Self

from pydantic import model_validator

from basisgui.core.frozen import Frozen

# Beyond these, the ends of a logarithmic axis would overflow.
_MAX_EXPONENT = 300


class Axis(Frozen):
    """The ends of a logarithmic axis are exponents."""

    low: float
    high: float
    is_log: bool = False

    @model_validator(mode="after")
    def _rises(self) -> Self:
        overflows = self.is_log and max(-self.low, self.high) > _MAX_EXPONENT
        if overflows or not self.low < self.high:
            raise ValueError(f"An axis cannot run from {self.low:g} to {self.high:g}.")
        return self


class PlotFrame(Frozen):
    x: Axis
    y: Axis
    # Whether the plot began empty, so that a plain click adds a sample.
    is_sketch: bool = False

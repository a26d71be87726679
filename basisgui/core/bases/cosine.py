"""Products of half-period cosines, the basis of the discrete cosine transform."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import GradedBasis
from basisgui.core.bases.factors import Factors, harmonics, multiple
from basisgui.core.data.domain import Interval
from basisgui.core.formula.expression import PI, Expression, apply, lift


@dataclass
class HalfWaves(Factors):
    """cos(kπu) for k = 0…order, followed if `sines` by sin(kπu) for k = 1…order."""

    order: int
    sines: bool = False

    def __post_init__(self) -> None:
        self.count = self.order + 1
        if self.sines:
            self.count += self.order

    def values(self, u: Array) -> Array:
        waves = harmonics(np.pi * u, self.order)
        if self.sines:
            return np.concatenate([waves.real, waves[1:].imag])
        return waves.real.copy()

    def _wave(self, index: int) -> tuple[str, int]:
        """Return the name of a factor's function, and its k."""
        if index <= self.order:
            return "cos", index
        return "sin", index - self.order

    def label(self, index: int, name: str) -> str:
        if index == 0:
            return ""
        function, k = self._wave(index)
        return f"{function}({multiple(k, 'π')}{name})"

    def expressions(self, u: Expression) -> list[Expression]:
        waves = map(self._wave, range(1, self.count))
        return [lift(1), *(apply(function, k * PI * u) for function, k in waves)]


class Cosine(GradedBasis):
    family = "cosine"
    family_title = "Cosine"
    description = "Products of cosines, one per input: orthogonal, and flat at the edges"

    def factors(self, interval: Interval, dimension: int) -> HalfWaves:
        return HalfWaves(self.order)

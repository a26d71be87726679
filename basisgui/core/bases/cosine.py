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
        self.count = self.order * (1 + self.sines) + 1

    def values(self, u: Array) -> Array:
        waves = harmonics(np.pi * u, self.order)
        return np.concatenate([waves.real, waves[1:].imag]) if self.sines else waves.real.copy()

    def _wave(self, index: int) -> tuple[str, int]:
        return ("cos", index) if index <= self.order else ("sin", index - self.order)

    def label(self, index: int, name: str) -> str:
        wave, k = self._wave(index)
        return f"{wave}({multiple(k, 'π')}{name})" if k else ""

    def expressions(self, u: Expression) -> list[Expression]:
        waves = map(self._wave, range(1, self.count))
        return [lift(1), *(apply(wave, k * PI * u) for wave, k in waves)]


class Cosine(GradedBasis):
    family = "cosine"
    family_title = "Cosine"
    description = "Products of cosines, one per input: orthogonal, and flat at the edges"

    def factors(self, interval: Interval, dimension: int) -> HalfWaves:
        return HalfWaves(self.order)

"""The Fourier basis of reinforcement learning: plane waves cos(π c·u)."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from basisgui.core.bases.basis import GradedBasis, unit_names
from basisgui.core.bases.cosine import HalfWaves
from basisgui.core.bases.factors import multiple
from basisgui.core.bases.terms import Summands, Terms, degree_terms
from basisgui.core.data.domain import Domain, Interval
from basisgui.core.formula.expression import PI, Expression, apply, lift, total


class Fourier(GradedBasis):
    family = "fourier"
    family_title = "Fourier"
    description = "Plane waves cos(π c·u), as used in reinforcement learning"

    def factors(self, interval: Interval, dimension: int) -> HalfWaves:
        return HalfWaves(self.order, sines=dimension > 1)

    def terms(self, dimension: int) -> Terms:
        return _plane_waves(self.order, dimension, self.tensor)

    def labels(self, domain: Domain) -> list[str]:
        names = unit_names(domain)
        return [_label(row, names) for row in self.terms(len(domain)).index.tolist()]

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        phases = [
            total(c * u for c, u in zip(row, variables, strict=True))
            for row in self.terms(len(domain)).index[1:].tolist()
        ]
        return [lift(1), *(apply("cos", PI * phase) for phase in phases)]


@lru_cache(maxsize=256)
def _plane_waves(order: int, dimension: int, tensor: bool) -> Terms:
    """The cosine of a sum is every product with an even number of sines, signed by their pairs."""
    cosines = degree_terms(order, dimension, tensor)
    layers = defaultdict(list)
    for owner, row in enumerate(cosines.index.tolist()):
        varying = [axis for axis, c in enumerate(row) if c]
        sizes = range(2, len(varying) + 1, 2)
        choices = (axes for size in sizes for axes in itertools.combinations(varying, size))
        for layer, sines in enumerate(choices):
            index = [c + order * (axis in sines) for axis, c in enumerate(row)]
            layers[layer].append((owner, index, (-1.0) ** (len(sines) // 2)))
    further = (Summands(*map(np.array, zip(*layer, strict=True))) for layer in layers.values())
    return Terms(cosines.index, cosines.levels, tuple(further))


def _label(frequencies: list[int], names: list[str]) -> str:
    parts = [(c, name) for c, name in zip(frequencies, names, strict=True) if c]
    if len(parts) == 1:
        return f"cos({multiple(parts[0][0], 'π')}{parts[0][1]})"
    return f"cos(π({'+'.join(itertools.starmap(multiple, parts))}))" if parts else "1"

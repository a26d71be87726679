"""The Fourier basis of reinforcement learning: plane waves cos(π c·u)."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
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
        waves = [lift(1)]
        for frequencies in self.terms(len(domain)).index[1:].tolist():
            phase = total(c * u for c, u in zip(frequencies, variables, strict=True))
            waves.append(apply("cos", PI * phase))
        return waves


@lru_cache(maxsize=256)
def _plane_waves(order: int, dimension: int, tensor: bool) -> Terms:
    """Return each wave as a sum of products, as in cos(a + b) = cos a·cos b − sin a·sin b.

    The cosine of a sum holds every product with an even number of sines. Each pair of sines
    changes the sign.
    """
    cosines = degree_terms(order, dimension, tensor)
    # Layer i holds the i-th product with sines of each term that has so many.
    layers = defaultdict(list)
    for term, frequencies in enumerate(cosines.index.tolist()):
        varying = [axis for axis, c in enumerate(frequencies) if c]
        for layer, sine_axes in enumerate(_even_subsets(varying)):
            # Among the factors, each sine comes `order` places after its cosine.
            factors = list(frequencies)
            for axis in sine_axes:
                factors[axis] += order
            sign = (-1.0) ** (len(sine_axes) // 2)
            layers[layer].append((term, factors, sign))

    further = []
    for products in layers.values():
        owners, index, signs = map(np.array, zip(*products, strict=True))
        further.append(Summands(owners=owners, factors=index, signs=signs))
    return Terms(index=cosines.index, levels=cosines.levels, further=tuple(further))


def _even_subsets(axes: list[int]) -> Iterator[tuple[int, ...]]:
    for size in range(2, len(axes) + 1, 2):
        yield from itertools.combinations(axes, size)


def _label(frequencies: list[int], names: list[str]) -> str:
    varying = [(c, name) for c, name in zip(frequencies, names, strict=True) if c]
    if not varying:
        return "1"
    if len(varying) == 1:
        c, name = varying[0]
        return f"cos({multiple(c, 'π')}{name})"
    phase = "+".join(multiple(c, name) for c, name in varying)
    return f"cos(π({phase}))"

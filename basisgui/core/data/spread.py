"""Points that fill the unit box evenly in any number of inputs, without a grid."""

import math
from itertools import count, islice

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.domain import Domain


def spread_points(number: int, dimension: int, seed: int) -> Array:
    """Return a scrambled Halton sequence of shape (inputs, number), in random order.

    Each input counts through the points in its own prime base, with the digits reversed.
    """
    # numpy keeps this older generator's stream fixed, so a seed means the same in any version.
    random = np.random.RandomState([seed, 3])
    # In their own order, every second point would lie in one half of the first input.
    order = random.permutation(number)
    primes = (n for n in count(2) if all(n % k for k in range(2, math.isqrt(n) + 1)))

    points = np.zeros((dimension, number))
    for u, base in zip(points, islice(primes, dimension), strict=True):
        rest = order
        cells = 1
        while cells < number:
            # Shuffled digits keep inputs with large bases from rising together.
            rest, digit = np.divmod(rest, base)
            cells *= base
            u += random.permutation(base)[digit] / cells
        u += random.uniform(size=number) / cells
    return points


def in_domain(domain: Domain, units: Array) -> tuple[Array, ...]:
    """Return points of the unit box, stretched to fill the domain."""
    return tuple(span.low + span.width * u for span, u in zip(domain, units, strict=True))

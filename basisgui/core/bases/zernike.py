"""Zernike polynomials on the disc inscribed in the domain, in the order and norm of ANSI Z80.28."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.bases.basis import Basis, shifted
from basisgui.core.bases.design import Design
from basisgui.core.bases.piecewise import horner
from basisgui.core.bases.terms import count_degrees
from basisgui.core.data.domain import Domain
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression, lift, total

# By radial degree n and azimuthal frequency m, which is negative for a sine.
_NAMES = {
    (0, 0): "piston",
    (1, -1): "vertical tilt",
    (1, 1): "horizontal tilt",
    (2, -2): "oblique astigmatism",
    (2, 0): "defocus",
    (2, 2): "vertical astigmatism",
    (3, -3): "vertical trefoil",
    (3, -1): "vertical coma",
    (3, 1): "horizontal coma",
    (3, 3): "oblique trefoil",
    (4, -4): "oblique quadrafoil",
    (4, -2): "oblique secondary astigmatism",
    (4, 0): "primary spherical",
    (4, 2): "vertical secondary astigmatism",
    (4, 4): "vertical quadrafoil",
    (5, -1): "vertical secondary coma",
    (5, 1): "horizontal secondary coma",
    (6, 0): "secondary spherical",
}
# A longer domain than this is mostly far outside its disc: its inputs have unlike units.
_MAX_ASPECT = 10


@dataclass(eq=False)
class ZernikeDesign(Design):
    order: int
    centre: tuple[float, float]
    radius: float

    @property
    def count(self) -> int:
        return count_degrees(self.order, dimension=2, tensor=False)

    @property
    def constant(self) -> Array:
        return np.eye(1, self.count)[0]

    def columns(self, points: Coordinates) -> Array:
        u = (points[0] - self.centre[0]) / self.radius
        v = (points[1] - self.centre[1]) / self.radius
        t = 2 * (u**2 + v**2) - 1
        columns = np.empty((self.count, len(u)))

        # (u + iv)ᵐ is ρᵐ·cos mθ + i·ρᵐ·sin mθ.
        wave = np.ones(len(u), dtype=complex)
        for m in range(self.order + 1):
            for n, radial in _radial_factors(m, self.order, t):
                columns[_position(n, -m)] = radial * wave.imag
                columns[_position(n, m)] = radial * wave.real
            wave *= u + 1j * v
        return columns


class Zernike(Basis):
    family = "zernike"
    family_title = "Zernike"
    description = "Polynomials that are orthogonal on a disc: tilt, defocus, coma and the like"
    order_meaning = "The highest radial degree."
    highest_useful_order = 20
    dimensions = (2,)

    def term_count(self, dimension: int) -> int:
        return count_degrees(self.order, dimension=2, tensor=False)

    def design(self, domain: Domain) -> ZernikeDesign:
        self.check_size(len(domain))
        x, y = domain
        shorter, longer = sorted([x.width, y.width])
        if longer > _MAX_ASPECT * shorter:
            raise InputError(
                "Zernike terms lie on a disc, so both inputs need the same units, but one spans "
                f"{shorter:.3g} and the other {longer:.3g}."
            )
        centre = ((x.low + x.high) / 2, (y.low + y.high) / 2)
        return ZernikeDesign(order=self.order, centre=centre, radius=shorter / 2)

    def labels(self, domain: Domain) -> list[str]:
        labels = []
        for n in range(self.order + 1):
            for m in range(-n, n + 1, 2):
                symbol = f"Z({n},{m})".replace("-", "−")
                labels.append(f"{symbol} {_NAMES.get((n, m), '')}".strip())
        return labels

    def scaling(self, domain: Domain) -> str:
        disc = self.design(domain)
        u = f"{shifted('x', disc.centre[0])}/{disc.radius:.12g}".removesuffix("/1")
        v = f"{shifted('y', disc.centre[1])}/{disc.radius:.12g}".removesuffix("/1")
        return f"ρ·cos θ = {u}, ρ·sin θ = {v}, and each Z has an RMS of 1 on the disc ρ ≤ 1"

    def variables(self, domain: Domain, inputs: Sequence[Expression]) -> list[Expression]:
        disc = self.design(domain)
        return [(x - centre) / disc.radius for x, centre in zip(inputs, disc.centre, strict=True)]

    def expressions(self, domain: Domain, variables: Sequence[Expression]) -> list[Expression]:
        u, v = variables
        t = 2 * (u * u + v * v) - 1
        terms: dict[int, Expression] = {}
        for m in range(self.order + 1):
            # The binomial theorem: even powers of iv are real, and odd ones imaginary.
            parts = [
                math.comb(m, j) * (-1) ** (j // 2) * (u ** (m - j) * v**j) for j in range(m + 1)
            ]
            cosine, sine = total(parts[::2]), total(parts[1::2])
            for n, polynomial in _radial_factors(m, self.order, np.polynomial.Polynomial([0, 1])):
                radial = horner([lift(c) for c in polynomial.coef], [t] * n)
                terms[_position(n, -m)] = radial * sine
                terms[_position(n, m)] = radial * cosine
        return [terms[position] for position in sorted(terms)]


def _position(n: int, m: int) -> int:
    return (n * (n + 2) + m) // 2


def _radial_factors(m: int, order: int, t: Any) -> Iterator[tuple[int, Any]]:
    """Yield n = m, m + 2, … with the normalised radial polynomial over ρᵐ, at t = 2ρ² − 1.

    That is the Jacobi polynomial P⁽⁰ᵐ⁾ₖ(t), with n = m + 2k, found by its three-term recurrence.
    """
    previous, current = 0 * t, 0 * t + 1
    for k, n in enumerate(range(m, order + 1, 2)):
        yield n, math.sqrt((n + 1) * (2 if m else 1)) * current
        if k == 0:
            following = ((m + 2) * t - m) / 2
        else:
            following = (n + 1) * (n * (n + 2) * t - m**2) * current
            following -= 2 * k * (k + m) * (n + 2) * previous
            following /= 2 * (k + 1) * (k + m + 1) * n
        previous, current = current, following

"""Odd and even symmetry about 0: what a parity asks of a fit, and which one a formula has."""

from collections.abc import Sequence

import numpy as np

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.family import Family
from basisgui.core.bases.symmetric import Mirror, Symmetric
from basisgui.core.data.dataset import Dataset
from basisgui.core.errors import InputError
from basisgui.core.fitting.estimate import MinimaxEstimator
from basisgui.core.models.transformed import Scales
from basisgui.core.models.transforms.transform import Transform
from basisgui.core.text import counted

NO_PARITY = "none"
_SIGNS = {"odd": -1, "even": 1}
PARITIES = (NO_PARITY, *_SIGNS)
# A formula has a symmetry if it holds at this many random points, to this share of its size.
_TESTED_POINTS = 200
_AGREEMENT = 1e-12


def mirrors_of(parities: Sequence[str], scales: Scales) -> tuple[Mirror, ...]:
    """Return what the parities mean: one alone negates every input, and else each has its own."""
    if parities == (NO_PARITY,):
        return ()
    dimension = len(scales.inputs)
    groups: list[tuple[int, ...]] = [(axis,) for axis in range(dimension)]
    if len(parities) == 1:
        groups = [tuple(range(dimension))]
    if len(parities) != len(groups):
        raise InputError(f"There are {len(parities)} parities for {counted(dimension, 'input')}.")

    pairs = zip(groups, parities, strict=True)
    mirrors = tuple(Mirror(axes, _SIGNS[name]) for axes, name in pairs if name != NO_PARITY)
    for mirror in mirrors:
        for axis in mirror.axes:
            _check_keeps_signs(scales.inputs[axis])
        if mirror.sign < 0:
            _check_keeps_signs(scales.output)
    return mirrors


def symmetric_part(family: Family, mirrors: tuple[Mirror, ...], loss: str) -> Family:
    """Return the family to be fitted in place of one that must have this symmetry."""
    if not mirrors or (isinstance(family, MinimaxEstimator) and loss == "max"):
        return family
    if isinstance(family, MinimaxEstimator):
        raise InputError(f"{family.title} can be made odd or even only with loss=max.")
    if not isinstance(family, Basis):
        raise InputError(
            f"{family.title} cannot be made odd or even: choose a basis such as a polynomial or a "
            "spline."
        )
    return Symmetric(order=family.order, whole=family, mirrors=mirrors)


def noticed_parity(dataset: Dataset) -> tuple[str, ...] | None:
    """Return the parity of a formula: one for each input where there is such, else one for all."""
    formula, dimension = dataset.observations.truth, dataset.dimension
    if formula is None:
        return None
    random = np.random.default_rng(0)
    points = [random.uniform(low, high, _TESTED_POINTS) for low, high in dataset.domain]
    values = formula(points)
    defined = ~np.isnan(values)
    allowance = _AGREEMENT * np.abs(values[defined]).max(initial=0)

    def parity_in(*axes: int) -> str:
        mirrored = formula(Mirror(axes, sign=1).image(points))
        for name, sign in _SIGNS.items():
            if allowance and (np.abs(mirrored - sign * values)[defined] <= allowance).all():
                return name
        return NO_PARITY

    each = tuple(map(parity_in, range(dimension)))
    for parity in (each, (parity_in(*range(dimension)),)):
        if set(parity) != {NO_PARITY}:
            return parity
    return None


def _check_keeps_signs(transform: Transform) -> None:
    if not transform.admits(-2.0, -1.0):
        raise InputError(f"A {transform.name} scale has no negative side, and so no symmetry.")

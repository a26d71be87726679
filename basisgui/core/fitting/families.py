"""Every family that can be fitted: the linear bases, and those that are their own estimators."""

from functools import cache

from basisgui.core.bases.catalogue import named_bases
from basisgui.core.bases.family import Family
from basisgui.core.fitting.estimate import Estimator
from basisgui.core.fitting.rational import Rational
from basisgui.core.fitting.smooth.family import Smooth
from basisgui.core.fitting.typed.family import TypedFormula

ESTIMATORS: list[type[Estimator]] = [
    Smooth,
    Rational,
    TypedFormula,
]


@cache
def named_families() -> dict[str, Family]:
    """Every name that a spec can start with, and that family at its lowest order."""
    estimators = {each.name: each for family in ESTIMATORS for each in family.variants()}
    return {**named_bases(), **estimators}

"""The one list of families that are their own estimators."""

from basisgui.core.fitting.estimate import Estimator
from basisgui.core.fitting.rational import Rational
from basisgui.core.fitting.smooth.family import Smooth
from basisgui.core.fitting.typed.family import TypedFormula

ESTIMATORS: list[type[Estimator]] = [
    Smooth,
    Rational,
    TypedFormula,
]

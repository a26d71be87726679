"""Every family that can be fitted: the linear bases, and those that are their own estimators."""

from collections.abc import Mapping
from functools import cache

from basisgui.core.bases.catalogue import named_bases
from basisgui.core.bases.family import Family, family_name


@cache
def named_families() -> dict[str, Family]:
    """Return every name that a spec can start with, and that family at its lowest order."""
    from basisgui.core.fitting.rational.family import Rational
    from basisgui.core.fitting.smooth.family import Smooth
    from basisgui.core.fitting.typed.family import TypedFormula

    variants = [*Smooth.variants(), *Rational.variants(), *TypedFormula.variants()]
    return {**named_bases(), **{variant.name: variant for variant in variants}}


def families_for(spec: str) -> Mapping[str, Family]:
    """Return the families to look a spec up in. A linear basis is spared the others' imports."""
    if family_name(spec) in named_bases():
        return named_bases()
    return named_families()

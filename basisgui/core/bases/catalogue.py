"""The one list of families, and the reading of a spec such as "spline:4,degree=2"."""

import difflib
from functools import cache, lru_cache

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.chebyshev import Chebyshev
from basisgui.core.bases.cosine import Cosine
from basisgui.core.bases.fourier import Fourier
from basisgui.core.bases.legendre import Legendre
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.rbf import Rbf
from basisgui.core.bases.spline import Spline
from basisgui.core.bases.tiles import Tiles
from basisgui.core.bases.trig import Trig
from basisgui.core.bases.typed import Typed
from basisgui.core.errors import InputError
from basisgui.core.formula.reading import read_number

FAMILIES: list[type[Basis]] = [
    Poly,
    Fourier,
    Chebyshev,
    Legendre,
    Cosine,
    Trig,
    Spline,
    Rbf,
    Tiles,
    Typed,
]


@cache
def named_bases() -> dict[str, Basis]:
    """Every name that a spec can start with, and that basis at its lowest order."""
    return {basis.name: basis for family in FAMILIES for basis in family.variants()}


@lru_cache(maxsize=256)
def parse_basis(spec: str, needs_order: bool = True) -> Basis:
    """Read NAME:ORDER[,option=value…], or terms:TEXT."""
    name, _, rest = spec.partition(":")
    if name.strip().lower() == Typed.family:
        return Typed.checked(text=rest)
    head, *options = (part.strip() for part in spec.lower().split(","))
    name, _, order = (part.strip() for part in head.partition(":"))
    basis = _named(name)
    if not order and needs_order:
        raise InputError(f"The basis needs an order, as in {name}:4.")
    if order and not (order.isdecimal() and len(order) < 20):
        raise InputError(f"The order in '{head[:40]}' should be a whole number, 0 or more.")
    settings: dict[str, str | float] = {}
    for option in options:
        key, _, value = (part.strip() for part in option.partition("="))
        if key not in basis.option_names():
            known = ", ".join(basis.option_names()) or "none"
            raise InputError(f"{name} has no option '{key[:40]}'; its options are: {known}.")
        settings[key] = (
            value if value.isalpha() and value not in ("pi", "π") else read_number(value)
        )
    return basis.but(order=order or basis.order, **settings)


def _named(name: str) -> Basis:
    if name not in named_bases():
        close = difflib.get_close_matches(name, named_bases(), n=1)
        advice = f"try {close[0]}" if close else f"choose from {', '.join(named_bases())}"
        raise InputError(f"Unknown basis '{name[:40]}': {advice}.")
    return named_bases()[name]

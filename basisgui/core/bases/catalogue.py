"""The one list of linear bases."""

from functools import cache, lru_cache

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.chebyshev import Chebyshev
from basisgui.core.bases.cosine import Cosine
from basisgui.core.bases.family import parse_family
from basisgui.core.bases.fourier import Fourier
from basisgui.core.bases.legendre import Legendre
from basisgui.core.bases.poly import Poly
from basisgui.core.bases.rbf import Rbf
from basisgui.core.bases.spline import Spline
from basisgui.core.bases.tiles import Tiles
from basisgui.core.bases.trig import Trig
from basisgui.core.bases.typed import TypedTerms
from basisgui.core.bases.zernike import Zernike

BASES: list[type[Basis]] = [
    Poly,
    Fourier,
    Chebyshev,
    Legendre,
    Cosine,
    Trig,
    Spline,
    Rbf,
    Tiles,
    Zernike,
    TypedTerms,
]


@cache
def named_bases() -> dict[str, Basis]:
    """Every name that a spec can start with, and that basis at its lowest order."""
    return {basis.name: basis for family in BASES for basis in family.variants()}


@lru_cache(maxsize=256)
def parse_basis(spec: str, needs_order: bool = True) -> Basis:
    """Read NAME:ORDER[,option=value…], or terms:TEXT."""
    return parse_family(spec, named_bases(), needs_order)

"""Find which basis, at which order, best represents a function or a table of data."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from basisgui.api import best, features, fit, sweep
    from basisgui.core.errors import InputError
    from basisgui.core.fitting.results.fit import Fit

__all__ = ["Fit", "InputError", "best", "features", "fit", "sweep"]


def __getattr__(name: str) -> Any:
    """Import the API on its first use, so that the command line can prepare for its imports."""
    if name not in __all__:
        raise AttributeError(f"module 'basisgui' has no attribute '{name}'")
    globals()[name] = getattr(import_module("basisgui.api"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__

"""Find which basis, at which order, best represents a function or a table of data."""

from basisgui.api import best, features, fit, sweep
from basisgui.core.errors import InputError
from basisgui.core.fitting.fit import Fit

__all__ = ["Fit", "InputError", "best", "features", "fit", "sweep"]

"""What a user should know about a fit, in plain words."""

from typing import TYPE_CHECKING

from basisgui.core.domain import input_names
from basisgui.core.words import counted

if TYPE_CHECKING:
    from basisgui.core.solving.fit import Fit


def fit_notes(fit: "Fit") -> list[str]:
    notes = []
    if fit.rank < fit.terms:
        inputs = zip(input_names(len(fit.domain)), fit.samples.coordinates, strict=True)
        notes += [f"{name} does not vary." for name, x in inputs if x.min() == x.max()]
        if not fit.ridge:
            notes.append(_not_unique(fit))
    if fit.textbook:
        notes.append(
            f"Normal equation: condition {fit.textbook.condition:.1e}, "
            f"weights off the stable answer by {fit.distance:.1e} of their size."
        )
    return notes


def _not_unique(fit: "Fit") -> str:
    sizes = f"{counted(fit.terms, 'term')}, {counted(fit.samples.count, 'point')}"
    choice = "" if fit.textbook else "; the minimum-norm fit is used"
    return f"{sizes}: not unique (rank {fit.rank} of {fit.terms}){choice}."

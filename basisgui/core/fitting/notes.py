"""What a user should know about a fit, in plain words."""

from typing import TYPE_CHECKING

import numpy as np

from basisgui.core.bases.poly import Poly
from basisgui.core.data.domain import input_names
from basisgui.core.fitting.uncertainty import obstacle
from basisgui.core.linalg.reduced import EPSILON
from basisgui.core.text import counted

if TYPE_CHECKING:
    from basisgui.core.fitting.fit import Fit


def fit_notes(fit: "Fit") -> list[str]:
    notes = []
    if fit.rank < fit.terms:
        inputs = zip(input_names(len(fit.domain)), fit.samples.span, strict=True)
        notes += [f"{name} does not vary." for name, span in inputs if span.low == span.high]
        if not fit.ridge:
            notes.append(_not_unique(fit))
    if fit.normal_equation:
        notes.append(
            f"Normal equation: condition {fit.normal_equation.condition:.1e}, "
            f"weights off the stable answer by {fit.distance:.1e} of their size."
        )
    return notes


def _not_unique(fit: "Fit") -> str:
    sizes = f"{counted(fit.terms, 'term')}, {counted(fit.samples.count, 'point')}"
    choice = "" if fit.normal_equation else "; the minimum-norm fit is used"
    return f"{sizes}: not unique (rank {fit.rank} of {fit.terms}){choice}."


def weight_notes(fit: "Fit") -> list[str]:
    """For wherever the weights are shown."""
    cause = obstacle(fit)
    notes = [f"No standard errors: {cause}."] if cause else []
    if not np.isfinite(fit.weights).all():
        return [*notes, "Some weights are too large for float64."]
    if isinstance(fit.basis, Poly):
        corner = [np.array([max(map(abs, span))]) for span in fit.domain]
        with np.errstate(over="ignore", invalid="ignore"):
            powers = fit.basis.labelled(fit.domain).at_points(np.abs(fit.weights), corner)
        if not EPSILON * powers[0] <= 1e-6 * max(map(abs, fit.samples.extremes)):
            loss = f"by up to {EPSILON * powers[0]:.1g}" if np.isfinite(powers[0]) else "entirely"
            notes.append(f"Typed in, these powers can miss the fit {loss}: export the formula.")
    return notes

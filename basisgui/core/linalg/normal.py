"""The textbook normal equation, w = (XᵀX)⁻¹Xᵀy, kept so that its failures can be shown."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_MAGNITUDE
from basisgui.core.linalg.rows import accumulate, weighted_blocks


@dataclass(frozen=True)
class NormalEquation:
    """The solution of the normal equation."""

    # The functions that X holds.
    features: Design
    design_weights: Array
    # The weights of the labelled terms, if those are what was solved for.
    reported: Array | None
    # The condition number of XᵀX.
    condition: float


def solve_normal(basis: Basis, domain: Domain, samples: Samples, ridge: float) -> NormalEquation:
    """Return w = (XᵀX + ridge·I)⁻¹Xᵀy, where X holds the terms as they are labelled.

    For polynomials, those are powers of the inputs as given. Ridge is defined on the features of
    the unit box, so with ridge, or with an option such as centered, X holds those instead.
    """
    has_options = any(getattr(basis, name) for name in basis.feature_options)
    is_labelled = not (ridge or has_options)
    features = basis.labelled(domain) if is_labelled else basis.features(domain)

    with np.errstate(all="ignore"):
        gram, moments = accumulate(weighted_blocks(features, samples), features.count)

        # Penalise every direction but the constant.
        gram += ridge * np.eye(features.count)
        constant = features.constant
        if constant is not None:
            gram -= ridge * np.outer(constant, constant) / (constant @ constant)
        if not np.isfinite(gram).all():
            raise InputError("XᵀX overflows: the normal equation has no answer.")

        try:
            weights = np.linalg.inv(gram) @ moments
        except np.linalg.LinAlgError:
            weights = np.full(features.count, np.nan)

        # The model is evaluated through the design, whose terms may differ from these.
        design_weights = weights
        conversion = basis.into_design(domain, is_labelled)
        if conversion is not None:
            design_weights = conversion @ weights
        if not np.abs(design_weights).sum() < MAX_MAGNITUDE:
            raise InputError("XᵀX is singular: the normal equation has no answer.")
        condition = float(np.linalg.cond(gram))

    reported = weights if is_labelled else None
    return NormalEquation(
        features=features, design_weights=design_weights, reported=reported, condition=condition
    )

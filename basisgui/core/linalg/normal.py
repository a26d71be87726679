"""The textbook normal equation, w = (XᵀX)⁻¹Xᵀy, kept so that its failures can be shown."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.data.domain import Domain
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_MAGNITUDE
from basisgui.core.linalg.rows import accumulate, weighted_blocks


@dataclass(frozen=True)
class NormalEquation:
    design_weights: Array
    # The weights as they are to be reported, unless they need converting.
    reported: Array | None
    condition: float


def solve_normal(basis: Basis, domain: Domain, samples: Samples, ridge: float) -> NormalEquation:
    """Invert XᵀX on the basis's own features: for polynomials, powers of the inputs as given.

    Ridge is defined on the unit-box features, so with it, or when centered, those are used.
    """
    labelled = not (ridge or any(getattr(basis, name) for name in basis.feature_options))
    features = basis.labelled(domain) if labelled else basis.features(domain)
    with np.errstate(all="ignore"):
        matrix, moments = accumulate(weighted_blocks(features, samples), features.count)
        matrix += ridge * np.eye(features.count)
        if (constant := features.constant) is not None:
            matrix -= ridge * np.outer(constant, constant) / (constant @ constant)
        if not np.isfinite(matrix).all():
            raise InputError("XᵀX overflows: the normal equation has no answer.")
        try:
            weights = np.linalg.inv(matrix) @ moments
        except np.linalg.LinAlgError:
            weights = np.full(features.count, np.nan)
        conversion = basis.into_design(domain, labelled)
        converted = weights if conversion is None else conversion @ weights
        if not np.abs(converted).sum() < MAX_MAGNITUDE:
            raise InputError("XᵀX is singular: the normal equation has no answer.")
        return NormalEquation(
            converted, weights if labelled else None, float(np.linalg.cond(matrix))
        )

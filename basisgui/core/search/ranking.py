"""What a search finds: candidates in order, and the few unlike ones to show as cards."""

import math
from dataclasses import dataclass
from typing import Self

from basisgui.core.fitting.results.fit import Fit
from basisgui.core.selection.scored_fit import ScoredFit

CARDS = 3

NOTHING_FITS = "Nothing fits better than the mean."
_SIMPLEST = "About as good, with a shorter formula."
_POLYNOMIAL = "The best plain polynomial."
_BEST_OF_ITS_KIND = "The best of this kind."


@dataclass(frozen=True, eq=False)
class Ranking:
    # The star, then the others by their expected error, or for a formula by their true error. A
    # beaten model that shows a lower error than the star is listed only if it was asked for.
    candidates: list[ScoredFit]
    # The star, the simplest that is about as good, and the best plain polynomial. Where these
    # coincide, the best of other families fill in, if there are any.
    cards: list[ScoredFit]
    # Whether the values vary, and yet no model predicts them better than their mean does.
    nothing_fits: bool = False

    @classmethod
    def of(
        cls,
        reasons: dict[Fit, str],
        simplest: Fit,
        polynomial: Fit | None,
        nothing_fits: bool = False,
    ) -> Self:
        """From the fits in their order, each with any reason that the comparison gave."""
        star = next(iter(reasons))
        roles = {star: reasons[star]}
        roles.setdefault(simplest, _SIMPLEST)
        if polynomial:
            roles.setdefault(polynomial, f"{_POLYNOMIAL} {reasons[polynomial]}")
        for fit, reason in reasons.items():
            if len(roles) < CARDS and not any(_are_alike(fit, card) for card in roles):
                roles[fit] = f"{_BEST_OF_ITS_KIND} {reason}"

        candidates = {fit: ScoredFit(fit, text.strip()) for fit, text in (reasons | roles).items()}
        return cls(
            candidates=list(candidates.values()),
            cards=[candidates[fit] for fit in roles],
            nothing_fits=nothing_fits,
        )


def _family_of(fit: Fit) -> tuple[object, ...]:
    """What a fit shares with those that would look much the same on a card."""
    method = fit.method
    if method.sparse:
        return ("sparse", method.input, method.output)
    # A smooth fit follows the samples much the same on any scale.
    if method.family.is_nonparametric:
        return (method.family.name,)
    return (method.family.name, method.input, method.output)


def _are_alike(fit: Fit, other: Fit) -> bool:
    """Whether they are of one family, or the same function in two ways."""
    is_same = fit.terms == other.terms and math.isclose(fit.mse, other.mse, rel_tol=1e-6)
    return is_same or _family_of(fit) == _family_of(other)

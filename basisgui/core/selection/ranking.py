"""What a search finds: candidates in order, and the few unlike ones to show as cards."""

from dataclasses import dataclass
from typing import Self

from basisgui.core.fitting.fit import Fit
from basisgui.core.fitting.method import Method

CARDS = 3

NOTHING_FITS = "Nothing fits better than the mean."
_SIMPLEST = "About as good, with fewer terms."
_POLYNOMIAL = "The best plain polynomial."
_UNLIKE = "The best of another kind."


@dataclass(frozen=True, eq=False)
class Candidate:
    fit: Fit
    # Why it is worth showing, or why it lost, in a few words; empty if its error says all.
    reason: str = ""

    @property
    def method(self) -> Method:
        return self.fit.method


@dataclass(frozen=True, eq=False)
class Ranking:
    # The star, then the others by their expected error, or for a formula by their true error.
    candidates: list[Candidate]
    # The star, the simplest that is about as good, and the best plain polynomial. Where these
    # coincide, the best of other families fill in, if there are any.
    cards: list[Candidate]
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
            if len(roles) < CARDS and family_of(fit) not in map(family_of, roles):
                roles[fit] = f"{_UNLIKE} {reason}"

        candidates = {fit: Candidate(fit, text.strip()) for fit, text in (reasons | roles).items()}
        return cls(
            candidates=list(candidates.values()),
            cards=[candidates[fit] for fit in roles],
            nothing_fits=nothing_fits,
        )


def family_of(fit: Fit) -> tuple[object, ...]:
    """What a fit shares with those that would look much the same on a card."""
    method = fit.method
    return method.family.name, method.input, method.output

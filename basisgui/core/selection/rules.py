"""The rules by which an order is chosen: each is a cost, and the least cost wins."""

import math
from collections.abc import Callable, Sequence
from typing import Literal

from basisgui.core.fitting.results.fit import Fit
from basisgui.core.selection.assessment import Assessment
from basisgui.core.selection.comparison import star_of
from basisgui.core.text import shortest

Rule = Literal["safe", "loo", "aicc", "bic", "penalty"]
DEFAULT_RULE: Rule = "safe"
RULE_TITLES: dict[Rule, str] = {
    "safe": "evidence",
    "loo": "leave-one-out",
    "aicc": "AICc",
    "bic": "BIC",
    "penalty": "MSE + λ·order",
}
_NO_SCORE: dict[Rule, str] = {
    "safe": "each is undetermined, follows the noise or swings between the samples",
    "loo": "the fit hangs on a single sample",
}


def cost(fit: Fit, rule: Rule, penalty: float = 0.0) -> float | None:
    """What the rule makes least; None where it is undefined, or for the safe rule a flawed fit."""
    match rule:
        case "safe" if fit.dataset.observations.exact:
            return fit.true_mse
        case "safe":
            assessment = Assessment(fit)
            return None if assessment.flaw else -2 * assessment.score
        case "loo":
            return fit.weighted_loo_mse
        case "aicc":
            return fit.aicc
        case "bic":
            return fit.bic
        case "penalty":
            return fit.mse + penalty * fit.method.family.order


def choose(fits: Sequence[Fit], rule: Rule, penalty: float = 0.0) -> Fit | None:
    """The fit of least cost, or None if no cost is defined."""
    if rule == "safe":
        star = star_of(fits)
        return None if star is None else fits[star]
    return least(fits, lambda fit: cost(fit, rule, penalty), is_error=rule in ("loo", "penalty"))


def least(
    fits: Sequence[Fit], score: Callable[[Fit], float | None], is_error: bool = True
) -> Fit | None:
    """Scores within rounding of the least tie, and the tie goes to the fewest terms."""
    scored = [(value, fit) for fit in fits if (value := score(fit)) is not None]
    if not scored:
        return None
    best, leader = min(scored, key=lambda pair: pair[0])
    margin = 1e-9 * abs(best)
    if is_error:
        margin += leader.rounding * (leader.rounding + 2 * math.sqrt(best))
    return min((fit for value, fit in scored if value <= best + margin), key=lambda fit: fit.terms)


def reason(chosen: Fit | None, orders: Sequence[int], rule: Rule, penalty: float) -> str:
    title = RULE_TITLES[rule].replace("λ", shortest(penalty))
    if rule == "safe" and chosen and chosen.dataset.observations.exact:
        title = "true error"
    if chosen is None:
        cause = _NO_SCORE.get(rule, "too few samples")
        return f"No order has a score by {title}: {cause}."
    why = f"Best of {min(orders)}–{max(orders)} by {title}"
    at_the_end = chosen.method.family.order == max(orders) > min(orders)
    return why + ("; a higher one may be better." if at_the_end else ".")

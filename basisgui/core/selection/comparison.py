"""The one rule by which a fit is starred: among cards, among orders, and in the search."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from basisgui.core.fitting.fit import Fit
from basisgui.core.progress import steps
from basisgui.core.selection.standing import Standing

# Scores closer than this are level, and a simpler fit that expects no larger error then wins.
LEVEL = 1.5
# Whatever the evidence, a fit loses to one that counts errors as it does and expects this many
# times less.
_FAR_BETTER = 1.5
# Expected errors within this factor are about as good.
ABOUT_AS_GOOD = 1.05
# Expected errors below this many times the rounding of the values are all as good as 0.
_ROUND_OFF = 100

NEAREST = "Nearest to the formula."


class Comparison(NamedTuple):
    # The position of the best fit; None if every fit has a flaw.
    star: int | None
    # For each fit: why it has the star, its flaw, or why a lower error did not earn the star.
    reasons: list[str]


def compare(fits: Sequence[Fit]) -> Comparison:
    """Which of these fits to the same samples is best, and why.

    For a formula without noise the true error decides, and otherwise the evidence.
    """
    if fits and fits[0].dataset.observations.exact:
        star = star_of(fits)
        return Comparison(star, [NEAREST * (i == star) for i in range(len(fits))])
    standings = [Standing(fit) for fit in fits]
    best = leader(standings)
    reasons = [reason(standing, best, standings) for standing in standings]
    return Comparison(None if best is None else standings.index(best), reasons)


def star_of(fits: Sequence[Fit]) -> int | None:
    """The star of `compare`, found more quickly without the reasons."""
    if fits and fits[0].dataset.observations.exact:
        nearest = nearest_truth(fits)
        return None if nearest is None else fits.index(nearest)
    standings = [Standing(fit) for fit in fits]
    best = leader(standings)
    return None if best is None else standings.index(best)


def nearest_truth(fits: Sequence[Fit]) -> Fit | None:
    """The fit of least true error. Those within round-off of it tie, and the fewest terms win."""
    errors = {fit: math.sqrt(fit.true_mse) for fit in steps(fits) if fit.true_mse is not None}
    if not errors:
        return None
    bar = min(errors.values()) * (1 + 1e-9) + fits[0].rounding
    return min((fit for fit in errors if errors[fit] <= bar), key=lambda fit: fit.terms)


def leader(standings: Sequence[Standing]) -> Standing | None:
    """The flawless fit with the highest score, unless another expects a far smaller error."""
    best = None
    top = -math.inf
    # Rounded, so that the first of two ways to write the same functions wins.
    scores = {standing: round(standing.score, 6) for standing in steps(standings)}
    for standing in sorted(standings, key=lambda each: -scores[each]):
        if standing.score < top - LEVEL:
            break
        if standing.flaw or any(_is_far_better(other, standing) for other in standings):
            continue
        if best is None:
            best, top = standing, standing.score
        elif standing.fit.terms < best.fit.terms and not expects_less(best.fit, standing.fit):
            best = standing
    return best


def _is_far_better(other: Standing, standing: Standing) -> bool:
    fit, rival = standing.fit, other.fit
    if fit.expected_error is None or _error_kind(fit) != _error_kind(rival):
        return False
    bar = fit.expected_error / _FAR_BETTER - _ROUND_OFF * fit.rounding
    # A fit never expects less than its residuals, which are far quicker to find.
    if not rival.outliers and rival.rmse >= bar:
        return False
    return rival.expected_error is not None and rival.expected_error < bar and not other.flaw


def _error_kind(fit: Fit) -> tuple[object, ...]:
    """Fits of one kind count errors alike, so that their expected errors can overrule evidence."""
    is_weighted = fit.samples.row_scale is not None
    if is_weighted or fit.method.relative or fit.method.output != "linear":
        return (fit,)
    return tuple(fit.outliers)


def reason(standing: Standing, best: Standing | None, standings: Sequence[Standing]) -> str:
    """A few words for the star, for a flaw, and for an error below the star's; else empty."""
    if standing.flaw or best is None:
        return standing.flaw
    if standing is not best:
        return _why_not(standing.fit, best.fit) if expects_less(standing.fit, best.fit) else ""
    rivals = [each.fit for each in standings if expects_less(each.fit, best.fit)]
    if not rivals:
        return "The lowest expected error."
    if all(
        is_about_as_good(best.fit, r) and best.fit.effective_dof < r.effective_dof for r in rivals
    ):
        return "About as good as any, and simpler."
    return "The best supported by the data."


def _why_not(fit: Fit, star: Fit) -> str:
    if len(fit.outliers) > len(star.outliers):
        return "Its error is lower only without the samples that it sets aside."
    if (fit.method.output, fit.method.relative) != (star.method.output, star.method.relative):
        return "The scatter of the samples does not suit its output scale."
    if fit.samples.sigma is not None:
        return "Its error is lower only if σ is ignored."
    if fit.effective_dof > star.effective_dof:
        return "Its extra terms gain no more than chance would."
    return "Its error is lower by no more than chance."


def expects_less(fit: Fit, other: Fit) -> bool:
    """Whether the first fit's expected error is below the other's by more than round-off."""
    if fit.expected_error is None or other.expected_error is None:
        return False
    return fit.expected_error < other.expected_error * (1 - 1e-9) - _ROUND_OFF * fit.rounding


def is_about_as_good(fit: Fit, other: Fit) -> bool:
    if fit.expected_error is None or other.expected_error is None:
        return False
    return fit.expected_error <= ABOUT_AS_GOOD * other.expected_error + _ROUND_OFF * fit.rounding

"""Says in a few words why a fit has the star, or why a lower error did not earn it."""

from collections.abc import Sequence
from typing import NamedTuple

from basisgui.core.fitting.results.fit import Fit
from basisgui.core.selection.assessment import Assessment
from basisgui.core.selection.comparison import expects_less, is_about_as_good, leader, star_of

NEAREST = "The lowest true error."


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
    assessments = [Assessment(fit) for fit in fits]
    best = leader(assessments)
    reasons = [reason(assessment, best, assessments) for assessment in assessments]
    return Comparison(None if best is None else assessments.index(best), reasons)


def reason(
    assessment: Assessment, best: Assessment | None, assessments: Sequence[Assessment]
) -> str:
    """A few words for the star, for a flaw, and for an error below the star's; else empty."""
    if assessment.flaw or best is None:
        return assessment.flaw
    if assessment is not best:
        return _why_not(assessment.fit, best.fit) if expects_less(assessment.fit, best.fit) else ""
    rivals = [each.fit for each in assessments if expects_less(each.fit, best.fit)]
    if not rivals:
        return "The lowest expected error."
    fit = best.fit
    if all(is_about_as_good(fit, r) and fit.effective_dof < r.effective_dof for r in rivals):
        return "About as good as any, and simpler."
    return "The most likely to have given these data."


def _why_not(fit: Fit, star: Fit) -> str:
    if len(fit.outliers) > len(star.outliers):
        return "Its error is lower only without the samples that it sets aside."
    if (fit.method.output, fit.method.relative) != (star.method.output, star.method.relative):
        return "The scatter of the samples does not suit its output scale."
    if star.estimate.noise and not fit.estimate.noise:
        return "It takes the noise to be even, which it is not."
    if fit.samples.sigma is not None:
        return "Its error is lower only if σ is ignored."
    if fit.effective_dof > star.effective_dof:
        return "Its extra terms may only fit the noise."
    return "Its slightly lower error may be luck."

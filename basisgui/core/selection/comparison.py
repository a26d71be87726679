"""The one rule by which a fit is starred: among cards, among orders, and in the search."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from basisgui.core.fitting.method import Method
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.progress import steps
from basisgui.core.selection.assessment import Assessment

# Scores within the first are level. So are those within the second, if both fits count errors alike
# and the rival picked no terms.
LEVEL, _NEAR = 1.5, 4.0
# Once residuals are below this share of the values' spread, any formula this short is level too.
_PRECISE, _SHORT = 1e-3, 15
# Whatever the evidence, a fit loses to one that expects the first times less; more so if that
# has not many more samples to spare than the second.
_FAR, _FEW_SPARE = 1.4, 6.0
# A fit that makes light of some samples loses to a plainer one that predicts so many times better.
_CLEARLY = 1.2
# Unless the plainer one errs this many times more at a typical sample, as where values are small.
_TYPICALLY = 1.5
# On level evidence it loses unless it is about as good, or within this over the number of samples.
_CHANCE = 2.0
# Against another order of its method, it is this much more for each term between them, up to that.
_CHANCE_PER_TERM, _MOST_CHANCE = 0.8, 2.0
# Expected errors within this factor are about as good.
ABOUT_AS_GOOD = 1.05
# Within this much evidence and this factor of the error, fits tie and the simpler wins.
_TIED_EVIDENCE, _TIED_ERROR = 1.0, 1.02
# Expected errors below this many times the rounding of the values are all as good as 0.
_ROUND_OFF = 100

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


def star_of(fits: Sequence[Fit]) -> int | None:
    """The star of `compare`, found more quickly without the reasons."""
    if fits and fits[0].dataset.observations.exact:
        nearest = nearest_truth(fits)
        return None if nearest is None else fits.index(nearest)
    assessments = [Assessment(fit) for fit in fits]
    best = leader(assessments)
    return None if best is None else assessments.index(best)


def nearest_truth(fits: Sequence[Fit]) -> Fit | None:
    """The fit of least true error. Those within round-off of it tie, and the fewest terms win."""
    errors = {fit: math.sqrt(fit.true_mse) for fit in steps(fits) if fit.true_mse is not None}
    if not errors:
        return None
    bar = min(errors.values()) * (1 + 1e-9) + fits[0].rounding
    return min((fit for fit in errors if errors[fit] <= bar), key=lambda fit: fit.terms)


def leader(assessments: Sequence[Assessment]) -> Assessment | None:
    """The flawless fit with the most evidence, unless the expected errors clearly say otherwise."""
    # Rounded, so that the first of two ways to write the same functions wins.
    scores = {assessment: round(assessment.score, 6) for assessment in steps(assessments)}
    by_score = sorted(assessments, key=lambda each: -scores[each])
    if (likeliest := _likeliest(by_score)) is None:
        return None
    # Its way of counting errors has won, even if it yields to another fit that counts them alike.
    alike = [each for each in by_score if _counts_alike(each.fit, likeliest.fit)]
    best = next((each for each in alike if not _is_outdone(each, alike)), likeliest)
    top = best
    for rival in by_score:
        if not (_is_level(rival, top) and is_simpler(rival.fit, best.fit)):
            continue
        is_tied = top.score - rival.score < _TIED_EVIDENCE
        if _expects_at_most(rival, best.fit, _TIED_ERROR if is_tied else 1.0):
            best = rival
    return best


def _is_outdone(assessment: Assessment, assessments: Sequence[Assessment]) -> bool:
    """Whether a fit has a flaw, or a rival expects so much less that the evidence must yield."""
    if assessment.flaw:
        return True
    return any(
        _expects_at_most(rival, assessment.fit, 1 / _tolerated(rival, assessment))
        for rival in assessments
    )


def _neglects_samples(assessment: Assessment, by_score: Sequence[Assessment]) -> bool:
    """Whether a fit has its evidence from making light of samples that a plainer fit predicts.

    Weights can take a peak for noise, and a log scale flattens it. Either way, the evidence hardly
    notices a fit that misses its height.
    """
    fit = assessment.fit
    if fit.estimate.noise:
        unweighted = _likeliest([a for a in by_score if a.fit.method.loss == "squares"])
        return unweighted is not None and _predicts_better(unweighted.fit, fit)
    if fit.method.output == "linear":
        return False
    plainer = (a for a in by_score if a.fit.method.counts_errors_evenly)
    plain = _likeliest([a for a in plainer if len(a.fit.outliers) <= len(fit.outliers)])
    return (
        plain is not None
        and _expects_at_most(plain, fit, 1 / _CLEARLY)
        and _predicts_better(plain.fit, fit)
        and plain.typical_error < _TYPICALLY * assessment.typical_error
    )


def _likeliest(by_score: Sequence[Assessment]) -> Assessment | None:
    """The first fit that has no flaw and neglects no samples."""
    return next((a for a in by_score if not a.flaw and not _neglects_samples(a, by_score)), None)


def _predicts_better(fit: Fit, other: Fit) -> bool:
    """Whether its leave-one-out error is clearly the lower."""
    if fit.loo_mse is None:
        return False
    return other.loo_mse is None or _CLEARLY**2 * fit.loo_mse < other.loo_mse


def _tolerated(rival: Assessment, assessment: Assessment) -> float:
    """How many times the rival's expected error a fit with more evidence may have."""
    count = assessment.fit.samples.count
    if rival.kind == assessment.kind:
        # The least error over the orders is a lottery, so each further term must beat chance.
        further = abs(rival.fit.effective_dof - assessment.fit.effective_dof)
        return math.exp(min((_CHANCE + _CHANCE_PER_TERM * further) / count, _MOST_CHANCE))
    if _is_level(rival, assessment):
        return max(ABOUT_AS_GOOD, 1 + _CHANCE / count)
    # An error that rests on few spare samples is itself unsure.
    spare = max(count - rival.fit.effective_dof, 1)
    return _FAR * math.exp(min(_FEW_SPARE / spare, _MOST_CHANCE))


def _is_level(rival: Assessment, assessment: Assessment) -> bool:
    """Whether the rival's evidence is near enough for the expected errors to decide."""
    fit, behind = assessment.fit, assessment.score - rival.score
    if not _counts_alike(rival.fit, fit) or rival.fit.method.sparse:
        return behind < LEVEL
    is_precise = fit.mse < _PRECISE**2 * fit.samples.variance
    return behind < _NEAR or (is_precise and rival.fit.terms <= _SHORT)


def best_of_each_kind(assessments: Sequence[Assessment]) -> list[Assessment]:
    """Of the flawless fits whose methods differ only in their order, that of the highest score."""
    best: dict[Method, Assessment] = {}
    for assessment in sorted(assessments, key=lambda each: -each.score):
        if assessment.kind not in best and not assessment.flaw:
            best[assessment.kind] = assessment
    return list(best.values())


def is_simpler(fit: Fit, other: Fit) -> bool:
    """Whether the fit has fewer terms, and no more freedom than the other has."""
    return fit.terms < other.terms and fit.effective_dof < other.effective_dof + 1


def _expects_at_most(rival: Assessment, fit: Fit, share: float = 1.0) -> bool:
    """Whether the rival is flawless, and expects at most this share of the fit's error."""
    if fit.expected_error is None:
        return False
    round_off = _ROUND_OFF * fit.rounding
    bar = share * fit.expected_error + (round_off if share >= 1 else -round_off)
    # A fit never expects less than generalised cross-validation does, which is far quicker.
    share_left = 1 - rival.fit.effective_dof / rival.fit.samples.count
    if not rival.fit.outliers and rival.fit.rmse > bar * share_left:
        return False
    error = rival.fit.expected_error
    return error is not None and error <= bar and not rival.flaw


def _counts_alike(fit: Fit, other: Fit) -> bool:
    """Whether both count errors as their expected errors do: evenly, and over the same samples."""
    scale = fit.samples.row_scale
    if scale is not None and scale.min() < scale.max():
        return False
    methods = (fit.method, other.method)
    if any(method.relative or method.output != "linear" for method in methods):
        return False
    return fit.outliers == other.outliers and bool(fit.estimate.noise) == bool(other.estimate.noise)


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


def expects_less(fit: Fit, other: Fit) -> bool:
    """Whether the first fit's expected error is below the other's by more than round-off."""
    if fit.expected_error is None or other.expected_error is None:
        return False
    return fit.expected_error < other.expected_error * (1 - 1e-9) - _ROUND_OFF * fit.rounding


def is_about_as_good(fit: Fit, other: Fit) -> bool:
    if fit.expected_error is None or other.expected_error is None:
        return False
    return fit.expected_error <= ABOUT_AS_GOOD * other.expected_error + _ROUND_OFF * fit.rounding

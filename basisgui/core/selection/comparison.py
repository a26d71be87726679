"""The one rule by which a fit is starred: among cards, among orders, and in the search."""

import math
from collections.abc import Sequence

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


def star_of(fits: Sequence[Fit]) -> int | None:
    """The position of the best of these fits to the same samples; None if all have flaws."""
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
    unbeaten = (each for each in alike if not _is_outdone(each, alike))
    best = next((each for each in unbeaten if not _neglects_samples(each, by_score)), likeliest)
    top = best
    for rival in by_score:
        if not (is_simpler(rival.fit, best.fit) and _is_level(rival, top)):
            continue
        is_tied = top.score - rival.score < _TIED_EVIDENCE
        share = _TIED_ERROR if is_tied else 1.0
        if _errs_at_most(rival, best, share) or (is_tied and _expects_at_most(rival, best, share)):
            best = rival
    return best


def _is_outdone(assessment: Assessment, assessments: Sequence[Assessment]) -> bool:
    """Whether a fit has a flaw, or a rival expects so much less that the evidence must yield."""
    if assessment.flaw:
        return True
    return any(
        _errs_at_most(rival, assessment, 1 / _tolerated(rival, assessment))
        for rival in assessments
        if rival is not assessment
    )


def _neglects_samples(assessment: Assessment, by_score: Sequence[Assessment]) -> bool:
    """Whether a fit has its evidence from making light of samples that a plainer fit predicts.

    Weights can take a peak for noise, and a log scale flattens it. Either way, the evidence hardly
    notices a fit that misses its height.
    """
    fit = assessment.fit
    if fit.method.output == "linear" and not fit.estimate.noise:
        return False
    # Terms that were chosen by all the samples flatter the leave-one-out error.
    rivals = [each for each in by_score if not each.fit.method.sparse]
    if fit.estimate.noise:
        unweighted = _likeliest([each for each in rivals if each.fit.method.loss == "squares"])
        return unweighted is not None and _predicts_better(unweighted.fit, fit)
    rivals = [each for each in rivals if len(each.fit.outliers) <= len(fit.outliers)]
    plain = _likeliest([each for each in rivals if each.fit.method.counts_errors_evenly])
    return (
        plain is not None
        and _expects_at_most(plain, assessment, ABOUT_AS_GOOD)
        and _predicts_better(plain.fit, fit)
        and _is_typically_as_good(plain, assessment)
    )


def _is_typically_as_good(rival: Assessment, assessment: Assessment) -> bool:
    """Whether the rival holds its own at most samples, and not only where the errors are large."""
    return rival.typical_error < _TYPICALLY * assessment.typical_error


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
    if behind < _NEAR:
        return True
    are_precise = max(fit.mse, rival.fit.mse) < _PRECISE**2 * fit.samples.variance
    return are_precise and rival.fit.terms <= _SHORT and _is_typically_as_good(rival, assessment)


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


def _errs_at_most(rival: Assessment, assessment: Assessment, share: float) -> bool:
    """As `_expects_at_most`, but on the output scale of both fits if they share one."""
    if not (_is_scaled(assessment.fit) and _counts_alike(rival.fit, assessment.fit)):
        return _expects_at_most(rival, assessment, share)
    # In the output's units, the few largest values would decide.
    theirs, ours = rival.scaled_error, assessment.scaled_error
    return theirs is not None and ours is not None and theirs <= share * ours and not rival.flaw


def _expects_at_most(rival: Assessment, assessment: Assessment, share: float) -> bool:
    """Whether the rival is flawless, and expects at most this share of the fit's error."""
    fit = assessment.fit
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
    """Whether both count errors in one way, over the same samples, as their expected errors can."""
    scale = fit.samples.row_scale
    if scale is not None and scale.min() < scale.max():
        return False
    if (fit.method.output, fit.method.relative) != (other.method.output, other.method.relative):
        return False
    if fit.estimate.noise or other.estimate.noise:
        return bool(fit.estimate.noise and other.estimate.noise) and not _is_scaled(fit)
    return fit.outliers == other.outliers


def _is_scaled(fit: Fit) -> bool:
    return fit.method.relative or fit.method.output != "linear"


def expects_less(fit: Fit, other: Fit) -> bool:
    """Whether the first fit's expected error is below the other's by more than round-off."""
    if fit.expected_error is None or other.expected_error is None:
        return False
    return fit.expected_error < other.expected_error * (1 - 1e-9) - _ROUND_OFF * fit.rounding


def is_about_as_good(fit: Fit, other: Fit) -> bool:
    if fit.expected_error is None or other.expected_error is None:
        return False
    return fit.expected_error <= ABOUT_AS_GOOD * other.expected_error + _ROUND_OFF * fit.rounding

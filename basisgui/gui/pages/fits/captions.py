"""What the cards say about the target and about each fit."""

import math
from dataclasses import replace

from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Grid
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.readout.point_estimate import estimate_at
from basisgui.core.search.ranking import NOTHING_FITS
from basisgui.core.selection.assessment import INTERPOLATES, PATTERN, SWINGS, UNDETERMINED
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit
from basisgui.core.selection.scores import (
    Score,
    largest_error_score,
    score_named,
    selection_score_of,
)
from basisgui.core.study.card import FitCard
from basisgui.core.study.convergence import terms_in_effect
from basisgui.core.text import counted, four_digits, significant, with_minus_signs, without_unit
from basisgui.gui.pages.fits.typed_details import as_precise_as, typed_details
from basisgui.gui.pages.scales import coordinate_text
from basisgui.gui.pages.scene import UNDEFINED, Caption, ShownScore

# A column with a longer name than this goes by a letter in a card's readings.
_LONGEST_NAME = 16
# Where a score's own title would not fit a narrow card.
_SHORT_TITLES = {
    "max_error": "largest error",
}


def target_caption(dataset: Dataset) -> Caption:
    observations = dataset.observations
    samples = observations.samples
    details = []
    if isinstance(samples, Grid):
        details.append(f"on a {' × '.join(map(str, samples.values.shape))} grid")
    for mask, kind in (
        (dataset.held_out, "held out"),
        (dataset.rejected, "excluded"),
        (dataset.outside, "outside the range"),
    ):
        if mask is not None:
            details.append(f"and {int(mask.sum()):,} {kind}")
    if samples.sigma is not None:
        details.append("weighted by 1/σ²")
    details += observations.left_out
    if observations.truth is None and dataset.dimension > 1:
        details += _spread_lines(dataset)
    # A table's notes are about how it was read, and stand in the Data tab.
    warnings = observations.notes if observations.truth else ()
    if observations.skipped and not observations.truth:
        warnings = (f"Skipped {counted(observations.skipped, 'sample')} with a missing number.",)
    count = counted(dataset.fitted.count, "sample")
    return Caption("Target", details=tuple(details), warnings=warnings, terms=count)


def _spread_lines(dataset: Dataset) -> list[str]:
    """Return the range and spread of the output, against which a card's error can be judged."""
    _, name = short_names(dataset)
    low, high = (significant(end, 4) for end in dataset.fitted.extremes)
    deviation = significant(math.sqrt(dataset.fitted.variance), 4)
    return [
        with_minus_signs(f"{name} from {low} to {high}"),
        f"standard\xa0deviation\xa0{deviation}",
    ]


def short_names(dataset: Dataset) -> tuple[str, str]:
    """Return what a card's readings call the first input and the output."""
    observations = dataset.observations
    if observations.truth is not None:
        return "x", "f"
    x, f = (without_unit(name) for name in (observations.input_names[0], observations.output_name))
    return x if len(x) <= _LONGEST_NAME else "x", f if len(f) <= _LONGEST_NAME else "f"


def card_caption(
    card: FitCard, result: Result, point: tuple[float, ...], wants_bands: bool, beside_minimax: bool
) -> Caption:
    """Return what a card says, with the fit's value at the point unless that is empty."""
    if isinstance(result, Failure):
        return Caption(
            card.family.title,
            warnings=(result.message,),
            order=card.family.order,
            scores=(UNDEFINED,),
        )
    fit, dataset = result.fit, result.dataset
    details = typed_details(fit)
    if dataset.held_out is not None and dataset.observations.truth is None:
        mse = result.held_out_mse
        details.append(f"held-out error {four_digits(mse and math.sqrt(mse))}")
    elif dataset.held_out is not None:
        details.append(f"held-out MSE {four_digits(result.held_out_mse)}")
    if fit.reduced_chi2 is not None:
        details.append(f"reduced χ² {fit.reduced_chi2:.4g}")

    value, doubt = _value_at(fit, point) if point else ("", "")
    if not point and wants_bands and dataset.dimension == 1 and fit.no_interval_reason:
        doubt = f"No band: {fit.no_interval_reason}."
    # How near a minimax fit is to the best possible is news, not a warning.
    verdict = fit.estimate.optimality.verdict if fit.estimate.optimality else ""
    notes = [note for note in fit.estimate.notes if note != verdict]
    return Caption(
        fit.method.family.title,
        options=tuple(fit.option_words),
        details=tuple(details),
        warnings=tuple(filter(None, [*notes, doubt])),
        remarks=(result.reason, verdict if verdict in fit.notes else ""),
        value=with_minus_signs(value),
        order=fit.order,
        ridge=fit.ridge,
        terms=_terms_text(fit),
        scores=_scores(result, beside_minimax),
    )


def with_verdict(
    caption: Caption, card: FitCard, dataset: Dataset, reason: str, is_star: bool, alone: bool
) -> Caption:
    """Return the caption with any star, and with why the card has it or cannot have it."""
    # What the search said holds for as long as the same card is best.
    if card.reason and is_star == (card.search == "star"):
        reason = card.reason
    if is_star:
        caption = replace(caption, best=f"Best. {reason}")
    if reason in (NOTHING_FITS, INTERPOLATES, SWINGS, PATTERN):
        return replace(caption, warnings=(*caption.warnings, reason))
    # Beside a true error the star needs no words, and a card alone is compared with none.
    if alone or dataset.observations.exact or reason == UNDETERMINED:
        return caption
    return replace(caption, remarks=(reason, *caption.remarks))


def _terms_text(fit: Fit) -> str:
    count = terms_in_effect(fit)
    text = counted(count, "term")
    return text if count == fit.terms else f"≈ {text}"


def _scores(scored: ScoredFit, beside_minimax: bool) -> tuple[ShownScore, ...]:
    """Return a card's two scores: the MSE first for a formula, the expected error for a table.

    Beside a minimax fit, every card shows the largest error that such a fit goes by.
    """
    deciding = selection_score_of(scored.dataset)
    scores = [score_named("mse"), deciding]
    if scored.dataset.observations.truth is None:
        scores = [deciding, score_named("max_error")]
    if beside_minimax:
        scores = [largest_error_score(scored), deciding]
    return tuple(
        ShownScore(
            title=_short_title(score, scored.fit),
            text=score.on_screen(score.of(scored)),
            meaning=score.meaning,
            decides=score is deciding,
        )
        for score in scores
    )


def _short_title(score: Score, fit: Fit) -> str:
    if score.key in ("true_max_error", "max_relative_error"):
        return "largest relative" if fit.method.relative else "largest error"
    return _SHORT_TITLES.get(score.key, score.words)


def _value_at(fit: Fit, point: tuple[float, ...]) -> tuple[str, str]:
    """Return the value with its intervals, and whatever stands against them."""
    observations = fit.dataset.observations
    _, name = short_names(fit.dataset)
    # The sliders show the coordinates of more inputs.
    if len(point) <= 2:
        place = (coordinate_text(observations, axis, x, digits=8) for axis, x in enumerate(point))
        name += f"({', '.join(place)})"
    estimate = estimate_at(fit, point)
    if estimate.value is None or estimate.confidence is None or estimate.prediction is None:
        return f"{name} = {estimate.text}", estimate.note
    low, high = estimate.confidence
    value = as_precise_as(estimate.value, error=(high - low) / 2)
    unbroken = f"{value} {estimate.margin(estimate.confidence, digits=2)}".replace(" ", "\xa0")
    new_sample = estimate.margin(estimate.prediction, digits=2)
    return f"{name} = {unbroken}\nnew sample {new_sample} (95%)", estimate.note

"""The list of scores: what each is called, what it means, and how it is read off."""

from collections.abc import Callable
from typing import NamedTuple

from basisgui.core.data.dataset import Dataset
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.text import four_digits, mse_text, score_text


class Score(NamedTuple):
    key: str
    title: str
    meaning: str
    of: Callable[[ScoredFit], float | None]
    applies: Callable[[ScoredFit], bool] = lambda _: True
    text: Callable[[float | None], str] = score_text

    def on_screen(self, value: float | None) -> str:
        """With fewer digits than the command line prints."""
        if self.text is not score_text:
            return self.text(value)
        return mse_text(value) if self.key == "mse" else four_digits(value)

    @property
    def words(self) -> str:
        """The title, within a sentence."""
        is_acronym = self.title[:2].isupper()
        return self.title if is_acronym else self.title[0].lower() + self.title[1:]


def _formatted(style: str) -> Callable[[float | None], str]:
    return lambda value: "undefined" if value is None else format(value, style)


def _is_relative_to_samples(scored: ScoredFit) -> bool:
    return scored.fit.method.relative and not scored.dataset.observations.exact


SCORES = [
    Score("terms", "Terms", "The number of weights.", lambda o: o.fit.terms, text=str),
    Score(
        "rank",
        "Rank",
        "How many of the weights the samples determine.",
        lambda o: o.fit.rank,
        text=str,
    ),
    Score(
        "ridge",
        "Ridge",
        "The strength of the ridge.",
        lambda o: o.fit.ridge,
        lambda o: o.fit.ridge > 0,
        _formatted(".3g"),
    ),
    Score(
        "mse",
        "MSE",
        "Mean squared error at the fitted samples.",
        lambda o: o.fit.mse,
    ),
    Score("rmse", "RMSE", "The root of the MSE, in the values' units.", lambda o: o.fit.rmse),
    Score("max_error", "Max error", "The largest error at a sample.", lambda o: o.fit.max_error),
    Score(
        "max_relative_error",
        "Max relative error",
        "The largest error at a sample, as a share of its value.",
        lambda o: o.fit.extremes.largest if _is_relative_to_samples(o) else None,
        _is_relative_to_samples,
    ),
    Score(
        "weighted_r2",
        "Weighted R²",
        "The share of the variance that the fit explains, with each sample weighted by 1/σ².",
        lambda o: o.fit.weighted_r2,
        lambda o: o.fit.samples.sigma is not None,
    ),
    Score(
        "r2",
        "R²",
        "The share of the variance that the fit explains, with every sample counting alike.",
        lambda o: o.fit.r2,
    ),
    Score(
        "reduced_chi2",
        "χ²/ν",
        "Reduced χ²: near 1 when the residuals are as large as σ says.",
        lambda o: o.fit.reduced_chi2,
        lambda o: o.fit.samples.sigma is not None,
    ),
    Score(
        "expected_error",
        "Expected error",
        "The RMS error to expect at a new input, in the output's units.",
        lambda o: o.fit.expected_error,
    ),
    Score(
        "loo_mse",
        "Leave-one-out",
        "Mean squared error in predicting each sample from the others.",
        lambda o: o.fit.loo_mse,
    ),
    Score(
        "weighted_loo_mse",
        "Weighted LOO",
        "The leave-one-out error, weighted by 1/σ².",
        lambda o: None if o.fit.samples.sigma is None else o.fit.weighted_loo_mse,
        lambda o: o.fit.samples.sigma is not None,
    ),
    Score(
        "held_out_mse",
        "Held-out",
        "Mean squared error at the samples that were not fitted.",
        lambda o: o.held_out_mse,
        lambda o: o.dataset.held_out is not None,
    ),
    Score(
        "true_mse",
        "True MSE",
        "Mean squared error against the noise-free formula, over the whole domain.",
        lambda o: o.true_mse,
        lambda o: o.dataset.observations.truth is not None,
    ),
    Score(
        "true_max_error",
        "True max error",
        "The largest error against the formula, anywhere in the domain; relative if the fit is.",
        lambda o: o.fit.true_max_error,
        lambda o: o.dataset.observations.truth is not None,
    ),
    Score(
        "aicc",
        "AICc",
        "Akaike's criterion, corrected for few samples: lower is better.",
        lambda o: o.fit.aicc,
        text=_formatted(".1f"),
    ),
    Score(
        "bic",
        "BIC",
        "The Bayesian information criterion: lower is better; stricter on terms than AICc.",
        lambda o: o.fit.bic,
        text=_formatted(".1f"),
    ),
    Score(
        "condition",
        "Condition",
        "By how much the solve can magnify rounding errors.",
        lambda o: o.fit.condition,
        text=_formatted(".3g"),
    ),
]


def scores_for(scored_fits: list[ScoredFit]) -> list[Score]:
    return [score for score in SCORES if any(map(score.applies, scored_fits))]


def selection_score_of(dataset: Dataset) -> Score:
    """The score that shows how good a fit is."""
    return score_named("true_mse" if dataset.observations.exact else "expected_error")


def ranking_scores(dataset: Dataset) -> list[Score]:
    """The columns of a ranking. A fit may meet a formula's samples and miss it between them."""
    largest = "true_max_error" if dataset.observations.exact else "max_error"
    return [score_named("terms"), selection_score_of(dataset), score_named(largest)]


def largest_error_score(scored: ScoredFit) -> Score:
    """The score that a minimax fit like this one makes least."""
    if scored.dataset.observations.exact:
        return score_named("true_max_error")
    return score_named("max_relative_error" if scored.fit.method.relative else "max_error")


def score_named(key: str) -> Score:
    return next(score for score in SCORES if score.key == key)

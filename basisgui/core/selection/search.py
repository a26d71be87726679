"""Searches families, orders, scales, periods, sparsity and robustness for the best model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from basisgui.core.bases.spline import Spline
from basisgui.core.data.dataset import Dataset
from basisgui.core.errors import InputError
from basisgui.core.fitting.fit import Fit
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.smooth.family import Smooth
from basisgui.core.progress import steps
from basisgui.core.selection.comparison import (
    expects_less,
    is_about_as_good,
    leader,
    reason,
)
from basisgui.core.selection.contest import PLAIN, Contest, find_outliers, periods_of
from basisgui.core.selection.exact import rank_by_truth, swept
from basisgui.core.selection.ranking import CARDS, NOTHING_FITS, Ranking, family_of
from basisgui.core.selection.standing import Standing
from basisgui.core.selection.sweeps import sweep, useful_orders

# Of more rows than this, a random share is searched, and only the finalists are fitted to all.
_SEARCHED_ROWS = 12_000
# The polynomials on other scales that are ranked although they cannot win.
_RUNNERS_UP = 2
# Splines are ranked too, with up to so many terms, in up to so many inputs.
_SPLINE_TERMS, _SPLINE_INPUTS = 50, 2


def best_fit(dataset: Dataset) -> Fit:
    """The star of `search`, found without fitting the models that could not win."""
    if dataset.observations.truth:
        return search(dataset).candidates[0].fit
    return _star(_contest(dataset, budget=None)).fit


def search(dataset: Dataset, budget: int | None = None, own: Sequence[Method] = ()) -> Ranking:
    """Ranks the models of at most `budget` terms, with the user's `own` methods among them."""
    if dataset.observations.exact:
        return rank_by_truth(dataset, budget, own)
    contest = _contest(dataset, budget)
    for method in steps(own):
        contest.enter(method)
    # Other bases seldom beat a smooth fit to a table, but may be wanted for a formula or a budget.
    if budget is not None or dataset.observations.truth:
        for fit in swept(dataset, budget, own):
            contest.add(fit)
    star = _star(contest)
    polynomial = _enter_runners_up(contest, star)

    sound = [each for each in contest.standings if not each.flaw]
    as_good = [each for each in sound if is_about_as_good(each.fit, star.fit)]
    simplest = min([star, *as_good], key=lambda each: each.fit.terms)
    # A beaten model whose error looks lower would only mislead, unless it was asked for.
    shown = [
        each
        for each in _best_of_each_kind(sound)
        if not expects_less(each.fit, star.fit) or is_about_as_good(star.fit, each.fit)
    ]
    asked_for = [each for each in contest.standings if each.fit.method in own]
    others = {each for each in (*shown, *asked_for, simplest, polynomial) if each} - {star}
    ranked = [star, *sorted(others, key=_by_expected_error)]

    nothing_fits = star.fit.terms == 1 and star.fit.samples.variance > 0
    reasons = {each.fit: reason(each, star, ranked) for each in ranked}
    if nothing_fits:
        reasons[star.fit] = NOTHING_FITS
    return Ranking.of(
        reasons,
        simplest=simplest.fit,
        polynomial=polynomial.fit if polynomial else None,
        nothing_fits=nothing_fits,
    )


def _contest(dataset: Dataset, budget: int | None) -> Contest:
    contest = Contest(dataset, budget)
    periods = periods_of(dataset)
    if dataset.fitted.count <= _SEARCHED_ROWS:
        contest.run(periods)
        return contest

    trial = Contest(_thinned(dataset), budget)
    trial.run(periods)
    contest.leads = trial.leads
    # More rows show more detail, so the winner must hold its own against a smooth fit to them all.
    winner = _star(trial).fit
    smooth = winner.method.but(family=Smooth(period=winner.period), sparse=False)
    for method in steps([winner.method, smooth]):
        contest.enter(method)
    if (best := contest.best) and find_outliers(best.fit) is not None:
        contest.enter(best.fit.method.but(loss="robust"))
    return contest


def _thinned(dataset: Dataset) -> Dataset:
    """A random share of the rows, which does not depend on their order."""
    samples = dataset.fitted
    by_value = np.argsort(samples.values, axis=None)
    picks = np.random.default_rng(0).choice(samples.count, _SEARCHED_ROWS, replace=False)
    return replace(dataset, fitted=samples.rows(by_value[picks]))


def _star(contest: Contest) -> Standing:
    star = contest.best or contest.enter(PLAIN)
    if star is None:
        raise InputError("No model can be fitted to these samples.")
    return star


def _enter_runners_up(contest: Contest, star: Standing) -> Standing | None:
    """Enters the models that are worth showing beside the star, and returns the best polynomial."""
    plain, *others = contest.leads
    polynomial = contest.polynomial(plain.method)
    others = [lead for lead in others if lead.score > plain.score]
    others.sort(key=lambda lead: -lead.score)
    for lead in steps([plain, *others[:_RUNNERS_UP]]):
        for order in range(lead.method.family.order, -1, -1):
            standing = contest.enter(lead.method.at_order(order))
            if standing and not is_about_as_good(standing.fit, star.fit):
                break
    _enter_unlike(contest, star.fit.method)

    # Where outliers were found, it is the polynomial without them that can be compared.
    plains = [
        each
        for each in contest.standings
        if not each.flaw and each.fit.method.but(loss="squares", family=PLAIN.family) == PLAIN
        if each.fit.method.family.name == PLAIN.family.name
        if each.fit.method.loss == star.fit.method.loss
    ]
    return max(plains, key=lambda each: each.score, default=polynomial)


def _enter_unlike(contest: Contest, star: Method) -> None:
    """Enters a spline on the star's scales, if the cards would otherwise be too few."""
    dataset = contest.dataset
    families = {family_of(each.fit) for each in contest.standings if not each.flaw}
    if len(families) >= CARDS or dataset.dimension > _SPLINE_INPUTS:
        return
    method = Method(family=Spline(order=1), input=star.input, output=star.output)
    searched = _thinned(dataset) if dataset.fitted.count > _SEARCHED_ROWS else dataset
    orders = useful_orders(searched, method.family, budget=_SPLINE_TERMS)
    fits = [scored.fit for scored in sweep(searched, method, orders).scored_fits]
    if best := leader([Standing(fit) for fit in fits]):
        contest.enter(best.fit.method)


def _best_of_each_kind(standings: Sequence[Standing]) -> list[Standing]:
    """Of the methods that differ only in their order, the one with the highest score."""
    best = {}
    for standing in sorted(standings, key=lambda each: each.score):
        method = standing.fit.method
        best[method.but(family=method.family.at_lowest_order())] = standing
    return list(best.values())


def _by_expected_error(standing: Standing) -> tuple[bool, float, str]:
    error = standing.fit.expected_error
    return bool(standing.flaw), np.inf if error is None else error, standing.fit.spec

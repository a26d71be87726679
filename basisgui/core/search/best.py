"""Searches families, orders, scales, periods, sparsity and robustness for the best model."""

from collections.abc import Sequence
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from basisgui.core.bases.spline import Spline
from basisgui.core.data.dataset import Dataset
from basisgui.core.data.samples import Samples
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.smooth.family import Smooth
from basisgui.core.periods.finder import Proposal
from basisgui.core.progress import steps
from basisgui.core.search.candidates import enter_least_squares, enter_next_order, periods_of
from basisgui.core.search.losses import enter_other_losses
from basisgui.core.search.noise_free import rank_by_truth, swept
from basisgui.core.search.pool import PLAIN, Pool
from basisgui.core.search.ranking import CARDS, NOTHING_FITS, Ranking
from basisgui.core.selection.assessment import Assessment
from basisgui.core.selection.comparison import (
    best_of_each_kind,
    expects_less,
    is_about_as_good,
    leader,
)
from basisgui.core.selection.outliers import find_outliers
from basisgui.core.selection.reasons import reason
from basisgui.core.selection.sweeps import sweep, useful_orders

# Of more rows than this, a random share is searched, and only the finalists are fitted to all.
_SEARCHED_ROWS = 12_000
# The polynomials on other scales that are ranked although they cannot win.
_RUNNERS_UP = 2
# A formula is shorter than the star's if it has less than this share of its terms.
_SHORTER = 0.85
# Splines are ranked too, with up to so many terms, in up to so many inputs.
_SPLINE_TERMS, _SPLINE_INPUTS = 50, 2

_shares = WeakKeyDictionary[Samples, Samples]()


def best_fit(dataset: Dataset) -> Fit:
    """The star of `search`, found without fitting the models that could not win."""
    if dataset.observations.truth:
        return search(dataset).candidates[0].fit
    return _star(_filled_pool(dataset, budget=None)).fit


def search(dataset: Dataset, budget: int | None = None, own: Sequence[Method] = ()) -> Ranking:
    """Ranks the models of at most `budget` terms, with the user's `own` methods among them."""
    if dataset.observations.exact:
        return rank_by_truth(dataset, budget, own)
    pool = _filled_pool(dataset, budget)
    for method in steps(own):
        pool.enter(method)
    # Other bases seldom beat a smooth fit to a table, but may be wanted for a formula or a budget.
    if budget is not None or dataset.observations.truth:
        for fit in swept(dataset, budget, own):
            pool.add(fit)
    return _ranking(pool, own)


def _ranking(pool: Pool, own: Sequence[Method]) -> Ranking:
    star = _star(pool)
    polynomial = _enter_runners_up(pool, star)
    kinds = [pool.shortened(each) for each in best_of_each_kind(pool.assessments)]
    asked_for = [each for each in pool.assessments if each.fit.method in own]

    # A model cannot be set beside the star if it keeps the star's outliers, or if it came too late
    # for the search and would now take the star by luck.
    comparable = [
        each
        for each in pool.assessments
        if bool(each.fit.outliers) == bool(star.fit.outliers)
        if not each.flaw and leader([star, each]) is star
    ]
    as_good = [each for each in comparable if is_about_as_good(each.fit, star.fit)]
    shorter = [
        each
        for each in as_good
        if each.fit.terms < _SHORTER * star.fit.terms
        if not each.fit.method.family.is_nonparametric
    ]
    simplest = min([star, *shorter], key=lambda each: each.fit.terms)
    shown = {*asked_for, simplest, polynomial or star, *set(kinds).intersection(comparable)}

    # A beaten model whose error looks lower would only confuse the ranking, though it may be a
    # card. Other orders fill a ranking that is too short.
    ranked = {*asked_for, *(each for each in shown if not expects_less(each.fit, star.fit))}
    for each in sorted(comparable, key=_by_expected_error):
        if len(ranked | {star}) < CARDS and not expects_less(each.fit, star.fit):
            ranked.add(each)

    assessments = [star, *sorted((shown | ranked) - {star}, key=_by_expected_error)]
    assessments.sort(key=lambda each: expects_less(each.fit, star.fit))
    reasons = {each.fit: reason(each, star, assessments) for each in assessments}
    nothing_fits = star.fit.terms == 1 and star.fit.samples.variance > 0
    if nothing_fits:
        reasons[star.fit] = NOTHING_FITS
    ranking = Ranking.of(
        reasons,
        simplest=simplest.fit,
        polynomial=polynomial.fit if polynomial else None,
        nothing_fits=nothing_fits,
    )
    fits = {each.fit for each in (star, *ranked)}
    return replace(ranking, candidates=[each for each in ranking.candidates if each.fit in fits])


def _filled_pool(dataset: Dataset, budget: int | None) -> Pool:
    pool = Pool(dataset, budget)
    periods = periods_of(dataset)
    if dataset.fitted.count <= _SEARCHED_ROWS:
        _enter_all(pool, periods)
        return pool

    trial = Pool(_thinned(dataset), budget)
    _enter_all(trial, periods)
    pool.leads = trial.leads
    # More rows show more detail, so the winner must hold its own against a smooth fit to them all.
    winner = _star(trial).fit
    smooth = winner.method.but(family=Smooth(period=winner.period), sparse=False)
    for method in steps([winner.method, smooth]):
        pool.enter(method)
    if (best := pool.best) and find_outliers(best.fit):
        pool.enter(best.fit.method.but(loss="robust"))
    return pool


def _enter_all(pool: Pool, periods: Sequence[Proposal]) -> None:
    """Enters every method that could be best."""
    for stage in steps([enter_least_squares, enter_other_losses]):
        stage(pool, periods)
    enter_next_order(pool)


def _thinned(dataset: Dataset) -> Dataset:
    """A random share of the rows, which does not depend on their order."""
    samples = dataset.fitted
    if samples not in _shares:
        by_value = np.argsort(samples.values, axis=None)
        picks = np.random.default_rng(0).choice(samples.count, _SEARCHED_ROWS, replace=False)
        _shares[samples] = samples.rows(by_value[picks])
    return replace(dataset, fitted=_shares[samples])


def _star(pool: Pool) -> Assessment:
    star = pool.best or pool.enter(PLAIN)
    if star is None:
        raise InputError("No model can be fitted to these samples.")
    return pool.shortened(star)


def _enter_runners_up(pool: Pool, star: Assessment) -> Assessment | None:
    """Enters the models that are worth showing beside the star, and returns the best polynomial."""
    loss = star.fit.method.loss
    plain, *others = pool.leads
    polynomial = pool.polynomial(plain.method.but(loss=loss))
    if pool.dataset.fitted.count > _SEARCHED_ROWS:
        # Each fit to all the rows is dear, so only those that may become cards are made.
        others = []
    elif polynomial and pool.dataset.dimension == 1:
        pool.enter(polynomial.fit.method.at_order(polynomial.fit.method.family.order + 1))
    others = [lead for lead in others if lead.score > plain.score]
    others.sort(key=lambda lead: -lead.score)
    for lead in steps([plain, *others[:_RUNNERS_UP]]):
        for order in range(lead.method.family.order, 0, -1):
            assessment = pool.enter(lead.method.but(loss=loss).at_order(order))
            if assessment and not is_about_as_good(assessment.fit, star.fit):
                break
    _enter_unlike(pool, star.fit)
    return star if polynomial and polynomial.kind == star.kind else polynomial


def _enter_unlike(pool: Pool, star: Fit) -> None:
    """Enters a smooth fit and a spline with the star's options, so that the cards can differ."""
    dataset = pool.dataset
    if star.outliers:
        pool.enter(star.method.but(family=Smooth(period=star.period), sparse=False))
    if dataset.dimension > _SPLINE_INPUTS:
        return
    searched = replace(dataset, fitted=star.kept)
    if searched.fitted.count > _SEARCHED_ROWS:
        searched = _thinned(searched)
    # A spline of one piece would be a polynomial.
    spline = star.method.but(family=Spline(order=2), sparse=False)
    orders = useful_orders(searched, spline, budget=_SPLINE_TERMS)[1:] or [2]
    results = sweep(searched, spline.but(loss="squares"), orders)
    if best := leader([Assessment(scored.fit) for scored in results.scored_fits]):
        pool.enter(spline.at_order(best.fit.method.family.order))


def _by_expected_error(assessment: Assessment) -> tuple[bool, float, str]:
    error = assessment.fit.expected_error
    return bool(assessment.flaw), np.inf if error is None else error, assessment.fit.spec

"""Enters the robust and the weighted loss, where the residuals of least squares call for them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from basisgui.core.fitting.losses.robust import hidden_spikes, may_hide_outliers, stiff_family
from basisgui.core.fitting.method import Method
from basisgui.core.periods.finder import Proposal
from basisgui.core.progress import steps
from basisgui.core.search.candidates import FAR_BEHIND, enter_least_squares
from basisgui.core.search.pool import Pool
from basisgui.core.selection.assessment import Assessment
from basisgui.core.selection.comparison import leader
from basisgui.core.selection.outliers import find_outliers
from basisgui.core.selection.priors import weighting_cost

# Among no more rows than this, a smooth fit may pass through an outlier and so hide it.
_FEW_ROWS = 60
# Among more than this, a few outliers cannot pass for a stretch of loud noise.
_MANY_ROWS = 200
# The most that a better choice of model may add to a robust fit's score.
_GAIN_WITHOUT_OUTLIERS = 12.0
# Unweighted residuals show less of the uneven noise than there is, by up to this factor.
_HIDDEN_GAIN = 1.5


def enter_other_losses(pool: Pool, periods: Sequence[Proposal]) -> None:
    """Enters the robust and the weighted fits that could be best."""
    # Uneven noise looks like outliers, and among many rows those are slow to rule out.
    if pool.dataset.fitted.count > _MANY_ROWS:
        _enter_weighted(pool)
        best = pool.best
        if best and best.fit.estimate.noise and not find_outliers(best.fit):
            return
    _enter_robust(pool, periods)
    _enter_weighted(pool)


def _enter_robust(pool: Pool, periods: Sequence[Proposal]) -> None:
    """Outliers mislead every choice, so the search is run again without them."""
    for assessment in steps(list(_with_outliers(pool))):
        pool.enter(assessment.fit.method.but(loss="robust"))
    robust = leader([each for each in pool.assessments if each.fit.outliers])
    if robust is None or robust.score + _GAIN_WITHOUT_OUTLIERS < pool.top_score:
        return

    clean = Pool(replace(pool.dataset, fitted=robust.fit.kept), pool.budget, pool.memo)
    enter_least_squares(clean, periods)
    for winner in dict.fromkeys([clean.best, clean.enter(clean.leads[0].method)]):
        if winner:
            pool.enter(winner.fit.method.but(loss="robust"))
    if (best := pool.best) and best.fit.outliers:
        pool.leads = clean.leads


def _with_outliers(pool: Pool) -> Iterator[Assessment]:
    """The fits that are worth making robust: the best, or one that sees outliers better."""
    samples, unweighted = pool.dataset.fitted, _by_least_squares(pool)
    if (best := leader(unweighted)) is None:
        return
    near = [each for each in unweighted if each.score > best.score - FAR_BEHIND]
    smooth = next((each for each in near if each.fit.method.family.is_nonparametric), None)

    # An outlier can pass for a reason to change the scale, or a supple fit can pass through it.
    judges = [best, smooth]
    polynomial = pool.enter(pool.leads[0].method)
    if samples.count <= _FEW_ROWS and (polynomial in near or best.fit.scales.are_linear):
        judges.append(polynomial)
    if smooth and may_hide_outliers(smooth.fit.estimate):
        judges.append(pool.enter(smooth.fit.method.but(family=stiff_family(samples))))
    first = next((each for each in dict.fromkeys(judges) if each and find_outliers(each.fit)), None)
    if first:
        yield first
    # A stiff fit also blames the good samples that it cannot reach; a smooth one does not.
    if smooth and (first or hidden_spikes(smooth.fit.estimate)):
        yield smooth

    # A slipped decimal point among small values shows only on a log scale.
    on_logs = [lead for lead in pool.leads if lead.method.output == "log"]
    lead = max(on_logs, key=lambda lead: lead.score, default=None)
    if lead and best.fit.method.output != "log" and lead.score > best.score - FAR_BEHIND:
        polynomial = pool.enter(lead.method)
        if polynomial and find_outliers(polynomial.fit):
            yield polynomial


def _enter_weighted(pool: Pool) -> None:
    """Enters the weighted form of each fit that its uneven noise could make the best."""
    unweighted = sorted(_by_least_squares(pool), key=lambda each: -each.score)
    best = next((each for each in unweighted if not each.flaw), None)
    if best is None or pool.dataset.fitted.sigma is not None:
        return
    if best.fit.method.counts_errors_evenly and not best.uneven_noise:
        return

    # Another output scale may have won only by evening out the noise.
    rivals = [best, pool.enter(pool.leads[0].method)]
    for rival in steps(dict.fromkeys(rivals)):
        if rival is None or rival.fit.method.relative or not (noise := rival.uneven_noise):
            continue
        cost = noise.cost + weighting_cost(rival.fit.method, pool.dataset.fitted.count)
        if rival.score + _HIDDEN_GAIN * noise.gain - cost > pool.top_score:
            _enter_descending(pool, rival.fit.method.but(loss="weighted"))


def _enter_descending(pool: Pool, method: Method) -> None:
    """Enters lower orders too while they gain, since loud noise can pass for further terms."""
    entered = pool.enter(method)
    while entered and method.family.nested and not method.sparse and method.family.order > 1:
        method = method.at_order(method.family.order - 1)
        lower = pool.enter(method)
        entered = lower if lower and lower.score > entered.score else None


def _by_least_squares(pool: Pool) -> list[Assessment]:
    return [each for each in pool.assessments if each.fit.method.loss == "squares"]

"""The fit, sweep and export commands; each returns the text to print."""

import sys
from argparse import Namespace
from collections.abc import Sequence

from basisgui.cli import report, settings
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.data.dataset import Dataset
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_TERMS
from basisgui.core.progress import steps
from basisgui.core.selection import rules, sweeps
from basisgui.core.selection.point_estimate import read_point
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit, best_of
from basisgui.core.selection.scores import selection_score_of
from basisgui.core.selection.spans import earlier_twins
from basisgui.core.study.card import Card, Rule
from basisgui.core.text import printable


def fit(arguments: Namespace) -> str:
    cards = settings.cards(arguments, ridge=settings.ridge(arguments))
    dataset = settings.dataset(arguments)
    points = [read_point(text, dataset.observations.dates) for text in arguments.at or ()]
    results = _fitted(dataset, cards, arguments)
    bases = [card.basis for card in cards]
    fits = [result.fit if isinstance(result, ScoredFit) else None for result in results]
    for each, twin in zip(fits, earlier_twins(fits), strict=True):
        if each and twin is not None:
            each.notes.append(f"Spans the same functions as {bases[twin]}.")
    pairs = list(zip(bases, results, strict=True))
    if arguments.json:
        records = [report.fit_record(*pair, dataset.dimension, points) for pair in steps(pairs)]
        return report.as_json(report.dataset_record(dataset) | {"fits": records})
    best = best_of(results) if len(results) > 1 else None
    table = report.scores_text(pairs, best)
    if best:
        table += f"\n* Least {selection_score_of(dataset).words}."
    details = (report.details_text(*pair, points) for pair in pairs)
    return "\n\n".join([report.dataset_text(dataset), table, *details])


def sweep(arguments: Namespace) -> str:
    rule: Rule = arguments.select or ("loo" if arguments.penalty is None else "penalty")
    if (rule == "penalty") != (arguments.penalty is not None):
        raise InputError("--select penalty and --penalty λ go together.")
    if len(arguments.basis) > 1:
        raise InputError("Sweep takes one basis at a time.")
    basis = parse_basis(arguments.basis[0], needs_order=False)
    if basis.lowest_order is None:
        raise InputError("Typed terms have no order to sweep.")
    card = Card.checked(
        basis=basis, penalty=arguments.penalty or 0, ridge=settings.ridge(arguments)
    )
    dataset = settings.dataset(arguments)
    orders = _orders(arguments.orders) if arguments.orders else sweeps.useful_orders(dataset, basis)
    orders = [order for order in orders if order >= basis.lowest_order] or orders
    results = sweeps.sweep(dataset, basis, orders, card.ridge, arguments.solver)
    if isinstance(first := results.by_order[orders[0]], Failure) and not results.scored_fits:
        raise InputError(first.message)
    chosen = rules.choose([scored.fit for scored in results.scored_fits], rule, card.penalty)
    pairs = [(basis.but(order=order), result) for order, result in results.by_order.items()]
    verdict = rules.reason(None, orders, rule, card.penalty)
    if chosen:
        verdict = f"Order {chosen.order}. {rules.reason(chosen, orders, rule, card.penalty)}"
    if arguments.json:
        record = report.dataset_record(dataset)
        record["notes"].append(verdict)
        fits = [report.fit_record(*pair, dataset.dimension) for pair in steps(pairs)]
        return report.as_json(record | {"selected": chosen and chosen.order, "fits": fits})
    marked = results.by_order[chosen.basis.order] if chosen else None
    table = report.scores_text(pairs, marked)
    failures = [f"{each}: {r.message}" for each, r in pairs if isinstance(r, Failure)]
    parts = [
        report.dataset_text(dataset),
        "\n".join([table, *failures, ("* " if chosen else "") + verdict]),
    ]
    if chosen and marked:
        parts.append(report.details_text(chosen.basis, marked))
    return "\n\n".join(parts)


def export(arguments: Namespace) -> str:
    from basisgui.core.export.code import export_fit

    cards = settings.cards(arguments, ridge=settings.ridge(arguments))
    if len(cards) > 1:
        raise InputError("Export takes one basis at a time.")
    dataset = settings.dataset(arguments)
    (scored,) = _fitted(dataset, cards, arguments)
    assert isinstance(scored, ScoredFit)
    seen = dataset.observations
    code = export_fit(scored.fit, arguments.to, seen, arguments.digits, arguments.plain)
    remarks = [*seen.notes, *scored.fit.notes]
    if arguments.to.startswith("excel"):
        # A spreadsheet formula has no comment to carry the deviation.
        remarks.append(code.verdict)
    sys.stderr.writelines(printable(remark) + "\n" for remark in remarks)
    return code.text.rstrip("\n")


def _fitted(dataset: Dataset, cards: Sequence[Card], arguments: Namespace) -> list[Result]:
    """A failure of the normal equation is a result worth printing; any other is bad input."""
    for card in cards:
        card.basis.check_size(dataset.dimension)
    results = [sweeps.fit_one(dataset, c.basis, c.ridge, arguments.solver) for c in steps(cards)]
    failures = [result for result in results if isinstance(result, Failure)]
    if failures and (arguments.solver != "normal" or len(failures) == len(results)):
        raise InputError(failures[0].message)
    return results


def _orders(text: str) -> list[int]:
    low, high = settings.ends(text, "--orders")
    if not (low.is_integer() and high.is_integer() and 0 <= low <= high):
        raise InputError(f"--orders takes whole numbers that rise from 0 or more, not '{text}'.")
    if high > MAX_TERMS:
        raise InputError(f"Order {high:g} has more than the limit of {MAX_TERMS:,} terms.")
    return list(range(int(low), int(high) + 1))

"""The fit and sweep commands; each returns the text to print."""

from argparse import Namespace

from basisgui.cli import experiments, output
from basisgui.cli.options import ends, given
from basisgui.core.errors import InputError
from basisgui.core.fitting.equivalence import earlier_twins
from basisgui.core.fitting.method import parse_method
from basisgui.core.limits import MAX_TERMS
from basisgui.core.progress import steps
from basisgui.core.selection import rules
from basisgui.core.selection.scored_fit import Failure, Result, ScoredFit, starred
from basisgui.core.selection.sweeps import useful_orders
from basisgui.core.study.card import FitCard
from basisgui.core.study.evaluator import Evaluation, Evaluator, evaluate
from basisgui.core.study.fitting import Fitting

_NO_BASIS = (
    'Name a basis, as in --basis poly:4, or give --terms "1; x" or --model "a*x+b"; '
    "basisgui best chooses one."
)


def fit(arguments: Namespace) -> str:
    _, evaluation = evaluated(arguments)
    dataset = evaluation.dataset
    readings = output.Readings.asked(arguments, dataset)
    results = _noting_twins(evaluation.results)
    pairs = [(card.method, result) for card, result in zip(evaluation.cards, results, strict=True)]
    if arguments.json:
        records = [output.fit_record(*pair, dataset.dimension, readings) for pair in steps(pairs)]
        return output.as_json(output.dataset_record(dataset) | {"fits": records})
    best, reasons = starred(results) if len(results) > 1 else (None, [])
    table = output.scores_text(pairs, None if best is None else results[best])
    if best is not None:
        table += f"\n* {reasons[best]}"
    details = (output.details_text(*pair, readings) for pair in pairs)
    return "\n\n".join([output.dataset_text(dataset), table, *details])


def sweep(arguments: Namespace) -> str:
    card = _sweep_card(arguments)
    assert card.rule is not None
    fitting, evaluator = experiments.fitting(arguments), Evaluator()
    dataset = evaluator.dataset(fitting)
    orders = _orders(arguments.orders) if arguments.orders else useful_orders(dataset, card.method)
    orders = [order for order in orders if order >= (card.family.lowest_order or 0)] or orders
    results = evaluator.sweep(fitting, card, orders)
    if isinstance(first := results.by_order[orders[0]], Failure) and not results.scored_fits:
        raise InputError(first.message)

    chosen = rules.choose([scored.fit for scored in results.scored_fits], card.rule, card.penalty)
    verdict = rules.reason(chosen, orders, card.rule, card.penalty)
    if chosen:
        verdict = f"Order {chosen.order}. {verdict}"
    pairs = [(card.method.at_order(order), result) for order, result in results.by_order.items()]
    if arguments.json:
        record = output.dataset_record(dataset)
        record["notes"].append(verdict)
        fits = [output.fit_record(*pair, dataset.dimension) for pair in steps(pairs)]
        return output.as_json(record | {"selected": chosen and chosen.order, "fits": fits})

    marked = results.by_order[chosen.method.family.order] if chosen else None
    lines = [output.scores_text(pairs, marked)]
    lines += [f"{method}: {r.message}" for method, r in pairs if isinstance(r, Failure)]
    lines.append(f"* {verdict}" if chosen else verdict)
    parts = [output.dataset_text(dataset), "\n".join(lines)]
    if chosen and marked:
        parts.append(output.details_text(chosen.method, marked))
    return "\n\n".join(parts)


def evaluated(arguments: Namespace, searches: bool = False) -> tuple[Fitting, Evaluation]:
    """A spec that cannot be fitted is bad input. A failure of the normal equation, or of one of a
    study's cards, is a result worth printing. If it `searches`, no basis stands for the best."""
    specs = experiments.specs(arguments)
    # A mistyped spec is refused before a long file is read.
    for spec in specs:
        parse_method(spec)
    fitting = experiments.with_cards(experiments.fitting(arguments), arguments)
    if searches and not fitting.cards:
        fitting = fitting.but(cards=[FitCard.waiting()])
    if not fitting.cards:
        raise InputError(_NO_BASIS)
    for card in fitting.cards if specs else ():
        card.family.check_size(fitting.dimension)
    evaluation = evaluate(fitting)
    failures = [result for result in evaluation.results if isinstance(result, Failure)]
    is_tolerated = fitting.solver == "normal" or not specs
    if failures and not (is_tolerated and len(failures) < len(fitting.cards)):
        raise InputError(failures[0].message)
    return fitting, evaluation


def _noting_twins(results: list[Result]) -> list[Result]:
    fits = [result.fit if isinstance(result, ScoredFit) else None for result in results]
    noted = list(results)
    for position, twin in enumerate(earlier_twins(fits)):
        result = results[position]
        if isinstance(result, ScoredFit) and twin is not None and (earlier := fits[twin]):
            note = f"Spans the same functions as {earlier.spec}."
            noted[position] = ScoredFit(result.fit.with_note(note), result.reason)
    return noted


def _sweep_card(arguments: Namespace) -> FitCard:
    rule = arguments.select or (rules.DEFAULT_RULE if arguments.penalty is None else "penalty")
    if (rule == "penalty") != (arguments.penalty is not None):
        raise InputError("--select penalty and --penalty λ go together.")
    if len(arguments.basis) > 1:
        raise InputError("Sweep takes one basis at a time.")
    method = experiments.with_ridge(parse_method(arguments.basis[0], needs_order=False), arguments)
    if method.family.lowest_order is None:
        raise InputError(f"{method.family.title}: there is no order to sweep.")
    return FitCard.checked(method=method, rule=rule, **given(arguments, "penalty"))


def _orders(text: str) -> list[int]:
    low, high = ends(text, "--orders")
    if not (low.is_integer() and high.is_integer() and 0 <= low <= high):
        raise InputError(f"--orders takes whole numbers that rise from 0 or more, not '{text}'.")
    if high > MAX_TERMS:
        raise InputError(f"Order {high:g} has more than the limit of {MAX_TERMS:,} terms.")
    return list(range(int(low), int(high) + 1))

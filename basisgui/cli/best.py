"""The best command."""

from argparse import Namespace
from dataclasses import asdict

from basisgui.cli import experiments, output
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.progress import steps
from basisgui.core.search.ranking import Ranking
from basisgui.core.search.tolerance import Tolerance, tolerance_of
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.selection.scores import ranking_scores, score_named
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.text import printable


def best(arguments: Namespace) -> str:
    """The ranking of the search, and the weights of its star."""
    fitting, evaluator = experiments.fitting(arguments), Evaluator()
    dataset = evaluator.dataset(fitting)
    readings = output.Readings.asked(arguments, dataset)
    tolerance = tolerance_of(arguments.max_error, arguments.relative)
    ranking = evaluator.search(fitting, budget=arguments.most_terms, tolerance=tolerance)
    if arguments.json:
        fits = [
            output.fit_record(each.method, each, dataset.dimension, readings)
            | {"reason": each.reason or None}
            | _cost_record(each.fit, tolerance)
            for each in steps(ranking.candidates)
        ]
        verdict = {"nothing_fits": ranking.nothing_fits, "fits": fits}
        return output.as_json(output.dataset_record(dataset) | verdict)
    star = ranking.candidates[0]
    details = output.details_text(star.method, ScoredFit(star.fit), readings)
    return "\n\n".join([output.dataset_text(dataset), _ranking_text(ranking, tolerance), details])


def _cost_record(fit: Fit, tolerance: Tolerance | None) -> dict[str, object]:
    if tolerance is None:
        return {}
    return {
        "largest_error": tolerance.error_of(fit),
        "operations": fit.operations.total,
        "operation_counts": asdict(fit.operations),
    }


def _ranking_text(ranking: Ranking, tolerance: Tolerance | None) -> str:
    dataset = ranking.candidates[0].fit.dataset
    scores = ranking_scores(dataset)
    if tolerance:
        scores = tolerance.scores
    if dataset.held_out is not None:
        scores = [*scores, score_named("held_out_mse")]
    rows = [["  Model", *(score.title for score in scores)]]
    for place, candidate in enumerate(ranking.candidates):
        mark = "* " if place == 0 else "  "
        cells = [score.on_screen(score.of(candidate)) for score in scores]
        rows.append([mark + printable(candidate.fit.spec), *cells])
    reasons = ["", *(candidate.reason for candidate in ranking.candidates)]
    if tolerance:
        reasons[1:] = (f"{each.fit.operations}. {each.reason}" for each in ranking.candidates)
    lines = zip(output.aligned(rows).splitlines(), reasons, strict=True)
    return "\n".join(f"{line}  {reason}".rstrip() for line, reason in lines)

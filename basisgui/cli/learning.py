"""The learn command."""

import math
from argparse import Namespace
from collections.abc import Callable
from typing import Any, NamedTuple

from basisgui.cli import experiments, output
from basisgui.cli.options import given
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.errors import InputError
from basisgui.core.learning.control import LATEST_EPISODES, ControlTraining
from basisgui.core.learning.export import export_driver, export_learned
from basisgui.core.learning.learner import Curve, Learner
from basisgui.core.learning.optimal import optimal_steps
from basisgui.core.learning.sarsa import Sarsa
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.training import Training, process_of
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.control import Control
from basisgui.core.study.csv_tables import as_csv
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.learning import LearningExperiment
from basisgui.core.study.learning_tables import curve_rows
from basisgui.core.study.prediction import Prediction
from basisgui.core.study.training import study_step_sizes, train
from basisgui.core.text import counted, score_text

Record = dict[str, Any]

# The options that only one world takes: the flag of each field, and that world.
_OWN_OPTIONS = {
    "length": ("--length", "grid"),
    "epsilon": ("--epsilon", "car"),
    "start": ("--start", "car"),
}


class _Results(NamedTuple):
    """What is printed about one kind of experiment."""

    # The JSON keys beside `fits`.
    world: Record
    # What the scores are, as the end of the table's heading.
    meaning: str
    # The keys of a fit that the table shows, with their titles.
    columns: dict[str, str]
    # These take a learner and a frame.
    fit: Callable[[Any, int], Record]
    python: Callable[[Any, int], str]


def learn(arguments: Namespace) -> str:
    """Return the text that the command prints."""
    cards = _cards(arguments)
    for name, (option, world) in _OWN_OPTIONS.items():
        if getattr(arguments, name) is not None and arguments.world != world:
            raise InputError(f"{option} goes with the {world}.")
    experiment, results = _KINDS[arguments.world](arguments, cards)

    evaluator = Evaluator()
    for snapshot in train(evaluator, experiment):
        # A basis that cannot be used is refused at the first snapshot, before any learning.
        for training in snapshot.trainings:
            if isinstance(training, Failure):
                raise InputError(training.message)
        if arguments.step_sizes:
            return _step_size_study(arguments, evaluator, experiment, snapshot.learners)
    learners = list(snapshot.learners.values())
    frame = snapshot.frame

    if arguments.python:
        return results.python(learners[0], frame).removesuffix("\n")
    if arguments.csv:
        return _csv([(learner, learner.curve(frame)) for learner in learners], "episode")
    fits = []
    for learner in learners:
        notes = list(filter(None, [learner.warning(frame)]))
        step = {"step_size": learner.step_size, "best_rmse": learner.best_rmse}
        fits.append(_basis(learner) | step | results.fit(learner, frame) | {"notes": notes})
    if arguments.json:
        return output.as_json(results.world | {"fits": fits})
    return _table(experiment, results, fits)


def _cards(arguments: Namespace) -> list[FeatureCard]:
    cards = [
        FeatureCard.checked(basis=parse_basis(spec), step_size=arguments.step_size)
        for spec in experiments.specs(arguments)
    ]
    if not cards:
        raise InputError("Name a basis, as in --basis fourier:3.")
    if arguments.python and len(cards) > 1:
        raise InputError("--python takes one basis.")
    if arguments.step_sizes and (arguments.python or arguments.step_size):
        raise InputError("--step-sizes tries many step sizes: leave out --alpha and --python.")
    return cards


def _prediction(arguments: Namespace, cards: list[FeatureCard]) -> tuple[Prediction, _Results]:
    learning = Learning.checked(**given(arguments, "world", "seed", "runs", "trace_decay"))
    changes = given(arguments, "episodes", "length", "method")
    if arguments.trace_decay is not None and changes.setdefault("method", "td") != "td":
        raise InputError("--lambda goes with TD: Monte Carlo has no traces.")
    if learning.world == "grid" and changes.pop("method", "td") != "td":
        raise InputError("Monte Carlo needs episodes that end, as only the walk's do.")
    learning = learning.with_world(learning.current.but(**changes))

    process = process_of(learning.current)
    return Prediction.checked(learning=learning, cards=cards), _Results(
        world={"true_values": process.values.tolist(), "time_spent": process.visits.tolist()},
        meaning="RMSE against the true values",
        columns={
            "best_rmse": "Best fit",
            "fixed_point_rmse": "TD fixed point",
            "learned_rmse": "Learned",
        },
        fit=_prediction_fit,
        python=export_learned,
    )


def _prediction_fit(training: Training, frame: int) -> Record:
    rmse = training.score(frame)
    spread = None if rmse is None else training.curve(frame).spread[:, -1].tolist()
    return {
        "fixed_point_rmse": training.fixed_point_rmse,
        "learned_rmse": rmse,
        "learned_rmse_spread": spread,
    }


def _control(arguments: Namespace, cards: list[FeatureCard]) -> tuple[Control, _Results]:
    if arguments.method:
        raise InputError("--method goes with the walk: the car learns by Sarsa(λ).")
    names = ("episodes", "runs", "seed", "trace_decay", "epsilon", "start")
    sarsa = Sarsa.checked(**given(arguments, *names))
    best = optimal_steps(sarsa.start)
    return Control.checked(learning=sarsa, cards=cards), _Results(
        world={"optimal_steps": best},
        meaning=f"Mean steps per episode, where the best policy needs {best:.4g}",
        columns={
            "best_rmse": "Best-fit RMSE",
            "early_steps": f"First {sarsa.early_episodes}",
            "late_steps": f"Last {min(sarsa.episodes, LATEST_EPISODES)}",
        },
        fit=_control_fit,
        python=export_driver,
    )


def _control_fit(training: ControlTraining, frame: int) -> Record:
    curve = training.curve(frame)
    return {
        "steps": curve.mean.tolist(),
        "steps_spread": curve.spread.T.tolist(),
        "early_steps": training.early_steps(frame),
        "late_steps": float(curve.mean[-LATEST_EPISODES:].mean()),
        "runs_given_up": training.given_up(frame),
    }


_KINDS: dict[str, Callable[..., tuple[LearningExperiment, _Results]]] = {
    "grid": _prediction,
    "walk": _prediction,
    "car": _control,
}


def _basis(learner: Learner) -> Record:
    return {
        "basis": learner.basis.name,
        "spec": str(learner.basis),
        "order": learner.basis.order_if_any,
        "terms": learner.design.count,
    }


def _table(experiment: LearningExperiment, results: _Results, fits: list[Record]) -> str:
    rows = [["Basis", "Terms", "Step size", *results.columns.values()]]
    for fit in fits:
        scores = (score_text(fit[key]) for key in results.columns)
        rows.append([fit["spec"], str(fit["terms"]), f"{fit['step_size']:g}", *scores])
    learning = experiment.learning
    length = f"{counted(learning.episodes, 'episode')}, {counted(learning.runs, 'run')}"
    heading = f"{learning.method_title}, {length}. {results.meaning}:\n"
    notes = (f"{fit['spec']}: {note}" for fit in fits for note in fit["notes"])
    return "\n".join([heading, output.aligned(rows), *notes])


def _step_size_study(
    arguments: Namespace,
    evaluator: Evaluator,
    experiment: LearningExperiment,
    learners: dict[int, Learner],
) -> str:
    curves = [(learners[i], curve) for i, curve in study_step_sizes(evaluator, experiment)]
    if arguments.csv:
        return _csv(curves, "step_size")

    fits: list[Record] = []
    for learner, curve in curves:
        scores = [None if math.isnan(score) else score for score in curve.mean.tolist()]
        fits.append(_basis(learner) | {"step_sizes": curve.x.tolist(), "early_scores": scores})
    if arguments.json:
        return output.as_json({"fits": fits})

    score_name = learners[0].score_name
    rows = [["Basis", "Step size", f"Mean {score_name}"]]
    for fit in fits:
        for step_size, score in zip(fit["step_sizes"], fit["early_scores"], strict=True):
            text = "diverged" if score is None else score_text(score)
            rows.append([fit["spec"], f"{step_size:g}", text])
    learning = experiment.learning
    episodes = counted(learning.early_episodes, "episode")
    return f"{learning.method_title}, over the first {episodes}:\n\n{output.aligned(rows)}"


def _csv(curves: list[tuple[Learner, Curve]], x_name: str) -> str:
    return "".join(as_csv(curve_rows(curves, x_name))).removesuffix("\n")

"""The learn command."""

from argparse import Namespace
from typing import Any

from basisgui.cli import experiments, output
from basisgui.cli.options import given
from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.errors import InputError
from basisgui.core.learning.settings import Learning
from basisgui.core.selection.scored_fit import Failure
from basisgui.core.study.card import FeatureCard
from basisgui.core.study.evaluator import Evaluator
from basisgui.core.study.prediction import Prediction
from basisgui.core.study.training import Snapshot, train
from basisgui.core.text import counted, score_text

_ERRORS = {"best_rmse": "Best fit", "fixed_point_rmse": "TD fixed point", "learned_rmse": "Learned"}


def learn(arguments: Namespace) -> str:
    prediction = _prediction(arguments)
    for snapshot in train(Evaluator(), prediction):
        # A basis that cannot be used is refused at the first snapshot, before any learning.
        fits = [_record(snapshot, position) for position in range(len(prediction.cards))]
    if arguments.json:
        return output.as_json({"true_values": snapshot.process.values.tolist(), "fits": fits})

    rows = [["Basis", "Terms", "Step size", *_ERRORS.values()]]
    for fit in fits:
        errors = (score_text(fit[key]) for key in _ERRORS)
        rows.append([fit["spec"], str(fit["terms"]), f"{fit['step_size']:g}", *errors])
    world = prediction.learning.current
    method = "Gradient Monte Carlo" if world.monte_carlo else "TD(0)"
    length = f"{counted(world.episodes, 'episode')}, {counted(prediction.learning.runs, 'run')}"
    notes = (f"{fit['spec']}: {note}" for fit in fits for note in fit["notes"])
    heading = f"{method}, {length}. RMSE against the true values:\n"
    return "\n".join([heading, output.aligned(rows), *notes])


def _record(snapshot: Snapshot, position: int) -> dict[str, Any]:
    training = snapshot.trainings[position]
    if isinstance(training, Failure):
        raise InputError(training.message)
    return {
        "basis": training.basis.name,
        "spec": str(training.basis),
        "order": training.basis.order_if_any,
        "terms": training.features.shape[1],
        "step_size": training.step_size,
        "best_rmse": training.best_rmse,
        "fixed_point_rmse": training.fixed_point_rmse,
        "learned_rmse": snapshot.learned_rmse(position),
        "notes": [training.divergence] if training.divergence else [],
    }


def _prediction(arguments: Namespace) -> Prediction:
    learning = Learning.checked(**given(arguments, "world", "seed", "runs"))
    changes = given(arguments, "episodes", "length", "method")
    if learning.world == "grid" and changes.pop("method", "td") != "td":
        raise InputError("Monte Carlo needs episodes that end, as only the walk's do.")
    if learning.world == "walk" and "length" in changes:
        raise InputError("--length goes with the grid: a walk runs until it leaves.")
    cards = [
        FeatureCard.checked(basis=parse_basis(spec), step_size=arguments.step_size)
        for spec in experiments.specs(arguments)
    ]
    if not cards:
        raise InputError("Name a basis, as in --basis fourier:3.")
    learning = learning.with_world(learning.current.but(**changes))
    return Prediction.checked(learning=learning, cards=cards)

"""The learn command."""

from argparse import Namespace
from typing import Any

from basisgui.cli import report, settings
from basisgui.cli.options import given
from basisgui.core.errors import InputError
from basisgui.core.learning.settings import Learning
from basisgui.core.learning.training import Training
from basisgui.core.progress import steps
from basisgui.core.text import counted, score_text

_ERRORS = {"best_rmse": "Best fit", "fixed_point_rmse": "TD fixed point", "learned_rmse": "Learned"}


def learn(arguments: Namespace) -> str:
    learning = _learning(arguments)
    cards = settings.cards(arguments, step_size=arguments.alpha)
    world = learning.current
    process = world.process()
    fits: list[dict[str, Any]] = []
    for card in steps(cards):
        training = Training(learning, process, card.basis, card.step_size)
        training.finish()
        fits.append(
            report.basis_record(card.basis, world.dimension)
            | {
                "step_size": training.step_size,
                "best_rmse": training.best_rmse,
                "fixed_point_rmse": training.fixed_point_rmse,
                "learned_rmse": None if training.problem else training.errors[-1],
                "notes": [training.problem] if training.problem else [],
            }
        )
    if arguments.json:
        return report.as_json({"true_values": process.values.tolist(), "fits": fits})
    rows = [["Basis", "Terms", "Step size", *_ERRORS.values()]]
    for fit in fits:
        errors = (score_text(fit[key]) for key in _ERRORS)
        rows.append([fit["spec"], str(fit["terms"]), f"{fit['step_size']:g}", *errors])
    method = "Gradient Monte Carlo" if world.monte_carlo else "TD(0)"
    length = f"{counted(world.episodes, 'episode')}, {counted(learning.runs, 'run')}"
    notes = (f"{fit['spec']}: {note}" for fit in fits for note in fit["notes"])
    return "\n".join(
        [f"{method}, {length}. RMSE against the true values:\n", report.aligned(rows), *notes]
    )


def _learning(arguments: Namespace) -> Learning:
    learning = Learning.checked(world=arguments.world, seed=arguments.seed, runs=arguments.runs)
    changes = given(arguments, "episodes", "length", "method")
    if arguments.world == "grid" and changes.pop("method", "td") != "td":
        raise InputError("Monte Carlo needs episodes that end, as only the walk's do.")
    if arguments.world == "walk" and "length" in changes:
        raise InputError("--length goes with the grid: a walk runs until it leaves.")
    return learning.with_world(learning.current.but(**changes))

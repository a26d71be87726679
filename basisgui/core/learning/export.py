"""Features and their learned weights, as Python."""

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.tiles import EDGE, Tiles
from basisgui.core.data.domain import input_names
from basisgui.core.export.code import runnable
from basisgui.core.export.python import python
from basisgui.core.formula.expression import Name
from basisgui.core.learning.action_values import step_scales
from basisgui.core.learning.control import ControlTraining
from basisgui.core.learning.learner import Learner
from basisgui.core.learning.training import Training
from basisgui.core.models.linear_forms import weighted_features
from basisgui.core.text import counted, printable

# Tile coding, written feature by feature, would be too slow for a loop over steps.
_TILE_CODING = '''import numpy as np

TILES = {tiles}
TILINGS = {tilings}
# Each tiling is shifted by a share of a tile, and then needs one more tile along each input.
SHIFTS = np.arange(TILINGS) / TILINGS + {edge!r}
SIDES = TILES + (np.arange(TILINGS) > 0)
FIRSTS = np.cumsum(SIDES**2) - SIDES**2


weights = np.array([
{weights}])


def phi(x, y):
    """The features of one state: 1 for the tile of each tiling that holds it."""
    u = (float(x) + 1.2) / 1.7
    v = (float(y) + 0.07) / 0.14
    i = (TILES * u + SHIFTS).astype(int).clip(0, SIDES - 1)
    j = (TILES * v + SHIFTS).astype(int).clip(0, SIDES - 1)
    active = np.zeros(len(weights))
    active[FIRSTS + i * SIDES + j] = 1
    return active
'''
_FOR_GYMNASIUM = '''

def features(observation):
    """The features of an observation of gymnasium's MountainCar-v0."""
    return phi(*observation)


def act(observation):
    """The greedy action: 0 pushes left, 1 coasts and 2 pushes right."""
    return int(np.argmax(features(observation) @ weights))


# The step size of each feature, for learning with {traces} traces.
alpha = {alpha}
'''


def export_learned(training: Training, frame: int) -> str:
    """Return Python for the value function, with the first run's weights at a frame."""
    rmse = training.process.rmse(training.estimate(frame))
    header = [
        "Value function learned with basisgui.",
        training.learning.current.inputs_meaning,
        f"Basis {training.basis}, step size {training.step_size:g}.",
        f"RMSE {rmse:.6g} after {counted(int(training.episodes[frame]), 'episode')}.",
    ]
    return _module(training, header, training.weights_at(frame))


def export_driver(training: ControlTraining, frame: int) -> str:
    """Return Python for the car's features and greedy policy, by the first run's weights."""
    episodes = counted(int(training.episodes[frame]), "episode")
    header = [
        "Action values of the mountain car, learned with basisgui.",
        "x is the position and y the velocity. The weights have a column for each action.",
        f"Basis {training.basis}, {training.sarsa.method_title}, after {episodes}.",
    ]
    scales = step_scales(training.basis)
    alpha = f"np.full(len(weights), {training.step_size!r})"
    if (scales != 1).any():
        alpha = f"{training.step_size!r} * np.array([\n{_listed(scales)}])"
    basis = training.basis
    weights = training.weights_at(frame).T
    if not isinstance(basis, Tiles):
        module = _module(training, header, weights)
        return module + _FOR_GYMNASIUM.format(alpha=alpha, traces="accumulating")

    module = "".join(f"# {line}\n" for line in header) + _TILE_CODING.format(
        tiles=basis.order,
        tilings=basis.tilings,
        edge=EDGE,
        weights=_listed(weights),
    )
    return module + _FOR_GYMNASIUM.format(alpha=alpha, traces="replacing")


def _listed(numbers: Array) -> str:
    return "".join(f"    {row!r},\n" for row in numbers.tolist())


def _module(learner: Learner, header: list[str], weights: Array) -> str:
    """Return a module with phi, the weights, and their product f. Weights have a row per term."""
    domain = learner.domain
    variables = learner.basis.variables(domain, [Name(name) for name in input_names(len(domain))])
    # Only the features of the form are printed, so any weights will do for it.
    form = weighted_features(learner.basis, domain, np.ones(len(weights)), variables)
    return python(runnable(form), [printable(line) for line in header], weights.tolist())

"""A learned value function as Python."""

from basisgui.core.data.domain import input_names
from basisgui.core.export.code import runnable
from basisgui.core.export.python import python
from basisgui.core.formula.expression import Name
from basisgui.core.learning.training import Training
from basisgui.core.models.linear_forms import weighted_features
from basisgui.core.text import counted, printable


def export_learned(training: Training, frame: int) -> str:
    """Return Python for the value function, with the first run's weights at a frame."""
    frame = min(frame, len(training.weights) - 1)
    basis = training.basis
    weights = training.weights[frame]
    domain = training.process.domain
    variables = basis.variables(domain, [Name(name) for name in input_names(len(domain))])
    form = runnable(weighted_features(basis, domain, weights, variables))
    rmse = training.process.rmse(training.estimate(frame))
    header = [
        "Value function learned with basisgui.",
        training.learning.current.inputs_meaning,
        f"Basis {basis}, step size {training.step_size:g}.",
        f"RMSE {rmse:.6g} after {counted(int(training.episodes[frame]), 'episode')}.",
    ]
    return python(form, [printable(line) for line in header], weights.tolist())

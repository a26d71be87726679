"""scikit-learn's Gaussian processes as a careful user would set them up, and a cache of scores."""

import hashlib
import json
import warnings
from functools import partial
from importlib.metadata import version

import numpy as np

from tests.benchmarks.answers.trials import Score, score

# The Matérn smoothness ν of each peer; an infinite ν is the RBF kernel.
PEERS = {"rbf": np.inf, "matern": 2.5}
# Part of each cache key, so that a change here discards what was measured before it.
SETTINGS = {"restarts": 1, "length_bounds": (1e-3, 1e4), "noise_bounds": (1e-10, 10.0)}


def gaussian_process(inputs, values, nu):
    """A fitted process with a length scale per input and white noise, on standardised data."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.gaussian_process import GaussianProcessRegressor, kernels
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    lengths = np.ones(inputs.shape[1])
    if nu == np.inf:
        shape = kernels.RBF(lengths, SETTINGS["length_bounds"])
    else:
        shape = kernels.Matern(lengths, SETTINGS["length_bounds"], nu=nu)
    noise = kernels.WhiteKernel(0.1, SETTINGS["noise_bounds"])
    process = GaussianProcessRegressor(
        kernel=kernels.ConstantKernel() * shape + noise,
        normalize_y=True,
        n_restarts_optimizer=SETTINGS["restarts"],
        random_state=0,
    )
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        return make_pipeline(StandardScaler(), process).fit(inputs, values)


def peer_score(peer, trial, cache):
    """A peer's score on a trial, from the folder `cache` if these very numbers were seen before."""
    key = hashlib.sha256(repr((peer, SETTINGS, version("scikit-learn"))).encode())
    for array in trial:
        # Single precision, so that the last bit of a library's sine does not change the key.
        key.update(np.asarray(array, np.float32).tobytes())
    path = cache / f"{key.hexdigest()[:24]}.json"
    if path.exists():
        return Score(*json.loads(path.read_text()))

    method = partial(gaussian_process, nu=PEERS[peer])
    # A first small fit loads scikit-learn, which is no part of a fit's time.
    method(trial.inputs[:3], trial.values[:3])
    result = score(method, trial)
    cache.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(result))
    return result

"""One fit and the points at which it is judged, and how a method fares on it."""

import math
import time
from typing import NamedTuple

import numpy as np

from basisgui import InputError


class Trial(NamedTuple):
    inputs: np.ndarray
    values: np.ndarray
    # Where the answer is judged, and what it should be there.
    points: np.ndarray
    truth: np.ndarray
    # A new measurement at each point, which a prediction band should cover.
    measured: np.ndarray
    # What a miss is divided by: one number, or the truth itself for a relative error.
    scale: np.ndarray


class Score(NamedTuple):
    error: float
    seconds: float
    # The share of new measurements inside the 95% prediction band; NaN without a band.
    coverage: float
    spec: str


def score(method, trial):
    """The scaled RMS error, CPU time and coverage of `method(inputs, values)` on a trial."""
    start = time.process_time()
    try:
        answer = method(trial.inputs.copy(), trial.values.copy())
    except InputError as refusal:
        return Score(error=math.inf, seconds=math.nan, coverage=math.nan, spec=str(refusal))
    seconds = time.process_time() - start

    misses = (answer.predict(trial.points) - trial.truth) / trial.scale
    error = float(np.sqrt(np.mean(misses**2)))
    return Score(
        error=math.inf if math.isnan(error) else error,
        seconds=seconds,
        coverage=coverage(answer, trial),
        spec=getattr(answer, "spec", ""),
    )


def coverage(answer, trial):
    """The share of new measurements that the answer's 95% prediction band holds."""
    if not hasattr(answer, "bands"):
        return math.nan
    try:
        low, high = answer.bands(trial.points).prediction
    except InputError:
        return math.nan
    return float(np.mean((low <= trial.measured) & (trial.measured <= high)))


def geometric_mean(values):
    return float(np.exp(np.mean(np.log(values))))

"""Tunes the prior of a function of several inputs, by the most evidence.

The function is a sum of three parts: a plane, a curve in each input, and a joint part whose
kernel is the rational quadratic with a length scale per input. Their sizes and scales climb by
Newton's method on the restricted likelihood, with the average information in place of the Hessian
(Gilmour, Thompson and Cullis, 1995).
"""

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.places import Places
from basisgui.core.linalg.evidence import log_likelihood, noise
from basisgui.core.models.surface import WAVE_FREQUENCIES, squared_distances, waves
from basisgui.core.progress import steps

_MAX_STEPS, _MAX_RETREATS = 40, 6
# A step changes no logarithm by more than this, and the climb ends at a smaller gain than that.
_LONGEST_STEP, _LEAST_GAIN = 2.5, 0.05
_DAMPING = 0.3
# Beyond this log of a variance over the noise's, the covariance matrix is singular in float64.
_HIGHEST_LOG = 26.0
# The order ν of the Matérn spectrum of each input's own curve.
_CURVE_ORDER = 5.0


class _Belief(NamedTuple):
    """A normal prior on a logarithm: its mean, and deviations that inputs share and have alone."""

    mean: float
    own: float
    shared: float = 0.0
    start: float | None = None


# In the order of the settings. Variances are in units of the noise's, and lengths of the span.
_JOINT_VARIANCE = _Belief(mean=3, own=6, start=2.5)
_JOINT_SHAPE = _Belief(mean=1.5, own=1.5)
_PLANE_VARIANCE = _Belief(mean=2, own=5)
_INVERSE_SQUARED_LENGTH = _Belief(mean=-1, own=2.5, shared=1.3)
_CURVE_VARIANCE = _Belief(mean=-1, own=3, shared=4, start=1)
_CURVE_LENGTH = _Belief(mean=0, own=0.5, shared=0.5, start=-1.4)
# At the start, the inverse squared lengths add up to this.
_START_ROUGHNESS = 12.0
# Or to these multiples of it, if that is likelier, and it is less than this many times the inverse
# squared spacing of the places. Samples are not taken to fill more inputs than that.
_ROUGHER, _FINEST_START, _FILLED_INPUTS = (6, 36, 216), 4, 3
# An input is crowded if its middle half is so many times narrower than even places would make it.
_CROWDED, _NARROWEST_CROWD = 4.0, 1e-3


@dataclass(frozen=True, eq=False)
class Settings:
    """The prior of the function, as the logarithms of its sizes and scales."""

    logs: Array

    @property
    def joint_variance(self) -> float:
        return math.exp(self.logs[0])

    @property
    def shape(self) -> float:
        """α in the kernel (1 + r²/2α)^−α, which is Gaussian in the limit of a large α."""
        return math.exp(self.logs[1])

    @property
    def plane_variance(self) -> float:
        return math.exp(self.logs[2])

    @property
    def stretches(self) -> Array:
        """For each input, the factor that makes the kernel (1 + distance²)^−α."""
        return np.sqrt(self._per_input[0] / (2 * self.shape))

    @cached_property
    def spectrum(self) -> tuple[Array, Array]:
        """[input, wave]: each wave's variance, and its log's slope by the log of the length."""
        _, variances, lengths = self._per_input
        z = (lengths[:, None] * WAVE_FREQUENCIES) ** 2 / (2 * _CURVE_ORDER)
        shares = (1 + z) ** -(_CURVE_ORDER + 0.5)
        shares /= shares.sum(axis=1, keepdims=True)
        slopes = -(2 * _CURVE_ORDER + 1) * z / (1 + z)
        slopes -= (shares * slopes).sum(axis=1, keepdims=True)
        return 2 * variances[:, None] * shares, slopes

    def rougher(self, factor: Array | float) -> "Settings":
        """With the joint part's inverse squared lengths multiplied by the factor."""
        logs = self.logs.copy()
        logs[3:].reshape(3, -1)[0] += np.log(factor)
        return Settings(logs)

    @cached_property
    def _per_input(self) -> Array:
        return np.exp(self.logs[3:]).reshape(3, -1)


class Tuned(NamedTuple):
    settings: Settings
    # What the freedom to tune costs in evidence, and how many settings the samples determine.
    complexity: float
    dof: float


def tune(places: Places) -> Tuned:
    """The likeliest settings. The work grows as the cube of the number of places."""
    mean, precision, start = _hyperprior(len(places.units))
    terms = _Terms(places)

    def log_prior(logs: Array) -> float:
        return float(-(logs - mean) @ precision @ (logs - mean) / 2)

    # From too smooth a start, fine detail passes for noise and gives the climb no slope.
    finest = _FINEST_START * places.count ** (2 / min(len(places.units), _FILLED_INPUTS))
    factors = [1, *(factor for factor in _ROUGHER if factor * _START_ROUGHNESS < finest)]
    settings = [Settings(start).rougher(factor) for factor in factors]
    # Where most places crowd into a small part of an input, they show finer detail along it.
    quartiles = np.quantile(places.units, [0.25, 0.75], axis=1)
    crowding = 0.5 / np.maximum(quartiles[1] - quartiles[0], _NARROWEST_CROWD)
    crowding[quartiles[0] == quartiles[1]] = 1
    if crowding.max() > _CROWDED:
        settings += [each.rougher(np.maximum(crowding, 1) ** 2) for each in settings[:3]]
    starts = (_State(terms, each) for each in settings)
    state = max(starts, key=lambda each: each.log_likelihood)
    damping = _DAMPING
    for _ in steps(range(_MAX_STEPS)):
        logs = state.settings.logs
        height = state.log_likelihood + log_prior(logs)
        gradient, curvature = state.slopes()
        gradient -= precision @ (logs - mean)
        curvature += precision

        # Levenberg and Marquardt's damping shortens the step until it climbs.
        for _ in range(_MAX_RETREATS):
            step = np.linalg.solve(curvature + damping * np.eye(len(logs)), gradient)
            step /= max(1, np.abs(step).max() / _LONGEST_STEP)
            trial = _State(terms, Settings(np.minimum(logs + step, _HIGHEST_LOG)))
            gain = trial.log_likelihood + log_prior(trial.settings.logs) - height
            if gain > 0:
                state = trial
                damping /= 3
                break
            damping = 5 * damping + _DAMPING
        if not gain > _LEAST_GAIN:
            break

    # Laplace's approximation to the integral over the settings.
    narrowing = np.linalg.solve(curvature, precision)
    complexity = -log_prior(state.settings.logs) - np.linalg.slogdet(narrowing).logabsdet / 2
    return Tuned(state.settings, float(complexity), dof=len(mean) - float(narrowing.trace()))


@lru_cache(maxsize=32)
def _hyperprior(dimension: int) -> tuple[Array, Array, Array]:
    """The mean and the precision matrix of the settings' logarithms, and where they start."""
    from scipy.linalg import block_diag

    roughness = _INVERSE_SQUARED_LENGTH._replace(start=math.log(_START_ROUGHNESS / dimension))
    groups = [(belief, 1) for belief in (_JOINT_VARIANCE, _JOINT_SHAPE, _PLANE_VARIANCE)]
    groups += [(belief, dimension) for belief in (roughness, _CURVE_VARIANCE, _CURVE_LENGTH)]
    counts = [count for _, count in groups]
    covariance = block_diag(*(b.own**2 * np.eye(count) + b.shared**2 for b, count in groups))
    means = [float(belief.mean) for belief, _ in groups]
    starts = [float(b.mean if b.start is None else b.start) for b, _ in groups]
    return np.repeat(means, counts), np.linalg.inv(covariance), np.repeat(starts, counts)


class _Terms:
    """What does not change with the settings."""

    def __init__(self, places: Places) -> None:
        self.places = places
        self.centred = places.units - 0.5
        self.waves = waves(places.units).reshape(-1, places.count)
        self.right_sides = np.column_stack([np.ones(places.count), places.values])


class _State:
    """The restricted likelihood at some settings, with K the covariance of the values."""

    def __init__(self, terms: _Terms, settings: Settings) -> None:
        from scipy.linalg.lapack import dpotrf, dtrtrs

        self.terms, self.settings = terms, settings
        places, u = terms.places, terms.centred
        stretched = u * settings.stretches[:, None]
        self.base = 1 + squared_distances(stretched, stretched)
        self.log_base = np.log(self.base)
        self.joint = np.exp(settings.logs[0] - settings.shape * self.log_base)
        linear = terms.waves * np.sqrt(settings.spectrum[0].reshape(-1, 1))
        linear = np.vstack([linear, math.sqrt(settings.plane_variance) * u])
        covariance = linear.T @ linear
        covariance += self.joint
        covariance.flat[:: places.count + 1] += 1 / places.weights

        self.log_likelihood = -math.inf
        self.root, failed = dpotrf(covariance.T, lower=True, overwrite_a=True)
        if failed:
            return
        ones, values = dtrtrs(self.root, terms.right_sides, lower=True)[0].T
        residuals = values - ones * (ones @ values) / (ones @ ones)
        self.squares = float(residuals @ residuals) + 1e-300
        log_determinant = 2 * np.log(self.root.diagonal()).sum() + math.log(ones @ ones)
        self.log_likelihood = float(log_likelihood(places, self.squares) - log_determinant / 2)

    def slopes(self) -> tuple[Array, Array]:
        """The gradient by the settings' logarithms, and the average information."""
        from scipy.linalg.lapack import dpotri

        # P is K⁻¹ with the constant projected out.
        places = self.terms.places
        lower = dpotri(self.root, lower=True)[0]
        p = lower + lower.T
        p.flat[:: places.count + 1] /= 2
        sums = p.sum(axis=0)
        p -= np.outer(sums, sums / sums.sum())
        a = p @ places.values

        changes, traces = self._changes(p, a)
        variance, dof = noise(places, self.squares)
        gains = changes @ a / variance
        information = changes @ p @ changes.T / variance - np.outer(gains, gains) / dof
        return (gains - traces) / 2, information / 2

    def _changes(self, p: Array, a: Array) -> tuple[Array, Array]:
        """For K′, the derivative of K by each setting: the rows K′·a, and the traces of P·K′."""
        settings, u, joint = self.settings, self.terms.centred, self.joint
        by_distance = -settings.shape * joint / self.base
        by_shape = settings.shape * joint * (1 - self.log_base) + by_distance

        # (uᵢ − uⱼ)² is multiplied out, so that no n × n matrix is needed for each input.
        squared = settings.stretches[:, None] ** 2
        plain, first, second = ((a * u**k) @ by_distance for k in range(3))
        by_length = squared * (u**2 * plain - 2 * u * first + second)
        weighted = p * by_distance
        length_traces = 2 * squared * (u**2 * weighted.sum(axis=0) - u * (u @ weighted))

        variances, slopes = settings.spectrum
        flat = self.terms.waves
        by_input = flat.reshape(len(u), -1, len(a))
        wave_weights = variances * (by_input @ a)
        wave_traces = variances * np.einsum("wn,wn->w", flat @ p, flat).reshape(len(u), -1)

        changes = [
            [joint @ a, by_shape @ a, settings.plane_variance * (u @ a) @ u],
            by_length,
            np.einsum("dw,dwn->dn", wave_weights, by_input),
            np.einsum("dw,dwn->dn", wave_weights * slopes, by_input),
        ]
        traces = [
            [np.vdot(p, joint), np.vdot(p, by_shape), settings.plane_variance * np.vdot(u @ p, u)],
            length_traces.sum(axis=1),
            wave_traces.sum(axis=1),
            (wave_traces * slopes).sum(axis=1),
        ]
        return np.vstack(changes), np.concatenate(traces)

"""Linear action values Q(s, a) = w[a]·φ(s) with eligibility traces, for many agents side by side.

Each agent has a row of weights per action. Rows are numbered agent by agent, so a row names both
an agent and its action.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np

from basisgui.core.arrays import Array, Indices, Mask
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import ProductDesign
from basisgui.core.bases.fourier import Fourier
from basisgui.core.bases.tiles import Tiles
from basisgui.core.learning.mountain_car import ACTIONS, DOMAIN

_LOWS = np.array([[interval.low] for interval in DOMAIN])
_WIDTHS = np.array([[interval.width] for interval in DOMAIN])
# Postponed updates are made once traces have decayed this far; longer waits would lose digits.
_LEAST_DECAY = 1e-3


def feature_function(basis: Basis) -> Callable[[Array], Array]:
    """Return φ, which takes states to an array of shape (cars, m).

    It gives what the basis's own design gives, in far fewer calls for a few points.
    """
    design = basis.features(DOMAIN)
    if not isinstance(design, ProductDesign):
        return lambda states: np.ascontiguousarray(design.columns(list(states)).T)
    if isinstance(basis, Fourier):
        frequencies = np.pi * design.terms.index.T
        return lambda states: np.cos(_unit(states).T @ frequencies)

    of_x, of_v = design.factors
    are_alike = of_x.values(np.array([0.3])).tolist() == of_v.values(np.array([0.3])).tolist()
    if design.terms.further or not are_alike:
        return lambda states: np.ascontiguousarray(design.columns(list(states)).T)
    i, j = design.terms.index_by_input

    def products(states: Array) -> Array:
        # One call gives the factors of both inputs.
        factors = of_x.values(_unit(states).ravel()).T.reshape(2, states.shape[1], -1)
        return factors[0].take(i, axis=1) * factors[1].take(j, axis=1)

    return products


def step_scales(basis: Basis) -> Array:
    """Return each term's share of the step size: 1/‖c‖ for a Fourier term, and otherwise 1.

    This follows Konidaris, Osentoski and Thomas (2011).
    """
    if isinstance(basis, Fourier):
        frequencies = basis.terms(len(DOMAIN)).index
        return 1 / np.maximum(np.linalg.norm(frequencies, axis=1), 1)
    return np.ones(basis.features(DOMAIN).count)


def _unit(states: Array) -> Array:
    return (states - _LOWS) / _WIDTHS


class ActionValues(ABC):
    """The weights and the traces of every agent, which start at 0."""

    def __init__(self, basis: Basis, agents: int, trace_decay: float) -> None:
        shape = (agents, len(ACTIONS), basis.features(DOMAIN).count)
        self._w = np.zeros(shape)
        self._z = np.zeros(shape)
        self._trace_decay = trace_decay

    @abstractmethod
    def features(self, states: Array) -> Any:
        """Return the features of each agent's state, in the form that the other methods take."""

    @abstractmethod
    def q(self, features: Any) -> Array:
        """Return the value of each action, in an array of shape (agents, actions)."""

    @abstractmethod
    def learn(self, features: Any, rows: Indices, targets: Array, alpha: Array) -> None:
        """Move the value of each agent's action toward its target, along with its trace."""

    def weights(self, agent: int) -> Array:
        """Return a copy of an agent's weights, of shape (actions, m)."""
        return self._w[agent].copy()

    def end_episode(self, agent: int) -> None:
        """Clear an agent's traces."""
        self._w[agent] = self.weights(agent)
        self._z[agent] = 0

    def keep(self, agents: Mask) -> None:
        """Drop the other agents."""
        self._w = self._w[agents]
        self._z = self._z[agents]


class DenseValues(ActionValues):
    """For any features, with accumulating traces."""

    def __init__(self, basis: Basis, agents: int, trace_decay: float) -> None:
        super().__init__(basis, agents, trace_decay)
        self._phi = feature_function(basis)
        self._scales = step_scales(basis)

    def features(self, states: Array) -> Array:
        return self._phi(states)

    def q(self, features: Array) -> Array:
        return np.vecdot(self._w, features[:, None])

    def learn(self, features: Array, rows: Indices, targets: Array, alpha: Array) -> None:
        w = self._w.reshape(-1, features.shape[1])
        z = self._z.reshape(w.shape)
        delta = targets - np.vecdot(w.take(rows, axis=0), features)
        z[rows] = z.take(rows, axis=0) + features * self._scales
        self._w += (alpha * delta)[:, None, None] * self._z
        z *= self._trace_decay


class TileValues(ActionValues):
    """For tile coding, with replacing traces. A step touches only the active tiles.

    The true traces are decay·z, and the true weights are w + pending·z. So the decay of every
    trace, and the update of every weight, each change one number.
    """

    def __init__(self, basis: Tiles, agents: int, trace_decay: float) -> None:
        super().__init__(basis, agents, trace_decay)
        self._active = basis.active_terms(len(DOMAIN))
        # A product with these adds up the tilings, sooner than `sum` does.
        self._ones = np.ones(basis.tilings)
        self._decay = 1.0
        self._pending = np.zeros(agents)
        self._number_rows()

    def features(self, states: Array) -> Indices:
        return self._active(_unit(states))

    def q(self, features: Indices) -> Array:
        places = self._row_starts + features[:, None]
        weights = self._w.take(places) + self._pending[:, None, None] * self._z.take(places)
        return np.vecdot(weights, self._ones)

    def learn(self, features: Indices, rows: Indices, targets: Array, alpha: Array) -> None:
        places = self._row_starts.take(rows)[:, None] + features
        pending = self._pending[:, None]
        weights = self._w.take(places) + pending * self._z.take(places)
        delta = targets - np.vecdot(weights, self._ones)

        # Set the true traces of the active tiles to 1, leaving their true weights as they are.
        self._z.put(places, 1 / self._decay)
        self._w.put(places, weights - pending / self._decay)

        self._pending += self._decay * alpha * delta
        self._decay *= self._trace_decay
        if self._decay < _LEAST_DECAY:
            self._w += self._pending[:, None, None] * self._z
            self._z *= self._decay
            self._pending[:] = 0
            self._decay = 1.0

    def weights(self, agent: int) -> Array:
        return self._w[agent] + self._pending[agent] * self._z[agent]

    def keep(self, agents: Mask) -> None:
        super().keep(agents)
        self._pending = self._pending[agents]
        self._number_rows()

    def _number_rows(self) -> None:
        """Find where each row starts in the flattened weights."""
        starts = np.arange(0, self._w.size, self._w.shape[-1])
        self._row_starts = starts.reshape(-1, len(ACTIONS), 1)


def action_values(basis: Basis, agents: int, trace_decay: float) -> ActionValues:
    """Return the kind of action values that suits the basis."""
    if isinstance(basis, Tiles):
        return TileValues(basis, agents, trace_decay)
    return DenseValues(basis, agents, trace_decay)

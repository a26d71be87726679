"""Thirty runs of Sarsa(λ) on the mountain car, against a loop over steps on gymnasium."""

from functools import partial

import numpy as np

from basisgui.core.bases.catalogue import parse_basis
from basisgui.core.learning.sarsa import Agents, Sarsa
from tests import sarsa_loop
from tests.benchmarks.harness import Row


def against_gymnasium(spec, alpha, features, scales, random):
    sarsa = Sarsa(episodes=100, runs=30, seed=random.integers(1000))

    def ours():
        agents = Agents(sarsa, parse_basis(spec), [alpha])
        agents.advance(10**9)
        return agents.steps.sum()

    def peer():
        learn = partial(sarsa_loop.sarsa, features, alpha * scales, replacing="tiles" in spec)
        return np.sum([learn(starts)[0] for starts in sarsa.starts()])

    return ours, peer


ROWS = [
    Row(
        f"Mountain car, 30 runs, `{spec}`",
        "a numpy agent on gymnasium",
        target,
        partial(against_gymnasium, spec, *settings),
        rounds=1,
        # Rounding can send a run another way, so only the total of the steps is compared.
        tolerance=0.03,
    )
    for spec, target, settings in [
        ("fourier-q:3", 10, (0.01, *sarsa_loop.fourier(3))),
        ("tiles:8,tilings=8", 7, (0.125, sarsa_loop.tiles(8, 8), 1)),
    ]
]

"""Finds the least sum of squares of a typed model, from many starts.

Each round draws starts, descends from the best of them, and keeps the best end. Later rounds draw
one part of the formula afresh and keep the rest, which moves a stray peak or wave to where the
residuals show one.
"""

from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.fitting.typed.clues import Clues
from basisgui.core.fitting.typed.objective import Objective
from basisgui.core.fitting.typed.starts import draw_starts
from basisgui.core.formula.derivatives import STEPS
from basisgui.core.formula.expression import Apply, nodes
from basisgui.core.formula.functions import inputs_used
from basisgui.core.linalg.marquardt import Minima
from basisgui.core.linalg.subsets import Rows
from basisgui.core.progress import steps

# Starts are tried on the first so many rows, and the ends compared on the second.
_SEARCHED_ROWS = 160
CHECKED_ROWS = 4_000
# For each nonlinear parameter, up to the most that count: draws, and descents from the best.
_DRAWS = 96
_DESCENTS = 6
_MOST_COUNTED = 6
_MOST_ROUNDS = 24
# A pole between the samples must fit this many times better to be believed.
_POLE_HANDICAP = 2.0
# Sums of squares that differ by less than this share belong to the same minimum.
_SAME = 1e-6


class Best(NamedTuple):
    theta: Array
    # The sum of squares, with any handicap.
    cost: float


def search(objective: Objective, rows: Rows, clue_rows: Rows) -> Best:
    """Return the best θ for the rows; its cost is infinite if the model is never defined."""
    return _Search(objective, rows, clue_rows).run()


class _Search:
    def __init__(self, objective: Objective, rows: Rows, clue_rows: Rows) -> None:
        self._objective = objective
        self._rows = rows
        self._clue_rows = clue_rows
        self._random = np.random.default_rng(0)
        self._symbols = [p.symbol for p in objective.nonlinear]
        self._effort = min(len(self._symbols), _MOST_COUNTED)

    def run(self) -> Best:
        best = Best(np.ones(len(self._symbols)), np.inf)
        idle = 0
        for number in steps(range(_MOST_ROUNDS)):
            found = self._round(best, is_first=number == 0)
            idle += 1
            if found.cost < best.cost * (1 - _SAME):
                # Creeping along a valley is no reason to search on.
                if found.cost <= best.cost * 0.999:
                    idle = 0
                best = found
            if best.cost <= 100 * self._rows.round_off or idle >= self._patience(best):
                break
        return best

    def _round(self, best: Best, is_first: bool) -> Best:
        objective = self._objective
        clue_residuals = self._residuals(best, self._clue_rows)
        clues = Clues(objective.inputs, self._clue_rows, clue_residuals, self._random)
        size = max(_SEARCHED_ROWS, 32 * len(self._symbols))
        few = self._rows.subset(size, self._random, self._residuals(best, self._rows))
        typed = {p.symbol: p.start for p in objective.nonlinear if p.start is not None}
        if is_first and typed:
            starts = self._promising(clues, few, [typed])
        elif best.cost == np.inf:
            starts = self._promising(clues, few, [{}, {}, {}])
        else:
            values = dict(zip(self._symbols, best.theta.tolist(), strict=True))
            kept = [{s: values[s] for s in values.keys() - part} for part in self._parts()]
            starts = self._promising(clues, few, kept)

        # A few steps from many starts, more from fewer, and all the way from the best.
        ends = objective.descend(starts, few, iterations=6, tolerance=1e-4)
        starts = self._leaders(ends, few, count=3 + self._effort)
        ends = objective.descend(starts, few, iterations=15, tolerance=1e-6)
        starts = self._leaders(ends, few, count=3)
        found = self._finish(starts)
        return self._past_steps(found, clues)

    def _finish(self, starts: Array) -> Best:
        ends = self._objective.descend(starts, self._rows, iterations=40, tolerance=1e-9)
        costs = self._handicapped(ends, self._rows)
        return Best(ends.points[costs.argmin()], float(costs.min()))

    def _promising(self, clues: Clues, rows: Rows, kept: list[dict[str, float]]) -> Array:
        """The best draws, with an equal share for each set of parameters that is kept."""
        count = max(_DRAWS * self._effort // len(kept), 48)
        chosen = []
        for values in steps(kept):
            fixed = {symbol: np.full(count, value) for symbol, value in values.items()}
            draws = draw_starts(self._objective, clues, count, fixed)
            if self._objective.bounds is not None:
                draws = self._objective.bounds.clip(draws)
            scored = Minima(draws, self._objective.costs(draws, rows))
            chosen.append(
                self._leaders(scored, rows, max(_DESCENTS * self._effort // len(kept), 2))
            )
        return np.vstack(chosen)

    def _parts(self) -> list[set[str]]:
        """Sets of parameters to draw afresh: all, and those of some calls, powers and quotients."""
        symbols = set(self._symbols)
        parts = [symbols]
        for node in nodes(self._objective.tree):
            if isinstance(node, Apply) and node.head not in ("+", "-", "negative"):
                # Of a product, the factors that are sums, as in (1 + m·cos(vx))·cos(wx).
                sums = [f for f in node.arguments if isinstance(f, Apply) and f.head in ("+", "-")]
                for names in map(inputs_used, sums if node.head == "*" else [node]):
                    part = names & symbols
                    if part and part not in parts and names & set(self._objective.inputs):
                        parts.append(part)
        order = self._random.permutation(len(parts) - 1)[: 2 * _MOST_COUNTED]
        return [symbols, *(parts[index + 1] for index in order)]

    def _past_steps(self, best: Best, clues: Clues) -> Best:
        """Shift each parameter of a jump or a corner, which a descent cannot take past a sample."""
        for j in np.flatnonzero(stepped(self._objective, (*STEPS, "abs", "min", "max", "mod"))):
            for _ in range(8):
                far = draw_starts(self._objective, clues, 48, kept={})[:, j]
                shares = self._rows.size ** self._random.uniform(-1.1, 0, len(far))
                shares *= self._random.choice([-1, 1], len(far))
                trials = np.tile(best.theta, (len(far), 1))
                trials[:, j] += shares * (far - best.theta[j])
                if self._objective.bounds is not None:
                    trials = self._objective.bounds.clip(trials)
                scored = Minima(trials, self._objective.costs(trials, self._rows))
                found = self._finish(self._leaders(scored, self._rows, count=3))
                if not found.cost < best.cost * (1 - _SAME):
                    break
                best = found
        return best

    def _patience(self, best: Best) -> int:
        """How many rounds in a row may find nothing better: more if the residuals are not noise."""
        rounds = 1 + self._effort // 2
        if best.cost == np.inf:
            return 4
        rows, residuals = self._rows, self._residuals(best, self._rows)
        along = residuals[np.lexsort(rows.points)]
        is_noise = len(rows.points) == 1 and along[1:] @ along[:-1] < 0.3 * (along @ along)
        return rounds if is_noise else 2 * rounds

    def _leaders(self, ends: Minima, rows: Rows, count: int) -> Array:
        """The best few, without repeats."""
        order = np.argsort(ends.costs)[: 8 * count]
        points = ends.points[order]
        costs = self._handicapped(Minima(points, ends.costs[order]), rows)
        order = np.argsort(costs)
        is_new = np.append(True, costs[order[1:]] > costs[order[:-1]] * (1 + 10 * _SAME))
        return points[order[is_new][:count]]

    def _handicapped(self, ends: Minima, rows: Rows) -> Array:
        has_pole = self._objective.has_pole(ends.points, rows)
        with np.errstate(over="ignore"):
            return np.where(has_pole, _POLE_HANDICAP * ends.costs, ends.costs)

    def _residuals(self, best: Best, rows: Rows) -> Array:
        """Of the best model so far, or before there is one, of a constant."""
        if best.cost < np.inf:
            residuals = self._objective.project(best.theta[None], rows).residuals[0]
            if np.isfinite(residuals).all():
                return residuals
        return (rows.values - np.median(rows.values)) * rows.factors


def stepped(objective: Objective, heads: tuple[str, ...] = STEPS) -> Mask:
    """Return whether each nonlinear parameter is inside one of the given functions."""
    calls = [n for n in nodes(objective.tree) if isinstance(n, Apply) and n.head in heads]
    inside = set().union(*map(inputs_used, calls))
    return np.array([p.symbol in inside for p in objective.nonlinear], dtype=bool)

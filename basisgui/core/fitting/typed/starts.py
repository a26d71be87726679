"""Draws starting values that suit the formula and the samples, in whatever units.

Each draw picks two points p₀ and p₁ of the domain, then walks down the formula. It makes the
argument of a function change by about 1 between the points, puts an offset such as the b of x − b
at p₀, and gives the terms of a sum like sizes. So a peak is drawn at p₀ with a width of |p₁ − p₀|.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.fitting.typed.clues import Clues
from basisgui.core.fitting.typed.objective import Objective
from basisgui.core.formula.expression import Apply, Expression, Name, children, nodes
from basisgui.core.formula.functions import COMPARISONS, evaluate
from basisgui.core.formula.typed import Parameter

PERIODIC = ("sin", "cos", "tan")
# The sign that each argument has, in a sum or in the difference that decides a choice.
_SUMS = {"+": (1, 1), "-": (1, -1), "negative": (-1,)}
_CHOICES = dict.fromkeys((*COMPARISONS, "min", "max", "mod"), (1, -1))
_PRODUCTS = {"*": (1, 1), "/": (1, -1)}


class _Aim(NamedTuple):
    """What is wanted of a part of the formula, in each draw."""

    # p₀ and p₁: for each input, shape (draws, 2).
    points: Mapping[str, Array]
    # Its value at p₁; None if a factor elsewhere can make up for any size.
    size: Array | None = None
    # Whether the size is instead its change from p₀ to p₁, and whether that is an angle.
    is_change: bool = False
    is_angle: bool = False
    # Whether it is a term of the model itself, and so may have points of its own.
    is_outermost: bool = False


def draw_starts(objective: Objective, clues: Clues, count: int, kept: Mapping[str, Array]) -> Array:
    """Return `count` rows of θ. Parameters in `kept` have the values given there, one per row."""
    draws = _Draws(objective, clues, count, kept)
    with np.errstate(all="ignore"):
        draws.meet(objective.tree, _Aim(clues.pairs(count), clues.levels(count), is_outermost=True))
    return np.array([draws.values[p.symbol] for p in objective.nonlinear]).T


class _Draws:
    def __init__(
        self, objective: Objective, clues: Clues, count: int, kept: Mapping[str, Array]
    ) -> None:
        self.values = dict(kept)
        self._clues = clues
        self._random = clues.random
        self._count = count
        self._inputs = set(objective.inputs)
        self._linear = {p.symbol for p in objective.linear}
        self._parameters = {p.symbol: p for p in (*objective.linear, *objective.nonlinear)}
        self._names: dict[Expression, set[str]] = {}
        for node in nodes(objective.tree):
            own = {node.name} if isinstance(node, Name) else set()
            self._names[node] = own.union(*(self._names[child] for child in children(node)))

    def meet(self, node: Expression, aim: _Aim) -> None:
        """Draw the parameters in a part that have no value yet."""
        if not self._unknown(node):
            return
        aim = self._with_frequency(node, aim)
        if isinstance(node, Name):
            self._assign(self._parameters[node.name], aim)
            return
        assert isinstance(node, Apply)
        inner = _Aim(aim.points)
        if node.head in _SUMS:
            self._sum(_flattened(node, _SUMS), aim)
        elif node.head in _CHOICES:
            sides = _flattened(node, {node.head: _CHOICES[node.head]})
            self._sum(sides, aim._replace(is_outermost=False), must_cross=node.head != "mod")
        elif node.head in _PRODUCTS:
            self._product(_flattened(node, _PRODUCTS), aim)
        elif node.head == "^":
            self._power(node.arguments[0], node.arguments[1], aim._replace(is_outermost=False))
        elif node.head == "where":
            for part, wanted in zip(node.arguments, (inner, aim, aim), strict=True):
                self.meet(part, wanted)
        elif node.head in ("abs", "sqrt", "cbrt"):
            power = {"abs": 1, "sqrt": 2, "cbrt": 3}[node.head]
            size = None if aim.size is None else np.abs(aim.size) ** power
            self.meet(node.arguments[0], aim._replace(size=size, is_outermost=False))
        elif node.head.startswith("log"):
            self.meet(node.arguments[0], inner._replace(size=self._between(0.3, 30)))
        else:
            for argument in node.arguments:
                self.meet(argument, self._unit_change(aim, is_angle=node.head in PERIODIC))

    def _sum(
        self, terms: list[tuple[Expression, int]], aim: _Aim, must_cross: bool = False
    ) -> None:
        # Constants last, since an offset depends on what it is added to.
        for term, sign in sorted(terms, key=lambda each: not self._varies(each[0])):
            if not self._unknown(term):
                continue
            if aim.is_outermost:
                aim = aim._replace(points=self._clues.pairs(self._count))
            if aim.is_outermost and aim.size is not None:
                self.meet(term, aim)
                continue
            known = [(other, s) for other, s in terms if not self._unknown(other)]
            rest = sum((s * self._at(other, aim) for other, s in known), np.zeros((1, 2)))
            if not self._varies(term) and any(self._varies(other) for other, _ in known):
                crossing = 0.75 if sign < 0 or aim.is_change else 0.3
                size = self._offset(rest, crossing=1.0 if must_cross else crossing)
                self.meet(term, _Aim(aim.points, sign * size))
                continue

            # As large as the rest, or as the whole is meant to be.
            size = rest[:, 1] * self._comparable() * self._signs(negative=0.25)
            if aim.size is not None:
                is_own = aim.is_change | (size == 0) | self._chance(0.5)
                size = np.where(is_own, sign * aim.size, size)
                if known and aim.is_change:
                    size *= self._signs(negative=0.5)
            self.meet(term, aim._replace(size=np.where(size == 0, 1.0, size)))

    def _offset(self, rest: Array, crossing: float) -> Array:
        """A constant that makes the sum 0 at p₀ or near it, or else is as large as the rest."""
        change = rest[:, 1] - rest[:, 0]
        shift = change * self._random.uniform(-1, 1, self._count) * self._chance(0.4)
        like_rest = rest[:, 1] * self._comparable() * self._signs(negative=0.15)
        beyond = change * self._between(1, 30) * self._signs(negative=0.5) - rest[:, 0]
        elsewhere = np.where(self._chance(0.7), like_rest, beyond)
        return np.where(self._chance(crossing), shift - rest[:, 0], elsewhere)

    def _product(self, factors: list[tuple[Expression, int]], aim: _Aim) -> None:
        """One factor gives the product its size: a linear weight if there is one, or a constant."""

        def suitability(factor: Expression) -> tuple[bool, ...]:
            is_linear = bool(self._unknown(factor) & self._linear)
            # A wave comes first: its frequency must be nearly right, and it may share a parameter.
            is_wave = isinstance(factor, Apply) and factor.head in PERIODIC
            return not self._varies(factor), is_linear, isinstance(factor, Name), not is_wave

        *others, (last, power) = sorted(
            (each for each in factors if self._unknown(each[0])), key=lambda f: suitability(f[0])
        )
        is_shared = any(self._unknown(last) <= self._unknown(other) for other, _ in others)
        is_height = aim.is_outermost and power > 0 and not self._varies(last)
        if is_shared and is_height and self._random.random() < 0.6:
            # Such as K in K/(1 + (K/P − 1)·exp(−rx)), whose size the other factors may not settle.
            self.meet(last, aim)
        for factor, its_power in others:
            self.meet(factor, _Aim(aim.points, is_outermost=aim.is_outermost and its_power > 0))
        aim = aim._replace(is_outermost=aim.is_outermost and power > 0)
        if not self._unknown(last):
            return
        rest = np.ones((1, 2))
        for factor, its_power in factors:
            if not self._unknown(factor):
                rest = rest * self._at(factor, aim) ** its_power
        is_constant = not self._varies(last)
        if aim.size is None and not is_constant:
            self.meet(last, aim)
            return
        has_change = aim.is_change and is_constant and (rest[:, 0] != rest[:, 1]).any()
        wanted = self._between(0.3, 3) if aim.size is None else aim.size
        size = wanted / (rest[:, 1] - rest[:, 0] * has_change)
        self.meet(last, aim._replace(size=size**power))

    def _power(self, base: Expression, exponent: Expression, aim: _Aim) -> None:
        if self._varies(exponent) and not self._varies(base):
            # bˣ is exp(x·ln b).
            self.meet(exponent, self._unit_change(aim))
            values = self._at(exponent, aim)
            rate = self._signs(negative=0.5) * self._between(0.2, 4) / (values[:, 1] - values[:, 0])
            self.meet(base, _Aim(aim.points, np.exp(rate)))
            return
        self.meet(exponent, _Aim(aim.points, self._between(0.3, 5) * self._signs(negative=0.3)))
        if aim.size is not None:
            aim = aim._replace(size=np.abs(aim.size) ** (1 / self._at(exponent, aim)[:, 1]))
        self.meet(base, aim)

    def _unit_change(self, aim: _Aim, is_angle: bool = False) -> _Aim:
        size = self._between(0.2, 4) * self._signs(negative=0.0 if is_angle else 0.5)
        return _Aim(aim.points, size, is_change=True, is_angle=is_angle)

    def _with_frequency(self, node: Expression, aim: _Aim) -> _Aim:
        """An angle in one input turns at a rate that the samples show, or at least could show."""
        inputs = self._names[node] & self._inputs
        if not aim.is_angle or aim.size is None or len(inputs) != 1:
            return aim
        (name,) = inputs
        distance = aim.points[name][:, 1] - aim.points[name][:, 0]
        frequency = self._clues.frequencies(name, otherwise=np.abs(aim.size / distance))
        return aim._replace(size=np.sign(aim.size) * frequency * distance, is_angle=False)

    def _assign(self, parameter: Parameter, aim: _Aim) -> None:
        # With nothing to go by, it is a plain number, a length or a rate.
        points = list(aim.points.values())[self._random.integers(len(aim.points))]
        length = np.abs(points[:, 1] - points[:, 0])
        powers = self._random.choice([0, 0, 1, -1], self._count) * (length > 0)
        value = self._between(0.3, 3) * length**powers
        if aim.size is not None:
            value = np.where(np.isfinite(aim.size), aim.size, value)

        # Bring it inside its bounds: by its sign, or else to anywhere between them.
        low, high = parameter.low, parameter.high
        inside = low + np.abs(value) if high == np.inf else high - np.abs(value)
        if np.isfinite([low, high]).all():
            inside = self._random.uniform(low, high, self._count)
        for other in (-value, inside):
            value = np.where((low <= value) & (value <= high), value, other)
        self.values[parameter.symbol] = value

    def _at(self, node: Expression, aim: _Aim) -> Array:
        """The values of a known part at p₀ and p₁."""
        names = self._names[node] & self.values.keys()
        return evaluate(node, {**aim.points, **{n: self.values[n][:, None] for n in names}})

    def _unknown(self, node: Expression) -> set[str]:
        return (self._names[node] & self._parameters.keys()) - self.values.keys()

    def _varies(self, node: Expression) -> bool:
        return bool(self._names[node] & self._inputs)

    def _between(self, low: float, high: float) -> Array:
        """Evenly on a logarithmic scale."""
        return low * (high / low) ** self._random.random(self._count)

    def _comparable(self) -> Array:
        """A ratio of two terms: mostly within 10 either way, but sometimes a small correction."""
        return np.where(self._chance(0.8), self._between(0.1, 10), self._between(1e-4, 0.1))

    def _chance(self, probability: float) -> Mask:
        return self._random.random(self._count) < probability

    def _signs(self, negative: float) -> Array:
        return np.where(self._chance(negative), -1.0, 1.0)


def _flattened(
    root: Expression, signs: Mapping[str, tuple[int, ...]]
) -> list[tuple[Expression, int]]:
    """The terms of a sum with their signs, or the factors of a product with their powers."""
    parts = []
    pending = [(root, 1)]
    while pending:
        node, sign = pending.pop()
        if isinstance(node, Apply) and node.head in signs:
            pairs = zip(node.arguments, signs[node.head], strict=True)
            pending += reversed([(argument, sign * own) for argument, own in pairs])
        else:
            parts.append((node, sign))
    return parts

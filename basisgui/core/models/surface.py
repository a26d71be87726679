"""A smooth function of several inputs: a plane, waves in each input, and bumps about centres."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.core.data.domain import Domain, input_names
from basisgui.core.evaluation import in_blocks
from basisgui.core.formula.expression import Expression, apply, lift, total
from basisgui.core.models.model import ClosedForm, Model, Style
from basisgui.core.threads import threads_for

# Sines that vanish half a span beyond either end of the samples, and so are free at the ends.
WAVE_FREQUENCIES = np.pi / 2 * np.arange(1, 15)
_WAVE_START = -0.5
# Entries in one block of terms: small enough to stay in the processor's cache.
_BLOCK_ENTRIES = 1 << 17


def waves(units: Array) -> Array:
    """[input, wave, point], for points of shape (inputs, n) in the unit box."""
    angles = WAVE_FREQUENCIES[0] * (units - _WAVE_START)
    sines = np.zeros((len(WAVE_FREQUENCIES) + 1, *units.shape))
    sines[1] = np.sin(angles)
    # sin((k + 1)θ) = 2·cos θ·sin kθ − sin((k − 1)θ), which is far cheaper than a sine.
    doubled_cosines = 2 * np.cos(angles)
    for k in range(1, len(WAVE_FREQUENCIES)):
        np.multiply(doubled_cosines, sines[k], out=sines[k + 1])
        sines[k + 1] -= sines[k - 1]
    return sines[1:].swapaxes(0, 1)


def squared_distances(first: Array, second: Array) -> Array:
    """From each of the first points to each of the second; both have shape (inputs, n)."""
    distances = (-2 * first.T) @ second
    distances += np.einsum("dn,dn->n", first, first)[:, None]
    distances += np.einsum("dn,dn->n", second, second)
    return np.asarray(distances)


@dataclass(frozen=True, eq=False)
class SurfaceTerms:
    """The terms, as functions of points in the unit box."""

    # The waves in use, each by its input and its position among the frequencies.
    wave_inputs: Indices
    wave_numbers: Indices
    # A bump is (1 + Σ (stretch·(u − centre))²)^−shape. The centres have shape (inputs, bumps).
    centres: Array
    stretches: Array
    shape: float

    @property
    def count(self) -> int:
        return 1 + len(self.stretches) + len(self.wave_inputs) + self.centres.shape[1]

    def columns(self, units: Array) -> Array:
        """The constant, the inputs, the waves and the bumps at each point, shape (count, n)."""
        sines = waves(units)[self.wave_inputs, self.wave_numbers]
        return np.vstack([np.ones(units.shape[1]), units - 0.5, sines, self.bumps(units)])

    def bumps(self, units: Array) -> Array:
        """Shape (bumps, n)."""
        stretches = self.stretches[:, None]
        values = squared_distances(stretches * (self.centres - 0.5), stretches * (units - 0.5))
        np.log1p(values, out=values)
        values *= -self.shape
        return np.exp(values, out=values)


@dataclass(frozen=True, eq=False)
class SurfaceModel(Model):
    domain: Domain
    # The box that the terms see as the unit box.
    span: Domain
    terms: SurfaceTerms
    coefficients: Array

    def units(self, points: Coordinates) -> Array:
        """The points in the unit box, shape (inputs, n). An input that did not vary is ignored."""
        pairs = zip(self.span, points, strict=True)
        return np.array([span.unit(x) * (span.high > span.low) for span, x in pairs])

    def at(self, points: Coordinates) -> Array:
        size = max(_BLOCK_ENTRIES // self.term_count, 1024)
        with threads_for(self.term_count, len(points[0])):
            return in_blocks(lambda block: self.coefficients @ self.gradient(block), points, size)

    def gradient(self, points: Coordinates) -> Array:
        return self.terms.columns(self.units(points))

    def expression(self, inputs: Sequence[Expression], style: Style) -> ClosedForm:
        terms = self.terms
        varying = [axis for axis, span in enumerate(self.span) if span.high > span.low]
        lengths = [span.width / s for span, s in zip(self.span, terms.stretches, strict=True)]
        units = {a: (inputs[a] - self.span[a].low) / self.span[a].width for a in varying}

        features = [lift(1)]
        features += [units[a] - 0.5 if a in units else lift(0) for a in range(len(inputs))]
        for axis, number in zip(terms.wave_inputs, terms.wave_numbers, strict=True):
            angle = float(WAVE_FREQUENCIES[number]) * (units[axis] - _WAVE_START)
            features.append(apply("sin", angle))
        for centre in self._centres.T.tolist():
            squares = (((inputs[a] - centre[a]) / lengths[a]) ** 2 for a in varying)
            features.append(apply("^", total([lift(1), *squares]), -terms.shape))

        pairs = zip(self.coefficients.tolist(), features, strict=True)
        value = total(w * feature for w, feature in pairs)
        names = {u: self._unit_names[a] for a, u in units.items() if u is not inputs[a]}
        return ClosedForm(dimension=len(inputs), value=value, features=features, names=names)

    @property
    def labels(self) -> list[str]:
        names, terms = self._unit_names, self.terms
        pairs = zip(terms.wave_inputs, terms.wave_numbers, strict=True)
        return [
            "1",
            *(f"{name} − ½" for name in names),
            *(f"sin({number + 1}π(2{names[axis]} + 1)/4)" for axis, number in pairs),
            *(f"k({', '.join(f'{c:.6g}' for c in centre)})" for centre in terms.centres.T),
        ]

    @property
    def weights(self) -> Array:
        return self.coefficients.copy()

    @property
    def term_count(self) -> int:
        return self.terms.count

    @property
    def scaling(self) -> str:
        names = self._unit_names
        inputs = zip(names, input_names(len(names)), self.span, strict=True)
        units = [f"{u} = ({x} − {s.low:.12g})/{s.width:.12g}" for u, x, s in inputs]
        stretches = zip(self.terms.stretches**2, names, strict=True)
        squares = " + ".join(f"{s:.6g}({u} − c{i + 1})²" for i, (s, u) in enumerate(stretches))
        kernel = f"k(c) = (1 + {squares})^−{self.terms.shape:.6g}"
        return ", ".join([*units, kernel]).replace("− -", "+ ")

    @property
    def _unit_names(self) -> list[str]:
        return [name.translate(str.maketrans("xy", "uv")) for name in input_names(len(self.span))]

    @property
    def _centres(self) -> Array:
        """In the inputs' units."""
        pairs = zip(self.span, self.terms.centres, strict=True)
        return np.array([span.low + span.width * u for span, u in pairs])

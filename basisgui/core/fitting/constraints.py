"""The points that a fit must meet and the shape that it must have, from text to the solver."""

from dataclasses import dataclass

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.design import Design
from basisgui.core.data.domain import Domain
from basisgui.core.data.variable import Variable
from basisgui.core.errors import InputError
from basisgui.core.formula.reading import read_number
from basisgui.core.limits import MAX_MAGNITUDE
from basisgui.core.linalg.constraints import Equalities
from basisgui.core.linalg.shapes import Bend, Shape
from basisgui.core.models.transformed import Scales
from basisgui.core.models.transforms.linear import LINEAR
from basisgui.core.models.transforms.transform import Transform
from basisgui.core.text import counted

# The origin, in any number of inputs.
ORIGIN = "0:0"
NO_SHAPE = "any"
# For each shape, the order of the derivative whose sign it fixes, and that sign.
SHAPES = {"rising": (1, 1), "falling": (1, -1), "convex": (2, 1), "concave": (2, -1)}
# The most terms that can be held to a shape. The work grows as their cube.
_MAX_SHAPED_TERMS = 600
# Beyond two inputs a breach must be searched for, at a cost that grows with terms times inputs.
_MAX_TERMS_TIMES_INPUTS = 2000
_TERMS_IN_ANY_INPUTS = 150
# A curvature in every direction needs a Hessian at each point of that search.
_MAX_CURVED_TERMS_TIMES_INPUTS = 500
# Minimax needs many more rounds.
_MAX_MINIMAX_TERMS = 200
_MAX_MINIMAX_TERMS_IN_MANY_INPUTS = 60


@dataclass(frozen=True, eq=False)
class Constraints:
    """On the scales that the fit is made on."""

    # Shape (inputs, n), and the value at each.
    points: Array
    values: Array
    bends: tuple[Bend, ...]
    # What was asked, to end the sentence "No fit can …".
    wording: str

    def equalities(self, design: Design) -> Equalities:
        if not len(self.values):
            return Equalities.none(design.count)
        with np.errstate(all="ignore"):
            rows = design.checked_columns(list(self.points)).T
        if not (np.abs([*rows.flat, *self.values]) <= MAX_MAGNITUDE).all():
            raise InputError(f"The fit cannot {self.wording}: that is too far from the samples.")
        return Equalities(rows=rows, values=self.values)

    def shape(self, design: Design, domain: Domain, is_minimax: bool = False) -> Shape | None:
        self.check_size(design.count, len(domain), is_minimax)
        return Shape(self.bends, domain, design) if self.bends else None

    def check_size(self, terms: int, dimension: int, is_minimax: bool = False) -> None:
        """Refuse a fit that has too many terms to be held to the shape."""
        limits = [_MAX_SHAPED_TERMS]
        setting = ""
        if is_minimax:
            limits.append(
                _MAX_MINIMAX_TERMS if dimension <= 2 else _MAX_MINIMAX_TERMS_IN_MANY_INPUTS
            )
            setting += " under loss=max"
        if dimension > 2:
            limits.append(max(_MAX_TERMS_TIMES_INPUTS // dimension, _TERMS_IN_ANY_INPUTS))
            setting += f" in {dimension} inputs"
            if any(bend.axis is None for bend in self.bends):
                limits.append(_MAX_CURVED_TERMS_TIMES_INPUTS // dimension)
        most = min(limits)
        if self.bends and terms > most:
            raise InputError(
                f"This fit has {terms:,} terms, and can be held to a shape with "
                f"{most} at most{setting}."
            )


def checked_through(text: str) -> str:
    """Return points such as "0:0;1:2.5" without spaces, if they can be read."""
    text = ";".join(filter(None, "".join(text.split()).split(";")))
    if text == "origin":
        return ORIGIN
    for point in filter(None, text.split(";")):
        if ":" not in point:
            raise InputError(f"Write the point '{point[:40]}' as X:Y, such as 0:0 or 25:1.5.")
        for number in point.split(":"):
            _coordinate(number, is_date=True)
    return text


def through_words(text: str) -> str:
    """Return a few words for the points, such as "through (25, 1.5)"."""
    points = text.split(";")
    if len(points) > 1:
        return f"through {len(points)} points"
    return "through the origin" if text == ORIGIN else f"through ({text.replace(':', ', ')})"


def checked_shape(text: str) -> str:
    """Return a shape such as "rising+concave", or one for each input joined by "/"."""
    text = "".join(text.split()).lower() or NO_SHAPE
    for part in text.split("/"):
        if part == NO_SHAPE:
            continue
        names = part.split("+")
        if unknown := [name for name in names if name not in SHAPES]:
            raise InputError(f"Unknown shape '{unknown[0][:40]}': choose from {', '.join(SHAPES)}.")
        if len({SHAPES[name][0] for name in names}) < len(names):
            raise InputError(f"A fit cannot be {' and '.join(names[:3])}: choose one of them.")
    return text


def constraints_of(
    through: str, shape: str, inputs: tuple[Variable, ...], scales: Scales, output: Variable
) -> Constraints:
    """Return the constraints that are given in the user's units, on the fit's scales."""
    points = _points(through, inputs)
    transforms = (*scales.inputs, scales.output)
    for row, variable, transform in zip(points, (*inputs, output), transforms, strict=True):
        ends = [*row, *variable.range]
        if not transform.admits(min(ends), max(ends)):
            raise InputError(
                f"The fit cannot pass through {through[:40]}: the {transform.name} scale of "
                f"{variable.name[:40]} needs {transform.needs}."
            )
        row[:] = transform.forward(row)

    demands = []
    if through:
        demands.append(f"pass through {' and '.join(through[:60].split(';'))}")
    if shape != NO_SHAPE:
        demands.append(f"be {shape.replace('+', ' and ')}")
    return Constraints(
        points=points[:-1],
        values=points[-1],
        bends=_bends(shape, inputs, scales, output),
        wording=" and ".join(demands),
    )


def _points(through: str, inputs: tuple[Variable, ...]) -> Array:
    """Return a row for each input and one for the output, with a column for each point."""
    dimension = len(inputs)
    are_dates = [*(variable.is_date for variable in inputs), False]
    points = []
    for text in filter(None, through.split(";")):
        parts = ["0"] * (dimension + 1) if text == ORIGIN else text.split(":")
        if dimension > 1 and len(parts) == 2:
            parts = [*parts[0].split("/"), parts[1]]
        if len(parts) != dimension + 1:
            raise InputError(
                f"With {counted(dimension, 'input')}, a point is {dimension + 1} numbers joined by "
                f"colons, but '{text[:40]}' is not."
            )
        points.append(list(map(_coordinate, parts, are_dates)))
    return np.array(points).reshape(-1, dimension + 1).T


def _coordinate(text: str, is_date: bool) -> float:
    from basisgui.core.tables.dates import parse_date

    day = parse_date(text) if is_date else None
    return read_number(text) if day is None else day


def _bends(
    shape: str, inputs: tuple[Variable, ...], scales: Scales, output: Variable
) -> tuple[Bend, ...]:
    parts = shape.split("/")
    is_joint = len(parts) == 1 and len(inputs) > 1
    if len(parts) == 1:
        parts *= len(inputs)
    if len(parts) != len(inputs):
        given = counted(len(parts), "shape")
        raise InputError(f"There are {given} for {counted(len(inputs), 'input')}.")

    bends = []
    for axis, (part, transform) in enumerate(zip(parts, scales.inputs, strict=True)):
        for name in [] if part == NO_SHAPE else part.split("+"):
            order, sign = SHAPES[name]
            if order == 1:
                sign *= _direction(transform, inputs[axis]) * _direction(scales.output, output)
                bends.append(Bend(order, sign, axis))
            elif scales.output is not LINEAR:
                raise InputError(f"A fit can be kept {name} only on a linear output scale.")
            elif not is_joint:
                untransformed = None if transform is LINEAR else transform.inverse
                bends.append(Bend(order, sign, axis, untransformed))
            elif transform is not LINEAR:
                raise InputError(
                    f"With a {transform.name} scale a surface can be kept {name} only along each "
                    f"input: write shape={'/'.join([name] * len(inputs))}."
                )
            elif axis == 0:
                bends.append(Bend(order, sign, axis=None))

    # A square or a reciprocal turns back at 0, so the fit must stay on the values' side of it.
    changes = np.diff(scales.output.inverse(np.array([-2.0, -1.0, 1.0, 2.0])))
    if bends and changes.min() <= 0 <= changes.max():
        bends.append(Bend(order=0, sign=np.sign(sum(output.range)) or 1, axis=0))
    return tuple(bends)


def _direction(transform: Transform, variable: Variable) -> int:
    """Return 1 if the transform rises over the variable's range, and −1 if it falls."""
    inside = sum(variable.range) / 2 or 1.0
    return int(np.sign(transform.slope(np.array([inside]))[0]))

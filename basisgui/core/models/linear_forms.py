"""Builds the one expression for a linear model, in a form that keeps its accuracy."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from basisgui.core.arrays import EPSILON, Array
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design, ProductDesign, contract
from basisgui.core.bases.piecewise import Piecewise
from basisgui.core.bases.polynomials import Polynomials, raised
from basisgui.core.bases.spline import BSplines
from basisgui.core.bases.symmetric import Symmetric, combined_expressions
from basisgui.core.data.domain import Domain, Interval
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Apply, Expression, lift, total
from basisgui.core.models import lookup, monomials
from basisgui.core.models.lookup import NamedFormula
from basisgui.core.models.model import ClosedForm, Style

# Powers of t may be this much larger than the weights that they add up to: three digits lost.
_TOLERABLE_GROWTH = 1e3
# Code saves the scaling if powers of the inputs themselves lose less than one digit,
_PLAIN_GROWTH = 8
# and if they stay within this factor of 1, far inside the range of a float.
_PLAIN_RANGE = 1e15


def linear_form(
    basis: Basis,
    domain: Domain,
    design: Design,
    coefficients: Array,
    inputs: Sequence[Expression],
    style: Style,
) -> ClosedForm:
    """The weighted sum of the design's terms, as briefly and as accurately as it can be written."""
    if isinstance(basis, Symmetric):
        return _symmetric_form(basis, domain, coefficients, inputs, style)
    weights = _without_round_off(design, coefficients)
    variables = basis.variables(domain, inputs)
    short = _short_form(basis, design, weights, inputs, variables, style)
    if short is None:
        return weighted_features(basis, domain, weights, variables)
    features = basis.expressions(domain, variables) if style.with_features else []
    return ClosedForm(len(domain), short.value, features, _named(variables, "uv") | short.names)


def _short_form(
    basis: Basis,
    design: Design,
    weights: Array,
    inputs: Sequence[Expression],
    variables: list[Expression],
    style: Style,
) -> NamedFormula | None:
    """Return the sum by Horner's scheme, from a table or by pieces; None if it has no such form."""
    if not isinstance(design, ProductDesign):
        return None
    if basis.is_polynomial:
        value, scaled = _polynomial(design, weights, inputs, style)
        return NamedFormula(value, names=_named(scaled, "ts"))
    if not style.brief and (table := _by_table(design, weights, variables)):
        return table
    if isinstance(design.factors[-1], Piecewise):
        return NamedFormula(_by_pieces(design, design.tensor(weights), variables), names={})
    return None


def _symmetric_form(
    basis: Symmetric,
    domain: Domain,
    coefficients: Array,
    inputs: Sequence[Expression],
    style: Style,
) -> ClosedForm:
    """The whole basis's form, with weights that are symmetric."""
    mirrored = basis.mirrored(domain)
    combination = basis.design(domain).combination
    design = basis.whole.design(mirrored)
    form = linear_form(basis.whole, mirrored, design, coefficients @ combination, inputs, style)
    return replace(form, features=combined_expressions(combination, form.features))


def weighted_features(
    basis: Basis, domain: Domain, weights: Array, variables: Sequence[Expression]
) -> ClosedForm:
    """The plain sum of each feature times its weight, in the basis's own variables."""
    features = basis.expressions(domain, variables)
    value = total(w * feature for w, feature in zip(weights.tolist(), features, strict=True))
    return ClosedForm(len(domain), value, features, names=_named(variables, "uv"))


def _named(variables: Sequence[Expression], letters: str) -> dict[Expression, str]:
    """Return a name for each variable that is more than an input: u and v, or u1, u2, …"""
    names = list(letters)
    if len(variables) > 2:
        names = [f"{letters[0]}{i + 1}" for i in range(len(variables))]
    return {v: name for v, name in zip(variables, names, strict=False) if isinstance(v, Apply)}


def _without_round_off(design: Design, weights: Array) -> Array:
    """Weights that are only round-off would clutter the formula."""
    if design.unscaled:
        return weights
    return np.where(np.abs(weights) > 4 * EPSILON * np.abs(weights).max(), weights, 0)


def _by_table(
    design: ProductDesign, weights: Array, variables: list[Expression]
) -> NamedFormula | None:
    """None unless it is a spline of many pieces, in one input or two."""
    splines = [factors for factors in design.factors if isinstance(factors, BSplines)]
    if len(splines) not in (1, 2) or splines[0].intervals < lookup.LEAST_PIECES:
        return None
    if splines[0].degree == 0:
        return None
    if len(splines) == 1:
        return lookup.even_pieces(splines[0], weights, variables[0])
    return lookup.patches(splines, design.tensor(weights), variables)


def _by_pieces(design: ProductDesign, tensor: Array, variables: list[Expression]) -> Expression:
    """Each factor of the first input times a series in the rest: far shorter than term by term."""
    pieces = [factors for factors in design.factors if isinstance(factors, Piecewise)]
    short = [form for f, u in zip(pieces, variables, strict=True) if (form := f.compact(u))]
    if short:
        tensor = contract(tensor, [matrix for matrix, _ in short])
        functions = [formulas for _, formulas in short]
    else:
        functions = [each.expressions(u) for each, u in zip(pieces[:-1], variables, strict=False)]

    def series(weights: Array) -> Expression:
        if weights.ndim == 0:
            return lift(float(weights))
        if weights.ndim == 1 and not short:
            return pieces[-1].series(weights, variables[-1])
        rows = zip(functions[tensor.ndim - weights.ndim], weights, strict=True)
        return total(series(row) * function for function, row in rows if row.any())

    return series(tensor)


def _polynomial(
    design: ProductDesign, weights: Array, inputs: Sequence[Expression], style: Style
) -> tuple[Expression, list[Expression]]:
    """Horner's scheme in the inputs, or in inputs scaled to about [−1, 1], and those variables.

    At high orders the powers of t cancel ruinously. The scheme then multiplies by 2·(t − aₖ) in
    place of t, with the aₖ spread over the interval. That is as stable as Clenshaw's recurrence,
    and unlike it needs no variables, so it also fits a spreadsheet cell.
    """
    write = monomials.horner_scheme if style.nested else monomials.sum_of_powers
    unscaled = [(0.0, 1.0)] * len(inputs)
    if style.plain:
        polynomial, growth = _in_powers(design, weights, unscaled)
        if not np.isfinite(list(polynomial.values())).all():
            raise InputError("The coefficients of plain powers overflow.")
        return write(polynomial, inputs), list(inputs)

    # Each choice of a centre and a unit for every input, with the growth that it is allowed.
    centred = [_round_scaling(span) for span in design.domain]
    choices = [(centred, _TOLERABLE_GROWTH)]
    decades = sum(abs(math.log10(max(map(abs, span)) or 1)) for span in design.domain)
    if style.nested and decades * max(design.shape) < math.log10(_PLAIN_RANGE):
        choices.insert(0, (unscaled, _PLAIN_GROWTH))
        if style.root is not None:
            choices.insert(0, ([(style.root, 1.0)], _TOLERABLE_GROWTH))
    for scalings, allowed in choices:
        polynomial, growth = _in_powers(design, weights, scalings)
        scaled = [(x - centre) / unit for x, (centre, unit) in zip(inputs, scalings, strict=True)]
        if growth <= allowed:
            return write(_without_dust(polynomial, weights), scaled), scaled

    stretched = [2 * t for t in scaled]
    changes, multipliers = [], []
    for axis, (factors, span) in enumerate(zip(design.factors, design.domain, strict=True)):
        degrees = design.terms.index[weights != 0, axis]
        nodes = _spread(factors.count)
        steps = [stretched[axis] - 2 * a for a in nodes]
        is_symmetric = centred[axis][0] == 0 and len(set(degrees % 2)) == 1
        if is_symmetric:
            nodes, steps = _paired(stretched[axis], factors.count, is_odd=bool(degrees[0] % 2))
        change = _into_nested(factors, span, *centred[axis], nodes, stretch=2.0)
        if is_symmetric:
            # The factors of the other parity get nothing but round-off.
            change[:, 1 - degrees[0] % 2 :: 2] = 0
        changes.append(change)
        multipliers.append(steps)
    polynomial = monomials.in_other_factors(design.terms.index, weights, changes)
    return monomials.newton_scheme(polynomial, multipliers=multipliers), stretched


def _paired(stretched: Expression, count: int, is_odd: bool) -> tuple[Array, list[Expression]]:
    """Nodes in pairs ±a, after 0 if odd, and their multipliers: one for each pair, in t²."""
    square = stretched**2
    nodes = [0.0] * is_odd
    multipliers = [stretched] * is_odd
    for a_squared in (1 + _spread(count // 2 + 1)) / 2:
        nodes += [math.sqrt(a_squared), -math.sqrt(a_squared)]
        multipliers += [square - 4 * a_squared, lift(1)]
    return np.array(nodes[:count]), multipliers


def _in_powers(
    design: ProductDesign, weights: Array, scalings: Sequence[tuple[float, float]]
) -> tuple[monomials.Polynomial, float]:
    """The polynomial in powers of (x − centre)/unit, and how its terms outgrow the weights."""
    changes = []
    reaches = []
    with np.errstate(all="ignore"):
        for factors, span, (centre, unit) in zip(
            design.factors, design.domain, scalings, strict=True
        ):
            changes.append(_into_nested(factors, span, centre, unit, np.zeros(factors.count), 1.0))
            reaches.append(np.abs(np.array(span) - centre).max() / unit)
        polynomial = monomials.in_other_factors(design.terms.index, weights, changes)
        size = sum(
            abs(coefficient) * math.prod(reaches[axis] ** degree for axis, degree in monomial)
            for monomial, coefficient in polynomial.items()
        )
    return polynomial, float(size / (np.abs(weights).sum() or 1))


def _without_dust(polynomial: monomials.Polynomial, weights: Array) -> monomials.Polynomial:
    """Without a constant that is only round-off, as it is for a fit through 0."""
    if abs(polynomial.get((), 0.0)) <= 4 * EPSILON * np.abs(weights).sum():
        return polynomial | {(): 0.0}
    return polynomial


def _into_nested(
    factors: object, span: Interval, centre: float, half: float, nodes: Array, stretch: float
) -> Array:
    """Row k: factor k in the products N₀ = 1, Nⱼ₊₁ = stretch·(t − aⱼ)·Nⱼ."""
    assert isinstance(factors, Polynomials)
    scale, shift = 2 * half / span.width, 2 * (centre - span.low) / span.width - 1
    return factors.rewritten(
        lambda row: scale * (raised(row) / stretch + nodes * row) + shift * row
    )


def _round_scaling(span: Interval) -> tuple[float, float]:
    """A centre and half-width with few digits, so that they print exactly."""
    digits = 2 - math.floor(math.log10(span.width))
    return round(span.low + span.width / 2, digits), round(span.width / 2, digits)


def _spread(count: int) -> Array:
    """Chebyshev points in Leja's order: each as far as can be from those before it."""
    candidates = np.cos(np.linspace(0, np.pi, 4 * count + 1)).round(2 * len(str(count)) + 1)
    distance, chosen = np.ones_like(candidates), []
    for _ in range(count):
        chosen.append(candidates[distance.argmax()])
        distance *= 2 * np.abs(candidates - chosen[-1])
    return np.array(chosen)

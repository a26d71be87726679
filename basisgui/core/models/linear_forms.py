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
from basisgui.core.bases.symmetric import Symmetric, combined_expressions
from basisgui.core.data.domain import Domain, Interval
from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Apply, Expression, lift, total
from basisgui.core.models import monomials
from basisgui.core.models.model import ClosedForm, Style

# Powers of t may be this much larger than the weights that they add up to: three digits lost.
_TOLERABLE_GROWTH = 1e3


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
    form = weighted_features(basis, domain, weights, variables)
    if not isinstance(design, ProductDesign):
        return form
    if basis.is_polynomial:
        value, scaled = _polynomial(design, weights, inputs, style.plain, style.nested)
        return replace(form, value=value, names=form.names | _named(scaled, "ts"))
    if isinstance(design.factors[-1], Piecewise):
        return replace(form, value=_by_pieces(design, design.tensor(weights), variables))
    return form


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
    names = (
        letters if len(variables) <= 2 else [f"{letters[0]}{i + 1}" for i in range(len(variables))]
    )
    return {v: name for v, name in zip(variables, names, strict=False) if isinstance(v, Apply)}


def _without_round_off(design: Design, weights: Array) -> Array:
    """Weights that are only round-off would clutter the formula."""
    if design.unscaled:
        return weights
    return np.where(np.abs(weights) > 4 * EPSILON * np.abs(weights).max(), weights, 0)


def _by_pieces(design: ProductDesign, tensor: Array, variables: list[Expression]) -> Expression:
    """Each factor of the first input times a series in the rest: far shorter than term by term."""
    pieces = [factors for factors in design.factors if isinstance(factors, Piecewise)]
    short = [form for f, u in zip(pieces, variables, strict=True) if (form := f.compact(u))]
    if short:
        tensor, functions = contract(tensor, [form[0] for form in short]), [f[1] for f in short]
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
    design: ProductDesign, weights: Array, inputs: Sequence[Expression], plain: bool, nested: bool
) -> tuple[Expression, list[Expression]]:
    """Horner's scheme in inputs scaled to about [−1, 1].

    At high orders the powers of t cancel ruinously. The scheme then multiplies by 2·(t − aₖ) in
    place of t, with the aₖ spread over the interval. That is as stable as Clenshaw's recurrence,
    and unlike it needs no variables, so it also fits a spreadsheet cell.
    """
    scalings = [(0.0, 1.0) if plain else _round_scaling(span) for span in design.domain]
    scaled = [(x - centre) / half for x, (centre, half) in zip(inputs, scalings, strict=True)]
    for stretch in (1.0, 2.0):
        nodes = [np.zeros(size) if stretch == 1 else _spread(size) for size in design.shape]
        axes = zip(design.factors, design.domain, scalings, nodes, strict=True)
        with np.errstate(all="ignore"):
            changes = [_into_nested(f, span, *scaling, a, stretch) for f, span, scaling, a in axes]
            polynomial = monomials.in_other_factors(design.terms.index, weights, changes)
            size = np.abs(list(polynomial.values())).sum()
        if plain or size <= _TOLERABLE_GROWTH * np.abs(weights).sum():
            break
    if not np.isfinite(size):
        raise InputError("The coefficients of plain powers overflow.")
    if stretch == 1 and not nested:
        return monomials.sum_of_powers(polynomial, variables=scaled), scaled
    stretched = [stretch * t for t in scaled]
    multipliers = [[t - stretch * a for a in at] for t, at in zip(stretched, nodes, strict=True)]
    return monomials.nested(polynomial, multipliers=multipliers), stretched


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

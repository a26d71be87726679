"""A fit as an equation to read: a few digits of each weight, and the basis spelled out."""

import re

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.data.domain import input_names
from basisgui.core.fitting.inference.significance import in_names
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.typed.family import TypedFormula
from basisgui.core.models.linear import LinearModel
from basisgui.core.models.rational import RationalModel
from basisgui.core.text import counted, without_unit

DIGITS = 4
# An equation in the user's own names is one that may be copied by hand.
_NAMED_DIGITS = 6
# A term that is a smaller share of the fit than this is only round-off.
_ROUND_OFF = 1e-11
_CHECKED_SAMPLES = 500
# A longer list shows its first terms and its last.
_MOST_TERMS = 16
# A sum or a difference, once all that is in brackets has been taken out.
_BRACKETS, _SUM = re.compile(r"\([^()]*\)|\[[^\[\]]*\]"), re.compile(r"[-−+<>]")


def fit_equation(fit: Fit, weights: Array, digits: int) -> str:
    """Return a few lines that define the fitted function. A sum is written with these weights."""
    inputs = ", ".join(input_names(len(fit.domain)))
    left = fit.scales.output.label.format(f"f({inputs})")
    model = fit.estimate.model
    if isinstance(model, LinearModel):
        return linear_equation(left, inputs, fit.labels, weights, digits, _scaling(fit))
    if equation := _nonlinear_equation(fit, left, fit.labels, DIGITS):
        return equation
    functions = counted(fit.terms, "function")
    return (
        f"{left} = wᵀφ({inputs}), with {functions} that were made for these samples.\n"
        "The Formula tab writes it out."
    )


def named_equation(fit: Fit) -> str:
    """Return the whole fit in the columns' own names; or nothing, if it is too long to read."""
    observations = fit.dataset.observations
    left = fit.scales.output.label.format(without_unit(observations.output_name))
    model = fit.estimate.model
    if len(fit.labels) > _MOST_TERMS or fit.estimate.complexity is not None:
        return ""

    # Where terms nearly cancel, each needs as many more digits as are lost in their sum.
    samples = fit.dataset.fitted
    points = samples.rows(slice(None, None, samples.count // _CHECKED_SAMPLES + 1)).coordinates
    with np.errstate(all="ignore"):
        total = np.abs(model.at(fit.scales.points(points))).max() or 1.0
        sizes = [np.abs(fit.model.term(j, points)).max() for j in range(len(fit.labels))]
        shares = np.nan_to_num(np.abs(fit.weights) * sizes / total, nan=1.0)
    digits = _NAMED_DIGITS + int(np.log10(np.clip(shares.max(initial=1), 1, 1 / _ROUND_OFF)))
    if observations.exact:
        # Nor may rounding spoil a close approximation of a formula.
        error = max(fit.max_error / total, _ROUND_OFF)
        digits = max(digits, 2 + int(np.log10(max(shares.max(initial=1), 1) / error)))

    if not isinstance(model, LinearModel):
        return _nonlinear_equation(fit, left, fit.named_labels, digits)
    weights = np.where(shares < _ROUND_OFF, 0.0, fit.weights)
    equation = f"{left} = {_sum(fit.named_labels, weights.tolist(), digits)}"
    (scaling,) = in_names([_scaling(fit)], observations.input_names)
    if scaling:
        equation += f"\nwhere {scaling}"
    return equation


def _scaling(fit: Fit) -> str:
    """Return the definition of any scaled inputs. The left side says what the terms give."""
    return fit.scaling.partition("the terms give")[0].rstrip(", ")


def _nonlinear_equation(fit: Fit, left: str, labels: list[str], digits: int) -> str:
    """Return a rational or typed model with its weights; for any other kind, nothing."""
    model, family = fit.estimate.model, fit.method.family
    weights = fit.weights.tolist()
    if isinstance(model, RationalModel):
        count = model.p.term_count
        below = [label.removesuffix(" (denominator)") for label in labels[count:]]
        p = _sum(labels[:count], weights[:count], digits)
        q = _sum(["1", *below], [1.0, *weights[count:]], digits)
        return f"{left} = p/q\np = {p}\nq = {q}"
    if isinstance(family, TypedFormula):
        reading = family.reading(len(fit.domain))
        pairs = zip(labels, weights, strict=True)
        values = ", ".join(f"{name} = {_number(value, digits)}" for name, value in pairs)
        has_left_side = " = " in reading
        return f"{reading if has_left_side else f'{left} = {reading}'}\nwhere {values}"
    return ""


def linear_equation(
    left: str, inputs: str, labels: list[str], weights: Array, digits: int, scaling: str = ""
) -> str:
    """Return the weighted sum, then the vector of its functions, then what those are of."""
    lines = [
        f"{left} = wᵀφ({inputs}) = {_sum(labels, weights.tolist(), digits)}",
        f"φ({inputs}) = [{', '.join(_shortened(labels))}]ᵀ",
    ]
    if scaling:
        lines.append(f"where {scaling}")
    return "\n".join(lines)


def _sum(labels: list[str], weights: list[float], digits: int = DIGITS) -> str:
    terms = []
    for label, weight in zip(labels, weights, strict=True):
        if weight == 0:
            continue
        # No-break spaces keep each sign with its term.
        term = ("−" if weight < 0 else "+") + "\xa0" + _number(abs(weight), digits)
        if label != "1":
            term += f"·({label})" if _is_sum(label) else f"·{label}"
        terms.append(term)
    text = " ".join(_shortened(terms, gap="+ …"))
    return text.removeprefix("+").replace("\xa0", "", 1) or "0"


def _is_sum(label: str) -> bool:
    while _BRACKETS.search(label):
        label = _BRACKETS.sub("", label)
    return bool(_SUM.search(label))


def _shortened(parts: list[str], gap: str = "…") -> list[str]:
    if len(parts) <= _MOST_TERMS:
        return parts
    return [*parts[: _MOST_TERMS // 2], gap, parts[-1]]


def _number(value: float, digits: int = DIGITS) -> str:
    return f"{value:.{digits}g}".replace("-", "−")

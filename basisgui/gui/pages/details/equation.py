"""A fit as an equation to read: a few digits of each weight, and the basis spelled out."""

import re

from basisgui.core.arrays import Array
from basisgui.core.data.domain import input_names
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.typed.family import TypedFormula
from basisgui.core.models.linear import LinearModel
from basisgui.core.models.rational import RationalModel
from basisgui.core.text import counted

DIGITS = 4
# A longer list shows its first terms and its last.
_MOST_TERMS = 16
# A sum or a difference, once all that is in brackets has been taken out.
_BRACKETS, _SUM = re.compile(r"\([^()]*\)|\[[^\[\]]*\]"), re.compile(r"[-−+<>]")


def fit_equation(fit: Fit, weights: Array, digits: int) -> str:
    """Return a few lines that define the fitted function. A sum is written with these weights."""
    inputs = ", ".join(input_names(len(fit.domain)))
    left = fit.scales.output.label.format(f"f({inputs})")
    model, family = fit.estimate.model, fit.method.family
    # That the terms give a function of f is said by the left side.
    scaling = fit.scaling.partition("the terms give")[0].rstrip(", ")

    if isinstance(model, LinearModel):
        return linear_equation(left, inputs, fit.labels, weights, digits, scaling)
    if isinstance(model, RationalModel):
        count = model.p.term_count
        below = [label.removesuffix(" (denominator)") for label in fit.labels[count:]]
        p = _sum(fit.labels[:count], fit.weights[:count].tolist())
        q = _sum(["1", *below], [1.0, *fit.weights[count:].tolist()])
        return f"{left} = p/q\np = {p}\nq = {q}"
    if isinstance(family, TypedFormula):
        reading = family.reading(len(fit.domain))
        pairs = zip(fit.labels, fit.weights.tolist(), strict=True)
        values = ", ".join(f"{name} = {_number(value)}" for name, value in pairs)
        has_left_side = " = " in reading
        return f"{reading if has_left_side else f'{left} = {reading}'}\nwhere {values}"
    functions = counted(fit.terms, "function")
    return (
        f"{left} = wᵀφ({inputs}), with {functions} that were made for these samples.\n"
        "The Formula tab writes it out."
    )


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

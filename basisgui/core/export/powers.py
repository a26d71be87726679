"""Rewrites whole powers as products, and sums of them by Horner's scheme.

A call of pow costs as much as dozens of multiplications, and on a small processor far more.
"""

from collections import Counter
from dataclasses import replace

from basisgui.core.export.rewriting import applies_any, rewritten
from basisgui.core.formula.expression import (
    Apply,
    Expression,
    Number,
    apply,
    children,
    lift,
    merged,
    nodes,
    product,
    rebuilt,
)
from basisgui.core.models import monomials
from basisgui.core.models.model import ClosedForm

# A higher power loses more digits by repeated squaring than pow does.
_MAX_EXPONENT = 64


def without_whole_powers(form: ClosedForm) -> ClosedForm:
    """Return the form with its value in products and Horner's scheme; its features stay."""
    if not applies_any(form, heads=("^",)):
        return form
    # Parts that are alike become one node, so that x² and x³ are seen to have the same base.
    same = merged(form.value, *form.names)
    value = replace(form, features=[])
    value = rewritten(value, lambda node, _: same[node])

    # Only a whole sum is rewritten, not each partial sum on the way to it.
    uses = Counter(child for node in nodes(value.value) for child in children(node))
    partial = {
        node.arguments[0]
        for node in nodes(value.value)
        if isinstance(node, Apply) and _is_sum(node) and uses[node.arguments[0]] == 1
    }

    def nest(node: Expression, arguments: list[Expression]) -> Expression:
        new = rebuilt(node, arguments)
        return _nested(new) if _is_sum(node) and node not in partial else new

    value = rewritten(rewritten(value, nest), _multiplied)
    same = merged(value.value, *value.names)
    value = rewritten(value, lambda node, _: same[node])
    if not form.features:
        return value
    return replace(value, features=form.features, names=form.names | value.names)


def _is_sum(node: Expression) -> bool:
    return isinstance(node, Apply) and node.head in ("+", "-")


def _nested(root: Expression) -> Expression:
    """Return a sum with its powers gathered in Horner's scheme, and its other terms after them."""
    terms = []
    rest = root
    while isinstance(rest, Apply) and _is_sum(rest):
        terms.append((1.0 if rest.head == "+" else -1.0, rest.arguments[1]))
        rest = rest.arguments[0]
    terms = [(1.0, rest), *reversed(terms)]
    factored = [_factored(term) for _, term in terms]

    # A base is worth nesting in if it has a higher power, and is in more than one term.
    counts = Counter(base for _, powers in factored for base in powers)
    higher = (base for _, powers in factored for base, k in powers.items() if k > 1)
    bases = [base for base in dict.fromkeys(higher) if counts[base] > 1]
    if not bases:
        return root

    # The rest of each term, such as the y of x²y, is a further base.
    bases += [base for base in counts if base not in bases]
    axes = {base: axis for axis, base in enumerate(bases)}
    polynomial: monomials.Polynomial = {}
    for (sign, _), (coefficient, powers) in zip(terms, factored, strict=True):
        monomial = tuple(sorted((axes[base], k) for base, k in powers.items()))
        polynomial[monomial] = polynomial.get(monomial, 0.0) + sign * coefficient
    return monomials.horner_scheme(polynomial, bases)


def _factored(term: Expression) -> tuple[float, Counter[Expression]]:
    """Return the numbers of a product multiplied out, and the power of each other factor."""
    coefficient = 1.0
    powers: Counter[Expression] = Counter()
    pending = [term]
    while pending:
        match factor := pending.pop():
            case Number(value):
                coefficient *= value
            case Apply("*", parts):
                pending += reversed(parts)
            case Apply("negative", (inner,)):
                coefficient = -coefficient
                pending.append(inner)
            case Apply("^", (base, Number(k))) if k in range(1, _MAX_EXPONENT + 1):
                powers[base] += int(k)
            case _:
                powers[factor] += 1
    return coefficient, powers


def _multiplied(node: Expression, arguments: list[Expression]) -> Expression:
    """A rule that writes a whole power by repeated squaring."""
    if not (isinstance(node, Apply) and node.head == "^"):
        return rebuilt(node, arguments)
    base, exponent = arguments
    match exponent:
        case Apply("negative", (Number(k),)):
            exponent = lift(-k)
    if not isinstance(exponent, Number) or abs(exponent.value) not in range(1, _MAX_EXPONENT + 1):
        return rebuilt(node, arguments)

    factors = []
    square = base
    for bit in reversed(f"{int(abs(exponent.value)):b}"):
        if bit == "1":
            factors.append(square)
        square = apply("*", square, square)
    return product(factors) if exponent.value > 0 else apply("/", 1, product(factors))

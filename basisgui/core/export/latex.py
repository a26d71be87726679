"""Prints a model as a LaTeX display, for a document that loads amsmath."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from basisgui.core.errors import InputError
from basisgui.core.export.latex_lines import in_lines, width_of
from basisgui.core.formula.expression import Apply, Expression, Number, children, fold, nodes
from basisgui.core.formula.notation import Binding, Notation, Printed, Template, arithmetic, infix
from basisgui.core.models.model import ClosedForm
from basisgui.core.text import shortest

_MAX_LENGTH = 1_000_000
# In digits: the width of an article's text, and that of the value of one case.
_PAGE_WIDTH = 68
_CASE_WIDTH = 34
# A display of more lines than this may run over to the next page.
_LINES_KEPT_TOGETHER = 20
_INPUTS_LISTED = 3
_MOST_CASES = 8
_TIMES_TEN = r" \times 10^{"
_NEW_ROW = " \\\\\n"
_OTHERWISE = r"\text{otherwise}"
_BUILT_IN = ("sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "exp")
_SIGNS = {"<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}


def _number(value: float) -> str:
    """Return the shortest digits, with any exponent as a power of ten."""
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\times 10^{\1\2}", shortest(value))


_NOTATION = Notation(
    templates={
        **arithmetic(r"\,"),
        **{sign: infix(command) for sign, command in _SIGNS.items()},
        **{name: Template(rf"\{name}({{0}})") for name in _BUILT_IN},
        "*": Template(r"{0}\,{1}", Binding.PRODUCT, (Binding.SIGN, Binding.PRODUCT)),
        "/": Template(r"\frac{{{0}}}{{{1}}}", Binding.POWER),
        "^": Template("{0}^{{{1}}}", Binding.POWER, (Binding.ATOM, Binding.ANY)),
        "min": Template(r"\min({0}, {1})"),
        "max": Template(r"\max({0}, {1})"),
        "log": Template(r"\ln({0})"),
        "log2": Template(r"\log_2({0})"),
        "log10": Template(r"\log_{{10}}({0})"),
        "sqrt": Template(r"\sqrt{{{0}}}"),
        "cbrt": Template(r"\sqrt[3]{{{0}}}"),
        "abs": Template(r"\lvert {0} \rvert"),
        "floor": Template(r"\lfloor {0} \rfloor"),
        "ceil": Template(r"\lceil {0} \rceil"),
        "and": Template(r"{0} \land {1}", Binding.COMPARISON, (Binding.SUM, Binding.SUM)),
        "or": Template(r"{0} \lor {1}", Binding.COMPARISON, (Binding.SUM, Binding.SUM)),
    },
    names={"pi": r"\pi"},
    number=_number,
    call=r"\operatorname{{{0}}}({1})",
)
# A thin space would run two numbers together.
_PRODUCT_WITH_DOT = Notation(templates=arithmetic(times=r" \cdot "))
# A fraction or a root cannot be broken over lines, so a wide one is written with brackets.
_UNSTACKED = Notation(
    templates={
        "/": Template("{0} / {1}", Binding.QUOTIENT, (Binding.POWER, Binding.POWER)),
        "sqrt": Template("({0})^{{1/2}}", Binding.POWER),
        "cbrt": Template("({0})^{{1/3}}", Binding.POWER),
    }
)


class _Case(NamedTuple):
    value: str
    # Empty for the last case, which holds otherwise.
    condition: str = ""


def latex(form: ClosedForm, header: Sequence[str]) -> str:
    """Return a display with a row for f, and one for each scaled input that it uses."""
    arguments = list(map(_subscripted, form.inputs))
    if len(arguments) > _INPUTS_LISTED:
        arguments[1:-1] = [r"\dots"]
    head = f"f({', '.join(arguments)}) ="
    room = _PAGE_WIDTH - width_of(head) - 3
    value = f"{_NEW_ROW}&".join(in_lines(_text(form.value, names=form.names), room))
    rows = [f"{head}{{}}& {value}"]
    used = set(nodes(form.value))
    for node, name in form.names.items():
        if node in used:
            rows.append(f"{_subscripted(name)} ={{}}& {_text(node, names={})}")

    lines = [f"% {line}" for line in header]
    body = _NEW_ROW.join(rows)
    if body.count("\n") < _LINES_KEPT_TOGETHER:
        lines += [r"\[", r"\begin{aligned}", body, r"\end{aligned}", r"\]", ""]
    else:
        lines += [r"{\allowdisplaybreaks", r"\begin{align*}", body, r"\end{align*}}", ""]
    return "\n".join(lines)


def _text(root: Expression, names: dict[Expression, str]) -> str:
    """Return an expression on one line, with its named parts by their names."""
    cases: dict[Expression, list[_Case]] = {}

    def visit(node: Expression, arguments: list[Printed]) -> Printed:
        if node in names:
            return Printed(text=_subscripted(names[node]), binding=Binding.ATOM)
        if not isinstance(node, Apply):
            return _leaf(node)
        if node.head == "where":
            cases[node] = _cases_of(node, arguments, known=cases)
            printed = _by_indicators(cases[node]) or _cases_environment(cases[node])
        elif node.head == "*" and _starts_with_digit(arguments[1]):
            printed = _PRODUCT_WITH_DOT.visit(node, arguments)
        elif node.head in _UNSTACKED.templates and _is_wide(arguments):
            printed = _UNSTACKED.visit(node, arguments)
        else:
            printed = _NOTATION.visit(node, arguments)
        if len(printed.text) > _MAX_LENGTH:
            raise InputError("The formula is too long to typeset: use fewer terms, or Python or C.")
        return printed

    return fold(root, visit).text


def _leaf(node: Expression) -> Printed:
    text, binding = _NOTATION.visit(node, [])
    # A number with an exponent is printed as a product.
    if r"\times" in text:
        binding = Binding.PRODUCT
    return Printed(text=_subscripted(text), binding=binding)


def _cases_of(
    where: Apply, arguments: list[Printed], known: dict[Expression, list[_Case]]
) -> list[_Case]:
    """Return the cases of a `where` and of those inside it. The first that holds counts."""
    condition, if_true, if_false = where.arguments
    condition_text, true_text, false_text = (argument.text for argument in arguments)

    # The cases inside the first branch can be listed too, if each implies the outer condition.
    true_cases = [_Case(value=true_text)]
    if if_true in known and _implies(children(if_true)[0], condition):
        true_cases = known[if_true]
    *inner, last = true_cases
    false_cases = known.get(if_false, [_Case(value=false_text)])
    return [*inner, _Case(value=last.value, condition=condition_text), *false_cases]


def _by_indicators(cases: list[_Case]) -> Printed | None:
    """Return many or nested pieces as a sum, which unlike a list of cases can run over a page."""
    is_nested = any(r"\begin" in case.value or r"\mathbf" in case.value for case in cases)
    tests = [case.condition.rpartition(" < ") for case in cases[:-1]]
    subjects = {subject for subject, _, _ in tests}
    if not (is_nested or len(cases) > _MOST_CASES) or len(subjects) > 1 or "" in subjects:
        return None
    edges = [edge for _, _, edge in tests]
    try:
        if edges != sorted(edges, key=lambda edge: float(edge.replace(_TIMES_TEN, "e").strip("}"))):
            return None
    except ValueError:
        return None
    (subject,) = subjects
    starts = ["", *(rf"{edge} \le " for edge in edges)]
    ends = [*(f" < {edge}" for edge in edges), ""]
    terms = [
        rf"({case.value})\,\mathbf{{1}}_{{{start}{subject}{end}}}"
        for case, start, end in zip(cases, starts, ends, strict=True)
    ]
    return Printed(text=" + ".join(terms), binding=Binding.SUM)


def _cases_environment(cases: list[_Case]) -> Printed:
    rows = []
    for case in cases:
        value = f"{_NEW_ROW}  \\quad".join(in_lines(case.value, _CASE_WIDTH))
        rows.append(f"  {value} & {case.condition or _OTHERWISE}")
    text = "\n".join([r"\begin{cases}", _NEW_ROW.join(rows), r"\end{cases}"])
    return Printed(text=text, binding=Binding.PRODUCT)


def _is_wide(arguments: list[Printed]) -> bool:
    return any(width_of(argument.text) > 0.7 * _PAGE_WIDTH for argument in arguments)


def _starts_with_digit(factor: Printed) -> bool:
    """Return False for a factor that will get brackets."""
    return factor.binding >= Binding.PRODUCT and factor.text[0].isdigit()


def _implies(inner: Expression, outer: Expression) -> bool:
    """Return whether the conditions are u < a and u < b, with a ≤ b."""
    match inner, outer:
        case Apply("<", (left, Number(lower))), Apply("<", (same, Number(upper))):
            return left is same and lower <= upper
    return False


def _subscripted(name: str) -> str:
    """Return x_{12} for x12, and any other text as it is."""
    return re.sub(r"^([a-z])(\d+)$", r"\1_{\2}", name)

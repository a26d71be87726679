"""Prints a model as a LaTeX display, for a document that loads amsmath."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Apply, Expression, Number, children, fold, nodes
from basisgui.core.formula.notation import Binding, Notation, Printed, Template, arithmetic, infix
from basisgui.core.models.model import ClosedForm
from basisgui.core.text import shortest

_MAX_LENGTH = 1_000_000
# A line is broken at the first good place after so many characters.
_LINE_LENGTH = 45
_NEW_ROW = " \\\\\n"
_OTHERWISE = r"\text{otherwise}"
# What opens or closes a group or a bracket, and the signs between terms.
_MARKS = re.compile(r"\\begin\{cases\}|\\end\{cases\}|[{}()]| [+-] ")
# A number with this many decimals is a fitted weight, and so starts a term.
_WEIGHT = re.compile(r"\d+\.\d{4}")
_BUILT_IN = ("sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "exp")
_SIGNS = {"<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}


def _number(value: float) -> str:
    """Returns the shortest digits, with any exponent as a power of ten."""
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


class _Case(NamedTuple):
    value: str
    # Empty for the last case, which holds otherwise.
    condition: str = ""


def latex(form: ClosedForm, header: Sequence[str]) -> str:
    """Returns a display with a row for f, and one for each scaled input that it uses."""
    arguments = ", ".join(map(_subscripted, form.inputs))
    value = _in_lines(_text(form.value, names=form.names))
    rows = [f"f({arguments}) ={{}}& {value}"]
    used = set(nodes(form.value))
    for node, name in form.names.items():
        if node in used:
            rows.append(f"{_subscripted(name)} ={{}}& {_text(node, names={})}")

    lines = [f"% {line}" for line in header]
    lines += [r"\[", r"\begin{aligned}", _NEW_ROW.join(rows), r"\end{aligned}", r"\]", ""]
    return "\n".join(lines)


def _in_lines(text: str) -> str:
    """Returns the text with a new row before a plus or minus wherever a line has grown long."""
    lines = []
    start = 0
    # TeX cannot break a line inside a group. Inside brackets it can, but only before a new term.
    open_groups = 0
    open_brackets = 0
    for mark in _MARKS.finditer(text):
        match mark[0]:
            case "{" | r"\begin{cases}":
                open_groups += 1
            case "}" | r"\end{cases}":
                open_groups -= 1
            case "(":
                open_brackets += 1
            case ")":
                open_brackets -= 1
            case _:
                starts_term = open_brackets == 0 or _WEIGHT.match(text, mark.end())
                is_long = mark.start() - start > _LINE_LENGTH
                if is_long and starts_term and open_groups == 0:
                    lines.append(text[start : mark.start()])
                    start = mark.start()
    lines.append(text[start:])
    return f"{_NEW_ROW}&".join(lines)


def _text(root: Expression, names: dict[Expression, str]) -> str:
    """Returns an expression on one line, with its named parts by their names."""
    cases: dict[Expression, list[_Case]] = {}

    def visit(node: Expression, arguments: list[Printed]) -> Printed:
        if node in names:
            return Printed(text=_subscripted(names[node]), binding=Binding.ATOM)
        if not isinstance(node, Apply):
            return _leaf(node)
        if node.head == "where":
            cases[node] = _cases_of(node, arguments, known=cases)
            printed = _cases_environment(cases[node])
        elif node.head == "*" and _starts_with_digit(arguments[1]):
            printed = _PRODUCT_WITH_DOT.visit(node, arguments)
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
    """Returns the cases of a `where` and of those inside it. The first that holds counts."""
    condition, if_true, if_false = where.arguments
    condition_text, true_text, false_text = (argument.text for argument in arguments)

    # The cases inside the first branch can be listed too, if each implies the outer condition.
    true_cases = [_Case(value=true_text)]
    if if_true in known and _implies(children(if_true)[0], condition):
        true_cases = known[if_true]
    *inner, last = true_cases
    false_cases = known.get(if_false, [_Case(value=false_text)])
    return [*inner, _Case(value=last.value, condition=condition_text), *false_cases]


def _cases_environment(cases: list[_Case]) -> Printed:
    rows = [f"  {case.value} & {case.condition or _OTHERWISE}" for case in cases]
    text = "\n".join([r"\begin{cases}", _NEW_ROW.join(rows), r"\end{cases}"])
    return Printed(text=text, binding=Binding.PRODUCT)


def _starts_with_digit(factor: Printed) -> bool:
    """Returns False for a factor that will get brackets."""
    return factor.binding >= Binding.PRODUCT and factor.text[0].isdigit()


def _implies(inner: Expression, outer: Expression) -> bool:
    """Returns whether the conditions are u < a and u < b, with a ≤ b."""
    match inner, outer:
        case Apply("<", (left, Number(lower))), Apply("<", (same, Number(upper))):
            return left is same and lower <= upper
    return False


def _subscripted(name: str) -> str:
    """Returns x_{12} for x12, and any other text as it is."""
    return re.sub(r"^([a-z])(\d+)$", r"\1_{\2}", name)

"""Prints a model as a LaTeX display, for a document that loads amsmath."""

import re
from collections.abc import Sequence

from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Apply, Expression, Number, children, fold, nodes
from basisgui.core.formula.notation import Binding, Notation, Printed, Template, arithmetic, infix
from basisgui.core.models.model import ClosedForm
from basisgui.core.text import shortest

_MAX_LENGTH = 1_000_000
_LINE = 45
_BUILT_IN = ("sin", "cos", "tan", "arcsin", "arccos", "arctan", "sinh", "cosh", "tanh", "exp")
_SIGNS = {"<": "<", ">": ">", "<=": r"\le", ">=": r"\ge", "==": "=", "!=": r"\ne"}


def _number(value: float) -> str:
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


def latex(form: ClosedForm, header: Sequence[str]) -> str:
    used = set(nodes(form.value))
    rows = [f"f({', '.join(map(_subscripted, form.inputs))}) ={{}}& {_broken(form)}"]
    for node, name in form.names.items():
        if node in used:
            rows.append(f"{_subscripted(name)} ={{}}& {_text(node, {})}")
    body = " \\\\\n".join(rows)
    comments = "".join(f"% {line}\n" for line in header)
    return f"{comments}\\[\n\\begin{{aligned}}\n{body}\n\\end{{aligned}}\n\\]\n"


def _broken(form: ClosedForm) -> str:
    """The value, with a new line before a plus or minus wherever a line has grown long."""
    text, lines, start = _text(form.value, form.names), [], 0
    groups = brackets = 0
    for mark in re.finditer(r"\\begin\{cases\}|\\end\{cases\}|[{}()]| [+-] ", text):
        groups += mark[0].startswith(("{", r"\begin")) - mark[0].startswith(("}", r"\end"))
        brackets += (mark[0] == "(") - (mark[0] == ")")
        between_terms = not brackets or re.match(r"\d+\.\d{4}", text[mark.end() : mark.end() + 30])
        if mark[0][0] == " " and not groups and between_terms and mark.start() - start > _LINE:
            lines.append(text[start : mark.start()])
            start = mark.start()
    return " \\\\\n&".join([*lines, text[start:]])


def _text(root: Expression, names: dict[Expression, str]) -> str:
    cases: dict[Expression, list[tuple[str, str]]] = {}

    def visit(node: Expression, arguments: list[Printed]) -> Printed:
        if node in names:
            return Printed(_subscripted(names[node]), Binding.ATOM)
        if isinstance(node, Apply) and node.head == "where":
            cases[node] = _cases(node, [argument.text for argument in arguments], cases)
            rows = (f"{value} & {test or _OTHERWISE}" for value, test in cases[node])
            body = " \\\\\n  ".join(rows)
            printed = Printed(f"\\begin{{cases}}\n  {body}\n\\end{{cases}}", Binding.PRODUCT)
        elif isinstance(node, Apply) and node.head == "*" and _starts_with_digit(arguments[1]):
            printed = _DOTTED.visit(node, arguments)
        else:
            printed = _NOTATION.visit(node, arguments)
        if len(printed.text) > _MAX_LENGTH:
            raise InputError("The formula is too long to typeset: use fewer terms, or Python or C.")
        if not children(node):
            bare = "times" not in printed.text
            return Printed(_subscripted(printed.text), printed.binding if bare else Binding.PRODUCT)
        return printed

    return fold(root, visit).text


_OTHERWISE = r"\text{otherwise}"
_DOTTED = Notation(arithmetic(r" \cdot "))


def _cases(
    node: Apply, texts: list[str], known: dict[Expression, list[tuple[str, str]]]
) -> list[tuple[str, str]]:
    """Rows of value and condition, of which the first that holds counts."""
    (condition, yes, no), (test, yes_text, no_text) = node.arguments, texts
    first = [(yes_text, "")]
    if yes in known and _implies(children(yes)[0], condition):
        first = known[yes]
    return [*first[:-1], (first[-1][0], test), *known.get(no, [(no_text, "")])]


def _starts_with_digit(factor: Printed) -> bool:
    return factor.binding >= Binding.PRODUCT and factor.text[0].isdigit()


def _implies(inner: Expression, outer: Expression) -> bool:
    match inner, outer:
        case Apply("<", (left, Number(lower))), Apply("<", (same, Number(upper))):
            return left is same and lower <= upper
    return False


def _subscripted(name: str) -> str:
    return re.sub(r"^([a-z])(\d+)$", r"\1_{\2}", name)

"""Prints a model as a C99 function, in double or in float."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from basisgui.core.errors import InputError
from basisgui.core.export.rewriting import applies_any, rewritten, tables_of
from basisgui.core.export.statements import Assignment, assignments
from basisgui.core.formula.expression import Apply, Expression, Table, apply, rebuilt
from basisgui.core.formula.functions import COMPARISONS, UNARY, inputs_used
from basisgui.core.formula.notation import Binding, Notation, Template, arithmetic, infix
from basisgui.core.models.model import ClosedForm

# The functions of math.h that go by another name. Besides these, each arc… is a….
_RENAMED = {"abs": "fabs", "round": "rint", "^": "pow", "min": "fmin", "max": "fmax"}
_ONE_ARGUMENT = (*UNARY, "erf")
_TWO_ARGUMENTS = ("^", "min", "max", "arctan2", "fmod", "copysign")


def c99(form: ClosedForm, header: Sequence[str], single: bool = False) -> str:
    """Return a source file that defines f. With `single`, it computes in float throughout."""
    if single:
        c_type = "float"
        notation = _notation(suffix="f", literal=_float_literal)
    else:
        c_type = "double"
        notation = _notation(suffix="", literal=repr)
    if applies_any(form, heads=("sign", "mod")):
        form = rewritten(form, _in_c_functions)
    statements, (value,) = assignments([form.value], names=form.names, notation=notation)

    parameters = ", ".join(f"{c_type} {name}" for name in form.inputs)
    lines = [f"// {line}" for line in header]
    lines += ["#include <math.h>", "", f"{c_type} f({parameters})", "{"]
    # Compilers warn of a parameter that is never used.
    for name in sorted(set(form.inputs) - inputs_used(form.value)):
        lines.append(f"    (void){name};")
    for table in tables_of(form):
        lines += _table_lines(table, c_type, notation)
    named = {name: node for node, name in form.names.items()}
    for statement in statements:
        match named.get(statement.name):
            case Apply("search", (Table() as table, _)):
                lines += _search_lines(statement, table)
            case Apply("index"):
                lines.append(f"    int {statement.name} = {statement.text};")
            case _:
                declaration = f"{c_type} " if statement.is_new else ""
                lines.append(f"    {declaration}{statement.name} = {statement.text};")
    lines += [f"    return {value};", "}", ""]
    return "\n".join(lines)


def _table_lines(table: Table, c_type: str, notation: Notation) -> list[str]:
    rows, columns = table.values.shape
    lines = [f"    static const {c_type} {table.name}[{rows}][{columns}] = {{"]
    for row in table.values.tolist():
        lines.append(f"        {{{', '.join(map(notation.number, row))}}},")
    return [*lines, "    };"]


def _search_lines(statement: Assignment, table: Table) -> list[str]:
    """Return a binary search for the last row that starts at or before the statement's value."""
    i, rows = statement.name, len(table.values)
    return [
        f"    int {i} = 0;",
        f"    for (int step = {1 << (rows.bit_length() - 1)}; step > 0; step /= 2)",
        f"        if ({i} + step < {rows} && {statement.text} >= {table.name}[{i} + step][0])",
        f"            {i} += step;",
    ]


def _in_c_functions(node: Expression, arguments: list[Expression]) -> Expression:
    """Return the node in the functions of math.h, with exactly the same value."""
    if not isinstance(node, Apply):
        return node
    match node.head, arguments:
        case "sign", [a]:
            return apply("where", apply("==", a, 0), 0, apply("copysign", 1, a))
        case "mod", [a, b]:
            # fmod takes the sign of the dividend; a formula's mod takes that of the divisor.
            remainder = apply("fmod", a, b)
            has_other_sign = apply("<", remainder * apply("copysign", 1, b), 0)
            return apply("where", has_other_sign, remainder + b, remainder)
    return rebuilt(node, arguments)


def _notation(suffix: str, literal: Callable[[float], str]) -> Notation:
    """Return the notation whose functions end in `suffix`, as sinf does."""

    def call(head: str, arguments: str) -> Template:
        name = _RENAMED.get(head, head.replace("arc", "a"))
        return Template(f"{name}{suffix}({arguments})")

    return Notation(
        templates={
            **arithmetic(times="*"),
            **{sign: infix(sign) for sign in COMPARISONS},
            **{head: call(head, "{0}") for head in _ONE_ARGUMENT},
            **{head: call(head, "{0}, {1}") for head in _TWO_ARGUMENTS},
            "index": Template(f"(int)fmin{suffix}(fmax{suffix}({{0}}, 0), {{1}})"),
            # The search itself is a loop, which `_search_lines` writes around this value.
            "search": Template("{1}", needs=(Binding.ANY, Binding.SUM)),
            "entry": Template("{0}[{1}][{2}]"),
            "where": Template(
                "{0} ? {1} : {2}", binding=Binding.ANY, needs=(Binding.COMPARISON,) * 3
            ),
        },
        # M_PI is not part of C99.
        names={"pi": literal(math.pi), "e": literal(math.e)},
        number=literal,
    )


def _float_literal(value: float) -> str:
    if abs(value) > float(np.finfo(np.float32).max):
        raise InputError(f"{value:g} is too large for a float: use double.")
    return f"{np.float32(value)!s}f"

"""Prints a model as a C99 function, in double or in float."""

import math
from collections.abc import Sequence

import numpy as np

from basisgui.core.errors import InputError
from basisgui.core.export.statements import assignments
from basisgui.core.formula.functions import COMPARISONS, UNARY, inputs_used
from basisgui.core.formula.notation import Binding, Notation, Template, arithmetic, infix
from basisgui.core.models.model import ClosedForm

_RENAMED = {"abs": "fabs", "round": "rint", "^": "pow", "min": "fmin", "max": "fmax"}


def c99(form: ClosedForm, header: Sequence[str], single: bool = False) -> str:
    kind = "float" if single else "double"
    lines, (value,) = assignments([form.value], form.names, _notation(single))
    unused = sorted(set(form.inputs) - inputs_used(form.value))
    return "\n".join(
        [
            *(f"// {line}" for line in header),
            "#include <math.h>",
            "",
            f"{kind} f({', '.join(f'{kind} {name}' for name in form.inputs)})",
            "{",
            *(f"    (void){name};" for name in unused),
            *(f"    {f'{kind} ' * line.is_new}{line.name} = {line.text};" for line in lines),
            f"    return {value};",
            "}",
            "",
        ]
    )


def _notation(single: bool) -> Notation:
    f = "f" if single else ""
    number = _float_literal if single else repr

    def function(name: str, arguments: str) -> Template:
        return Template(f"{_RENAMED.get(name, name.replace('arc', 'a'))}{f}({arguments})")

    return Notation(
        templates={
            **arithmetic("*"),
            **{sign: infix(sign) for sign in COMPARISONS},
            **{name: function(name, "{0}") for name in (*UNARY, "erf")},
            **{name: function(name, "{0}, {1}") for name in ("^", "min", "max", "arctan2")},
            "sign": Template(f"({{0}} == 0 ? 0.0{f} : copysign{f}(1.0{f}, {{0}}))"),
            # fmod takes the sign of the dividend; a formula's mod takes that of the divisor.
            "mod": Template(f"fmod{f}(fmod{f}({{0}}, {{1}}) + ({{1}}), {{1}})"),
            "where": Template("{0} ? {1} : {2}", Binding.ANY, (Binding.COMPARISON,) * 3),
        },
        # M_PI is not part of C99.
        names={"pi": number(math.pi), "e": number(math.e)},
        number=number,
    )


def _float_literal(value: float) -> str:
    if abs(value) > float(np.finfo(np.float32).max):
        raise InputError(f"{value:g} is too large for a float: use double.")
    return f"{np.float32(value)!s}f"

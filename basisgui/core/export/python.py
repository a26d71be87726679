"""Prints a model as a Python module that needs only numpy."""

from collections.abc import Sequence

from basisgui.core.export.statements import assignments
from basisgui.core.formula.expression import Expression
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.formula.notation import Binding, Notation, Template, arithmetic, infix
from basisgui.core.models.model import ClosedForm

_NOTATION = Notation(
    templates={
        **arithmetic("*"),
        **{sign: infix(sign) for sign in COMPARISONS},
        "^": Template("{0}**{1}", Binding.POWER, (Binding.ATOM, Binding.ATOM)),
        "min": Template("np.minimum({0}, {1})"),
        "max": Template("np.maximum({0}, {1})"),
        "erf": Template("np.vectorize(math.erf, otypes=[float])({0})"),
    },
    names={"pi": "np.pi", "e": "np.e"},
    number=repr,
    call="np.{0}({1})",
)


def python(form: ClosedForm, header: Sequence[str], weights: Sequence[float] = ()) -> str:
    """With `weights`, they are listed, and f is their product with `phi`."""
    arguments = ", ".join(form.inputs)
    body, (value,) = _body(form, [form.value])
    # Adding zeros gives a constant the inputs' shape, and turns np.where's 0-d array into a scalar.
    body += [f"    value = {value}", f"    return value + np.zeros_like({form.inputs[0]})"]
    lines = [
        f"def f({arguments}):",
        *([f"    return phi({arguments}) @ weights"] if weights else body),
    ]
    if form.features:
        lines += ["", "", *_phi(form)]
    if any("np.where" in line for line in lines):
        # np.where computes both branches, also where one is undefined.
        quiet = '@np.errstate(all="ignore")\n'
        lines = [(quiet if line.startswith("def ") else "") + line for line in lines]
    if weights:
        lines = ["weights = np.array([", *(f"    {w!r}," for w in weights), "])", "", "", *lines]
    imports = ["import numpy as np"]
    if any("math.erf" in line for line in lines):
        imports = ["import math", "", *imports]
    return "\n".join([*(f"# {line}" for line in header), *imports, "", "", *lines, ""])


def _phi(form: ClosedForm) -> list[str]:
    statements, features = _body(form, form.features)
    return [
        f"def phi({', '.join(form.inputs)}):",
        '    """The features of the basis, along the last axis."""',
        *statements,
        "    features = [",
        *(f"        {feature}," for feature in features),
        "    ]",
        f"    return np.stack(np.broadcast_arrays({form.inputs[0]}, *features)[1:], axis=-1)",
    ]


def _body(form: ClosedForm, roots: Sequence[Expression]) -> tuple[list[str], list[str]]:
    """Inputs become floats first: an integer year to the sixth power would overflow."""
    floats = ", ".join(f"np.asarray({name}, dtype=float)" for name in form.inputs)
    if len(form.inputs) > 1:
        floats = f"np.broadcast_arrays({floats})"
    lines, texts = assignments(roots, form.names, _NOTATION)
    statements = [f"{', '.join(form.inputs)} = {floats}", *(f"{a.name} = {a.text}" for a in lines)]
    return [f"    {statement}" for statement in statements], texts

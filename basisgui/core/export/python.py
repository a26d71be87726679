"""Prints a model as a Python module that needs only numpy."""

from collections.abc import Sequence

from basisgui.core.export.rewriting import tables_of
from basisgui.core.export.statements import assignments
from basisgui.core.formula.expression import Expression
from basisgui.core.formula.functions import COMPARISONS
from basisgui.core.formula.notation import Binding, Notation, Template, arithmetic, infix
from basisgui.core.models.model import ClosedForm

_NOTATION = Notation(
    templates={
        **arithmetic(times="*"),
        **{sign: infix(sign) for sign in COMPARISONS},
        "^": Template("{0}**{1}", binding=Binding.POWER, needs=(Binding.ATOM, Binding.ATOM)),
        "min": Template("np.minimum({0}, {1})"),
        "max": Template("np.maximum({0}, {1})"),
        "index": Template("np.clip(np.nan_to_num({0}), 0, {1}).astype(int)"),
        "search": Template('np.searchsorted({0}[1:, 0], {1}, side="right")'),
        "entry": Template("{0}[{1}, {2}]"),
        "erf": Template("np.vectorize(math.erf, otypes=[float])({0})"),
    },
    names={"pi": "np.pi", "e": "np.e"},
    number=repr,
    call="np.{0}({1})",
)


def python(form: ClosedForm, header: Sequence[str], weights: Sequence[float] = ()) -> str:
    """Return a module that defines f, and phi if the model has features.

    With `weights`, it lists them too, and f is their product with phi.
    """
    functions = [_weighted_f(form) if weights else _f(form)]
    if form.features:
        functions.append(_phi(form))
    if any("np.where" in function for function in functions):
        # np.where computes both branches, also where one is undefined.
        functions = [f'@np.errstate(all="ignore")\n{function}' for function in functions]

    opening = [f"# {line}" for line in header]
    if any("math.erf" in function for function in functions):
        opening += ["import math", ""]
    opening.append("import numpy as np")

    blocks = ["\n".join(opening)]
    for table in tables_of(form):
        listed = "".join(f"    {row!r},\n" for row in table.values.tolist())
        blocks.append(f"{table.name} = np.array([\n{listed}])")
    if weights:
        listed = "".join(f"    {weight!r},\n" for weight in weights)
        blocks.append(f"weights = np.array([\n{listed}])")
    return "\n\n\n".join([*blocks, *functions]) + "\n"


def _f(form: ClosedForm) -> str:
    body, (value,) = _statements(form, roots=[form.value])
    body.append(f"value = {value}")
    # Adding zeros gives a constant the inputs' shape, and turns np.where's 0-d array into a scalar.
    body.append(f"return value + np.zeros_like({form.inputs[0]})")
    return _function("f", form, body)


def _weighted_f(form: ClosedForm) -> str:
    return _function("f", form, body=[f"return phi({', '.join(form.inputs)}) @ weights"])


def _phi(form: ClosedForm) -> str:
    statements, features = _statements(form, roots=form.features)
    body = [
        '"""The features of the basis, along the last axis."""',
        *statements,
        "features = [",
        *(f"    {feature}," for feature in features),
        "]",
        f"return np.stack(np.broadcast_arrays({form.inputs[0]}, *features)[1:], axis=-1)",
    ]
    return _function("phi", form, body)


def _function(name: str, form: ClosedForm, body: Sequence[str]) -> str:
    signature = f"def {name}({', '.join(form.inputs)}):"
    return "\n    ".join([signature, *body])


def _statements(form: ClosedForm, roots: Sequence[Expression]) -> tuple[list[str], list[str]]:
    """Return the lines that lead up to the roots, and the text of each root."""
    # The inputs become floats first: an integer year to the sixth power would overflow.
    floats = ", ".join(f"np.asarray({name}, dtype=float)" for name in form.inputs)
    if len(form.inputs) > 1:
        floats = f"np.broadcast_arrays({floats})"
    lines = [f"{', '.join(form.inputs)} = {floats}"]

    statements, texts = assignments(roots, names=form.names, notation=_NOTATION)
    lines += [f"{statement.name} = {statement.text}" for statement in statements]
    return lines, texts

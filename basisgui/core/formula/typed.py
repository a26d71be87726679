"""Reads the two things that are typed as a basis: a list of terms, or a model with parameters."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from basisgui.core.errors import InputError
from basisgui.core.formula.expression import Expression
from basisgui.core.formula.functions import inputs_used
from basisgui.core.formula.left_side import LeftSide, read_left_side
from basisgui.core.formula.notation import READING
from basisgui.core.formula.reading import read_formula, read_number
from basisgui.core.formula.spelling import FormulaError, plain_characters
from basisgui.core.formula.words import Word, blanked, find_words, parameter_symbol, short_name
from basisgui.core.limits import MAX_FORMULA_LENGTH, MAX_PARAMETERS, MAX_TERMS
from basisgui.core.text import shortest

_RELATION = re.compile(r"(<=|>=|==|[<>=~≤≥≈])")
_EQUALS = re.compile(r"(?<![<>!=])=(?!=)")


class Inputs(NamedTuple):
    """What the inputs are called: x, y or x1, x2, …, and the same or their columns' names."""

    symbols: tuple[str, ...]
    columns: tuple[str, ...]

    @property
    def listed(self) -> str:
        """The names to offer in a message."""
        return ", ".join(self.printed.values())

    @property
    def printed(self) -> dict[str, str]:
        """For each symbol, a name that reads back as that input."""
        shorts = [short_name(column) for column in self.columns]
        names = {}
        for symbol, column, short in zip(self.symbols, self.columns, shorts, strict=True):
            is_clear = short.isidentifier() and shorts.count(short) == 1
            names[symbol] = short if is_clear else f'"{column}"'
        return names


class Parameter(NamedTuple):
    name: str
    low: float = -math.inf
    high: float = math.inf
    start: float | None = None

    @property
    def symbol(self) -> str:
        return parameter_symbol(self.name)

    @property
    def is_fixed(self) -> bool:
        return self.low == self.high

    def __str__(self) -> str:
        if self.is_fixed:
            return f"{self.name} = {shortest(self.low)}"
        text = self.name
        if self.low > -math.inf:
            text += f" ≥ {shortest(self.low)}"
        if self.high < math.inf:
            text += f" ≤ {shortest(self.high)}"
        if self.low > -math.inf and self.high < math.inf:
            text = f"{shortest(self.low)} ≤ {self.name} ≤ {shortest(self.high)}"
        return text


@dataclass(frozen=True, eq=False)
class ModelFormula:
    """A formula in the inputs' symbols and in the parameters' symbols."""

    right_side: Expression
    parameters: tuple[Parameter, ...]
    inputs: Inputs
    left_side: LeftSide

    @cached_property
    def tree(self) -> Expression:
        """What the output equals, on the left side's scale."""
        return self.left_side.factor * self.right_side

    @property
    def reading(self) -> str:
        """The formula with nothing left implicit."""
        return written(self.right_side, self.inputs, self.parameters)


class _Part(NamedTuple):
    text: str
    words: tuple[Word, ...]


def written(tree: Expression, inputs: Inputs, parameters: Sequence[Parameter] = ()) -> str:
    """Return a tree as text, in the names of the columns and the parameters."""
    own = {parameter.symbol: parameter.name for parameter in parameters}
    # An input keeps its symbol where a parameter has its column's name.
    columns = {symbol: name for symbol, name in inputs.printed.items() if name not in own.values()}
    names = {**READING.names, **columns, **own}
    return replace(READING, names=names).text(tree)


def has_parameters(text: str, inputs: Inputs) -> bool:
    """Return whether a text is a model, and no list of terms: its first part has a parameter."""
    return count_parameters(text, inputs) > 0


@lru_cache(maxsize=64)
def count_parameters(text: str, inputs: Inputs) -> int:
    """Return how many names of parameters a text has, whether or not it can be read."""
    parts = _parts(_without_left_side(text[:MAX_FORMULA_LENGTH])[1], inputs)
    return len({word.name for part in parts[:1] for word in part.words if word.is_parameter})


@lru_cache(maxsize=64)
def count_terms(text: str, inputs: Inputs) -> int:
    return len(_parts(text, inputs))


@lru_cache(maxsize=64)
def read_terms(text: str, inputs: Inputs) -> tuple[Expression, ...]:
    """Return the trees of terms that are separated by semicolons or commas."""
    parts = _parts(text, inputs)
    if not 0 < len(parts) <= MAX_TERMS:
        raise InputError(f"Type 1 to {MAX_TERMS:,} terms, separated by semicolons: 1; x; exp(-x).")
    trees = []
    for number, part in enumerate(parts, start=1):
        try:
            trees.append(_read_term(part, inputs))
        except InputError as error:
            raise InputError(f"Term {number}: {error}") from None
    if unknown := set().union(*map(inputs_used, trees)) - set(inputs.symbols):
        raise InputError(f"The terms use {min(unknown)}, but the inputs are: {inputs.listed}.")
    return tuple(trees)


@lru_cache(maxsize=64)
def read_model(text: str, inputs: Inputs, output: str = "y") -> ModelFormula:
    """Return a formula and its parameters, from a text such as "a*exp(-b*x)+c; b>0; c=0"."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise InputError(f"The model is longer than {MAX_FORMULA_LENGTH:,} characters.")
    left_side, text = _without_left_side(text)
    parts = _parts(text, inputs, keep_indent=True)
    if not parts:
        raise InputError("Type a formula with parameters, such as a*exp(-b*x)+c.")
    formula, *conditions = parts
    tree = read_formula(formula.text, numbered_inputs=True, words=formula.words)
    names = _parameter_names(formula, inputs)
    used = inputs_used(tree) - set(map(parameter_symbol, names))
    if unknown := used - set(inputs.symbols):
        raise InputError(f"The model uses {min(unknown)}, but the inputs are: {inputs.listed}.")
    if not used and len(names) > 1:
        raise InputError(f"The model uses no input: write it in {inputs.listed}.")

    parameters = {name: Parameter(name) for name in names}
    for condition in conditions:
        parameter = _with_condition(condition.text, parameters)
        parameters[parameter.name] = parameter
    return ModelFormula(tree, tuple(parameters.values()), inputs, read_left_side(left_side, output))


def _read_term(part: _Part, inputs: Inputs) -> Expression:
    known = tuple(word for word in part.words if not word.is_parameter)
    try:
        return read_formula(part.text, numbered_inputs=True, words=known)
    except FormulaError as error:
        for word in part.words:
            if word.is_parameter and word.start == error.position:
                cause = f"Unknown name '{word.name[:30]}': the inputs are {inputs.listed}"
                raise FormulaError(cause, word.start) from None
        raise


def _without_left_side(text: str) -> tuple[str, str]:
    """What stands before the formula's equals sign, and the text with that blanked."""
    text = plain_characters(text)
    equals = _EQUALS.search(text)
    if equals is None or len(_parts(text[: equals.end()], Inputs((), ()))) > 1:
        return "", text
    return text[: equals.start()].strip(" :"), " " * equals.end() + text[equals.end() :]


def _parts(text: str, inputs: Inputs, keep_indent: bool = False) -> list[_Part]:
    """Split at semicolons; or without any, at commas that are neither decimal nor in brackets."""
    words = find_words(text, inputs.symbols, inputs.columns)
    text = plain_characters(text)
    bare = re.sub(r'"[^"]*"', lambda quoted: " " * len(quoted[0]), blanked(text, words))
    cuts = [mark.start() for mark in re.finditer(";", bare)]
    if not cuts:
        depths = list(accumulate((c in "([{") - (c in ")]}") for c in bare))
        commas = [mark.start() for mark in re.finditer(r"(?<!\d),|,(?!\d)", bare)]
        cuts = [comma for comma in commas if depths[comma] == 0]

    parts = []
    waiting = iter(words)
    word = next(waiting, None)
    for before, end in pairwise([-1, *cuts, len(text)]):
        piece = text[before + 1 : end]
        start = before + 1 if keep_indent else end - len(piece.lstrip())
        own = []
        while word is not None and word.start < end:
            own.append(word.shifted(-start))
            word = next(waiting, None)
        if piece.strip():
            parts.append(_Part(text[start:end].rstrip(), tuple(own)))
    return parts


def _parameter_names(formula: _Part, inputs: Inputs) -> list[str]:
    """In the order typed; but b1, b2, … in the order of their numbers."""
    words = [word for word in formula.words if word.is_parameter]
    for word in words:
        if word.name == "y":
            raise FormulaError(f"y is not an input; the inputs are: {inputs.listed}", word.start)
    names = list(dict.fromkeys(word.name for word in words))
    if not names:
        raise InputError("The model has no parameters: write one such as a*exp(-b*x)+c.")
    if len(names) > MAX_PARAMETERS:
        raise InputError(f"The model has more than the limit of {MAX_PARAMETERS} parameters.")
    if len({re.sub(r"\d+", "#", name) for name in names}) == 1:
        names.sort(key=lambda name: (len(name), name))
    return names


def _with_condition(text: str, parameters: dict[str, Parameter]) -> Parameter:
    """The parameter that a text such as b>0, 0<b<1, b=2 or b~2 is about, so restricted."""
    pieces = [piece.strip() for piece in _RELATION.split(text)]
    places = [i for i, piece in enumerate(pieces) if piece in parameters]
    if len(pieces) not in (3, 5) or len(places) != 1 or (len(pieces) == 5 and places != [2]):
        name = next(iter(parameters))
        raise InputError(
            f"“{text.strip()[:40]}” should compare one of the parameters with a number, "
            f"as in {name}=1 to fix it, {name}>0 to bound it or {name}~1 to start it."
        )
    place = places[0]
    parameter = parameters[pieces[place]]
    for side in (-1, 1):
        if not 0 <= place + side < len(pieces):
            continue
        relation, value = pieces[place + side][0], read_number(pieces[place + 2 * side])
        if relation in "~≈":
            parameter = parameter._replace(start=value)
            continue
        is_ceiling = (relation in "<≤") == (side == 1)
        if relation == "=" or is_ceiling:
            parameter = parameter._replace(high=min(parameter.high, value))
        if relation == "=" or not is_ceiling:
            parameter = parameter._replace(low=max(parameter.low, value))
    if parameter.low > parameter.high:
        raise InputError(f"No value of {parameter.name} meets all of its conditions.")
    return parameter

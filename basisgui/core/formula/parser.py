"""Reads typed text into an expression tree, or says what is wrong and where."""

import difflib
import heapq
import math
import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache, reduce
from typing import NamedTuple

from lark import (
    Lark,
    Token,
    Transformer,
    UnexpectedCharacters,
    UnexpectedInput,
    UnexpectedToken,
    v_args,
)

from basisgui.core.formula import functions
from basisgui.core.formula.expression import Apply, Expression, Name, Number, fold
from basisgui.core.formula.grammar import (
    FUNCTION_NAMES,
    GRAMMAR,
    TOO_DEEP,
    checked_tokens,
    fault_at,
)
from basisgui.core.formula.spelling import FormulaError, plain
from basisgui.core.formula.words import Word, blanked, parameter_symbol
from basisgui.core.limits import MAX_FORMULA_DEPTH, MAX_FORMULA_LENGTH
from basisgui.core.text import counted

_OPERATORS = {"**": "^", "%": "mod", "&": "and", "&&": "and", "≤": "<=", "≥": ">=", "≠": "!="}


class _Part(NamedTuple):
    """A piece of the formula, with its value if it has no variables."""

    tree: Expression
    value: float | None
    # A function at its end that took a constant without brackets, as in sin 2*pi*x.
    unsure: Token | None = None


@lru_cache(maxsize=256)
def parse(text: str, numbered_inputs: bool = False, words: tuple[Word, ...] = ()) -> Expression:
    """Return the tree of a formula in x, y and z, or also in x1, x2, … with `numbered_inputs`.

    `words` are the stretches of the text that stand for further inputs and for parameters.
    """
    if len(text) > MAX_FORMULA_LENGTH:
        cause = f"The formula is longer than {MAX_FORMULA_LENGTH:,} characters"
        raise FormulaError(cause, MAX_FORMULA_LENGTH)
    text = plain(text)
    words = tuple(word for word in words if text[word.start : word.end].strip())
    if not text.strip():
        raise FormulaError("The formula is empty", 0)
    try:
        part = _parsed(text, numbered_inputs, words)
    except UnexpectedCharacters as error:
        raise _unknown(blanked(text, words), error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _misplaced(error.token) from None
    if fold(part.tree, _depth) > MAX_FORMULA_DEPTH:
        raise FormulaError(TOO_DEEP, 0)
    return part.tree


def _parsed(text: str, numbered_inputs: bool, words: tuple[Word, ...] = ()) -> _Part:
    parser = _parser(numbered_inputs)
    built_in = parser.lex(plain(blanked(text, words)))
    tokens = heapq.merge(built_in, _tokens(words), key=lambda token: token.start_pos or 0)
    state = parser.parse_interactive()
    token = None
    for token in checked_tokens(tokens):
        state.feed_token(token)
    part: _Part = state.feed_eof(token)  # type: ignore[no-untyped-call]
    return part


def _tokens(words: tuple[Word, ...]) -> Iterator[Token]:
    for word in words:
        if word.opens:
            yield Token("_OPEN", "(", start_pos=word.start, end_pos=word.start)
        kind = "PARAMETER" if word.is_parameter else "INPUT"
        yield Token(kind, word.name, start_pos=word.start, end_pos=word.end)
        if word.closes:
            yield Token("_CLOSE", ")", start_pos=word.end - 1, end_pos=word.end)


@cache
def _parser(numbered_inputs: bool) -> Lark:
    builder = _Builder(numbered_inputs)
    return Lark(GRAMMAR, parser="lalr", lexer="basic", transformer=builder)


@v_args(inline=True)
class _Builder(Transformer[Token, _Part]):
    """One method per rule of the grammar."""

    def __init__(self, numbered_inputs: bool) -> None:
        super().__init__()
        self._numbered_inputs = numbered_inputs

    def number(self, token: Token) -> _Part:
        return _finite(_Part(Number(float(token)), float(token)), token)

    def name(self, token: Token) -> _Part:
        name = "pi" if token.lower() == "π" else _bare(token)
        if name[1:].isdigit() and not self._numbered_inputs:
            advice = f"write x^{name[1:]} or {name[1:]}x"
            raise fault_at(token, f"Unknown name '{token}': {advice}")
        return _Part(Name(name), functions.CONSTANTS.get(name))

    def input(self, token: Token) -> _Part:
        return _Part(Name(str(token)), None)

    def parameter(self, token: Token) -> _Part:
        return _Part(Name(parameter_symbol(token)), None)

    def binary(self, left: _Part, operator: Token, right: _Part) -> _Part:
        return _joined(_OPERATORS.get(operator, operator.lower()), operator, left, right)

    def times(self, left: _Part, right: _Part) -> _Part:
        return _joined("*", None, left, right)

    def sign(self, sign: Token, operand: _Part) -> _Part:
        return operand if sign == "+" else _joined("negative", sign, operand)

    def superscript(self, base: _Part, raised: Token) -> _Part:
        return _joined("^", raised, base, self._exponent(raised))

    def absolute(self, inner: _Part) -> _Part:
        return _joined("abs", None, inner)

    def rooted(self, root: Token, inner: _Part) -> _Part:
        return _joined("sqrt" if root == "√" else "cbrt", root, inner)

    def comparison(self, *chain: _Part | Token) -> _Part:
        """a < b < c means a < b and b < c."""
        links = [self.binary(*chain[i : i + 3]) for i in range(0, len(chain) - 1, 2)]  # type: ignore[arg-type]
        return reduce(lambda a, b: _joined("and", None, a, b), links)

    def function(self, name: Token, power: Token | None) -> tuple[Token, Token | None]:
        """The name, and the power in sin²x."""
        if power == "⁻¹" and f"arc{_bare(name)}" in functions.ARITY:
            return name.update(value=f"arc{_bare(name)}"), None
        return name, power

    def raised_function(
        self, name: Token, _caret: Token, sign: Token | None, power: Token
    ) -> tuple[Token, Token | None]:
        """As `function`, for sin^2 x and sin^-1 x."""
        signed = f"{sign or ''}{power}"
        return self.function(name, power.update(value="⁻¹" if signed == "-1" else signed))

    def call(self, function: tuple[Token, Token | None], *parts: _Part) -> _Part:
        token, power = function
        name = functions.ALIASES.get(_bare(token), _bare(token))
        least, most = functions.ARITY[name]
        if not least <= len(parts) <= most:
            wanted = counted(least if len(parts) < least else int(most), "argument")
            raise fault_at(token, f"{token} takes {wanted}, not {len(parts)}")
        result = _joined(name, token, *parts)
        if power is not None and (self._exponent(power).value or 0) < 0:
            raise fault_at(power, "Write an inverse as arcsin(x) or 1/sin(x)")
        return result if power is None else self.superscript(result, power)

    def bare_call(self, function: tuple[Token, Token | None], argument: _Part) -> _Part:
        doubtful = argument.value is not None
        return self.call(function, argument)._replace(unsure=function[0] if doubtful else None)

    def _exponent(self, raised: Token) -> _Part:
        try:
            return _parsed(plain(unicodedata.normalize("NFKC", raised)), self._numbered_inputs)
        except (FormulaError, UnexpectedInput):
            raise fault_at(raised, "This exponent cannot be read: write it with ^") from None


def _bare(token: Token) -> str:
    # Matching without case also admits a few foreign letters, such as the dotless i.
    letters = re.sub(r".*[.\\]", "", token)
    return unicodedata.normalize("NFKD", letters).upper().encode("ascii", "ignore").decode().lower()


def _joined(head: str, token: Token | None, *parts: _Part) -> _Part:
    if head in ("*", "/") and (function := parts[0].unsure):
        raise fault_at(function, f"Put brackets around what {function} applies to")
    tree = functions.call(head, [part.tree for part in parts])
    unsure = parts[-1].unsure if head in ("*", "/", "negative") else None
    numbers: list[Expression] = [Number(part.value) for part in parts if part.value is not None]
    if len(numbers) < len(parts):
        return _Part(tree, None, unsure)
    value = float(functions.evaluate(functions.call(head, numbers), {}))
    return _finite(_Part(tree, value, unsure), token)


def _finite(part: _Part, token: Token | None) -> _Part:
    if part.value is None or math.isfinite(part.value):
        return part
    cause = "is undefined" if math.isnan(part.value) else "overflows or is infinite"
    if token is None:
        raise FormulaError(f"A product {cause}", 0)
    raise fault_at(token, f"The value at '{token}' {cause}")


def _depth(node: Expression, depths: list[int]) -> int:
    """Levels of functions and powers; a long sum or product is not nested."""
    flat = not isinstance(node, Apply) or node.head in ("+", "-", "*", "/", "min", "max")
    return max(depths, default=0) + (not flat)


def _unknown(text: str, position: int) -> FormulaError:
    for word in re.finditer(r"[^\W\d][\w.]*", text):
        if word.start() <= position < word.end():
            close = difflib.get_close_matches(word[0].lower(), FUNCTION_NAMES, n=1, cutoff=0.75)
            advice = "the inputs are x, y and z, or x1, x2, …"
            if text[word.end() :].startswith("("):
                advice = "there is no such function"
            if close:
                advice = f"try {close[0]}"
            if any(map(str.isdigit, word[0])):
                advice = "write a power as cos(x)^2, and a base as log(x, 3)"
            return FormulaError(
                f"Unknown name '{word[0][:30]}': {advice}", word.start(), len(word[0])
            )
    return FormulaError(f"Unexpected character {text[position]!r}", position)


def _misplaced(token: Token) -> FormulaError:
    if token.type == "$END":
        return FormulaError("The formula ends too early", (token.end_pos or 1) - 1)
    advice = ": write decimals with a point" if token == "," else ""
    return fault_at(token, f"Unexpected '{token}'{advice}")

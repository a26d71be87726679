"""The grammar of formulas as people type them, and the checks made on its stream of tokens."""

import re
import unicodedata
from collections.abc import Iterator

from lark import Token
from lark.lark import PostLex

from basisgui.core.errors import InputError
from basisgui.core.formula.functions import ALIASES, ARITY
from basisgui.core.limits import MAX_FORMULA_DEPTH

FUNCTION_NAMES = sorted([*ARITY, *ALIASES], key=len, reverse=True)
_SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ˣʸ"
_PREFIX = r"(?:(?:np|numpy|math)\.|\\)?"
# Without these guards, sine(x) would be read as sin(e)·x and log3(x) as log(3)·x.
_NOT_A_LONGER_NAME = r"(?!e(?!xp)|\d+\s*\(|(?<=log)\d)"

GRAMMAR = rf"""
?start: either
?either: both | either OR both -> binary
?both: comparison | both AND comparison -> binary
?comparison: sum (COMPARE sum)*
?sum: product | sum SIGN product -> binary
?product: signed | product TIMES signed -> binary | product factor -> times
?signed: factor | SIGN signed -> sign
?factor: raised{{atom}} | bare_call | rooted
?raised{{base}}: base | base POWER signed -> binary | base SUPERSCRIPT -> superscript
?atom: leaf | enclosed | _OPEN either _CLOSE
?enclosed: _BAR either _END_BAR -> absolute
    | function _OPEN either (_COMMA either)* _CLOSE -> call
?leaf: NUMBER -> number | NAME -> name
rooted: ROOT factor
function: FUNCTION [SUPERSCRIPT] | FUNCTION POWER NUMBER

// Without brackets a function takes the numbers and letters that follow: sin 2πx cos 2πy.
bare_call: function (run | raised{{enclosed}} | bare_call | rooted)
?run: raised{{leaf}} | run raised{{leaf}} -> times

FUNCTION.3: /{_PREFIX}(?:{"|".join(FUNCTION_NAMES)}){_NOT_A_LONGER_NAME}/i
AND.2: /and|&&?/i
OR.2: /or/i
NAME: /{_PREFIX}(?:pi|e)|π|x[0-9]*|y/i
NUMBER: /(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[+-]?[0-9]+)?/i
SUPERSCRIPT: /[{_SUPERSCRIPTS}]+/
POWER.2: "**" | "^"
TIMES: "*" | "/" | "%"
SIGN: "+" | "-"
COMPARE: "<=" | ">=" | "==" | "!=" | "<" | ">" | "≤" | "≥" | "≠"
ROOT: "√" | "∛"
_OPEN: "(" | "[" | "{{"
_CLOSE: ")" | "]" | "}}"
_COMMA: ","
_BAR: "|"
%declare _END_BAR
%ignore /\s+/
"""

_LOOK_ALIKES = {**dict.fromkeys("−–—‐", "-"), **dict.fromkeys("×·⋅∙∗", "*"), "÷": "/", "⁄": "/"}
_LEADING_NAME = re.compile(r"(?!\s*[xX]\s*=)\s*(?:[^\W\d]\w*\s*(?:\([\w\s,]*\))?\s*:?)?=(?!=)")
_ENDS_A_VALUE = {"NUMBER", "NAME", "SUPERSCRIPT", "_CLOSE", "_END_BAR"}
TOO_DEEP = f"The formula is nested more than {MAX_FORMULA_DEPTH} deep"


class FormulaError(InputError):
    """A fault in a formula; `position` counts characters from 0."""

    def __init__(self, cause: str, position: int | None, length: int = 1) -> None:
        self.position, self.length = position or 0, length
        super().__init__(f"{cause} (at position {self.position + 1}).")

    @classmethod
    def at(cls, token: Token, cause: str) -> "FormulaError":
        return cls(cause, token.start_pos, len(token))


def plain(text: str) -> str:
    """Full-width and typographic signs as ASCII, and a leading "y =" blanked; positions stay."""

    def plain_character(character: str) -> str:
        normal = unicodedata.normalize("NFKC", character)
        if unicodedata.decomposition(character).startswith("<super>") or len(normal) != 1:
            return character
        return _LOOK_ALIKES.get(normal, normal)

    text = "".join(map(plain_character, text))
    # MATLAB's x.^2 and x.*y.
    text = re.sub(r"(?<=[a-zA-Z)])\.(?=[*/^])", " ", text)
    name = _LEADING_NAME.match(text)
    return " " * name.end() + text[name.end() :] if name else text


class Brackets(PostLex):
    """Tells closing bars from opening ones, and names bracket faults better than the parser can."""

    def process(self, stream: Iterator[Token]) -> Iterator[Token]:
        opened: list[Token] = []
        after_value = False
        for token in stream:
            if token.type == "_BAR" and after_value and opened and opened[-1] == "|":
                token = token.update("_END_BAR")
            if token.type in ("_OPEN", "_BAR"):
                opened.append(token)
                if len(opened) > MAX_FORMULA_DEPTH:
                    raise FormulaError.at(token, TOO_DEEP)
            elif token.type in ("_CLOSE", "_END_BAR"):
                if not opened or opened.pop() + token not in ("()", "[]", "{}", "||"):
                    raise FormulaError.at(token, f"This '{token}' has no matching opening bracket")
            elif token.type == "NUMBER" and after_value:
                stray_point = token.startswith(".")
                cause = "Stray decimal point" if stray_point else "An operator is missing"
                raise FormulaError.at(token, f"{cause} before '{token.lstrip('.')}'")
            after_value = token.type in _ENDS_A_VALUE
            yield token
        if opened:
            advice = "; for either of two conditions, write or" if opened[-1] == "|" else ""
            raise FormulaError.at(opened[-1], f"This '{opened[-1]}' is never closed{advice}")

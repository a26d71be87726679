"""The grammar of formulas as people type them, and the checks made on its stream of tokens."""

from collections.abc import Iterable, Iterator

from lark import Token

from basisgui.core.formula.functions import ALIASES, ARITY
from basisgui.core.formula.spelling import NUMBER, PREFIX, SUPERSCRIPTS, FormulaError
from basisgui.core.limits import MAX_FORMULA_DEPTH

FUNCTION_NAMES = sorted([*ARITY, *ALIASES], key=len, reverse=True)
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
?leaf: NUMBER -> number | NAME -> name | INPUT -> input | PARAMETER -> parameter
rooted: ROOT factor
function: FUNCTION [SUPERSCRIPT] | FUNCTION POWER [SIGN] NUMBER -> raised_function

// Without brackets a function takes the numbers and letters that follow: sin 2πx cos 2πy.
bare_call: function (run | raised{{enclosed}} | bare_call | rooted)
?run: raised{{leaf}} | run raised{{leaf}} -> times

FUNCTION.3: /{PREFIX}(?:{"|".join(FUNCTION_NAMES)}){_NOT_A_LONGER_NAME}/i
AND.2: /and|&&?/i
OR.2: /or/i
NAME: /{PREFIX}(?:pi|e)|π|x[0-9]*|y|z/i
NUMBER: /{NUMBER}/i
SUPERSCRIPT: /[{SUPERSCRIPTS}]+/
POWER.2: "**" | "^"
TIMES: "*" | "/" | "%"
SIGN: "+" | "-"
COMPARE: "<=" | ">=" | "==" | "!=" | "<" | ">" | "≤" | "≥" | "≠"
ROOT: "√" | "∛"
_OPEN: "(" | "[" | "{{"
_CLOSE: ")" | "]" | "}}"
_COMMA: ","
_BAR: "|"
%declare _END_BAR INPUT PARAMETER
%ignore /\s+/
"""

_NAMES = {"NAME", "INPUT", "PARAMETER"}
_ENDS_A_VALUE = {*_NAMES, "NUMBER", "SUPERSCRIPT", "_CLOSE", "_END_BAR"}
TOO_DEEP = f"The formula is nested more than {MAX_FORMULA_DEPTH} deep"


def fault_at(token: Token, cause: str) -> FormulaError:
    return FormulaError(cause, token.start_pos, len(token))


def checked_tokens(stream: Iterable[Token]) -> Iterator[Token]:
    """Tell closing bars from opening ones, and name bracket faults better than the parser can."""
    opened: list[Token] = []
    after_value = False
    last_three: list[Token] = []
    for token in stream:
        if token.type == "_BAR" and after_value and opened and opened[-1] == "|":
            token = token.update("_END_BAR")
        if token.type in ("_OPEN", "_BAR"):
            opened.append(token)
            if len(opened) > MAX_FORMULA_DEPTH:
                raise fault_at(token, TOO_DEEP)
        elif token.type in ("_CLOSE", "_END_BAR"):
            if not opened or opened.pop() + token not in ("()", "[]", "{}", "||"):
                raise fault_at(token, f"This '{token}' has no matching opening bracket")
            if token == "]":
                _refuse_index(last_three)
        elif token.type == "NUMBER" and after_value:
            stray_point = token.startswith(".")
            cause = "Stray decimal point" if stray_point else "An operator is missing"
            raise fault_at(token, f"{cause} before '{token.lstrip('.')}'")
        after_value = token.type in _ENDS_A_VALUE
        last_three = [*last_three[-2:], token]
        yield token
    if opened:
        advice = "; for either of two conditions, write or" if opened[-1] == "|" else ""
        raise fault_at(opened[-1], f"This '{opened[-1]}' is never closed{advice}")


def _refuse_index(tokens: list[Token]) -> None:
    """x[0] would otherwise be read as x·0."""
    match tokens:
        case [name, "[", number] if name.type in _NAMES and number.isdigit():
            raise fault_at(name, f"'{name}[{number}]' is not an input: write x and y, or x1, x2, …")

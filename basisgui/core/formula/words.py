"""Decides which words of a typed text are inputs and which are parameters.

The rest, such as functions, constants and numbers, is left to the grammar.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from basisgui.core.formula.functions import ALIASES, ARITY
from basisgui.core.formula.spelling import NUMBER, PREFIX, SUPERSCRIPTS, plain_characters

_FUNCTIONS = {*ARITY, *ALIASES}
# Functions whose names are everyday words. With nothing to apply to, they are parameters.
_EVERYDAY = {"min", "max", "minimum", "maximum", "step", "power", "floor", "ceil", "degrees"}
# In "aexp(x)" a parameter is joined to a function; in "Vmax(x)" it is not.
_JOINABLE = "|".join(sorted(_FUNCTIONS - _EVERYDAY - {"if"}, key=len, reverse=True))
_LETTER = rf"[^\W\d_{SUPERSCRIPTS}]"
_WORD_CHARACTER = rf"[^\W{SUPERSCRIPTS}]"
_WORD = re.compile(rf"(?i:{NUMBER})|(?P<prefix>{PREFIX})(?P<word>{_LETTER}{_WORD_CHARACTER}*)")
_QUOTED = r"""["“”'‘’`]"""
# As in Python's p[0] and MATLAB's b(1).
_INDEX = re.compile(r"\[\d+\]|\(\d+\)")
# What follows e in eˣ and e^(-x), but not in e^2.
_EXPONENT = re.compile(r"\s*(?:\^|\*\*)(?!\s*\d+\s*(?:$|[-+*/)\]]))|[⁻⁽ˣʸ]")


class Word(NamedTuple):
    """A stretch of the text that stands for an input, under its symbol, or for a parameter."""

    start: int
    end: int
    name: str
    is_parameter: bool = False
    # Brackets that are implied around the stretch, as in E/kT.
    opens: bool = False
    closes: bool = False

    def shifted(self, distance: int) -> "Word":
        return self._replace(start=self.start + distance, end=self.end + distance)


def find_words(text: str, symbols: Sequence[str], columns: Sequence[str]) -> list[Word]:
    """Return the inputs and parameters of a text, in order.

    `symbols` are the inputs' own names, such as x and y, and `columns` their names in a table.
    """
    text = plain_characters(text)
    columns = [plain_characters(column).strip() for column in columns]
    headings = list(_headings(text, symbols, columns))
    rest = blanked(text, headings)
    matches = [match for match in _WORD.finditer(rest) if match["word"] and not match["prefix"]]
    typed = {match["word"] for match in matches}
    spellings = _spellings(typed, {word.name for word in headings}, symbols, columns)
    has_d = not {"d", *(f"d{name}" for name in spellings)}.isdisjoint(typed - spellings.keys())
    reader = _Reader(rest, spellings, has_d=has_d)
    return sorted([*headings, *(word for match in matches for word in reader.read(match))])


def parameter_symbol(name: str) -> str:
    """Return a parameter's name in a tree, where one called e must not be the constant."""
    return f"${name}"


def blanked(text: str, words: Sequence[Word]) -> str:
    """Return the text with spaces in place of the words."""
    characters = list(text)
    for word in words:
        characters[word.start : word.end] = " " * (word.end - word.start)
    return "".join(characters)


def short_name(column: str) -> str:
    """Return a heading as one word, without its unit: "Flow rate (l/s)" gives Flow_rate."""
    bare = re.split(r"[(\[,]| / | in ", column)[0]
    return "_".join(re.findall(rf"{_WORD_CHARACTER}+", bare))


def _headings(text: str, symbols: Sequence[str], columns: Sequence[str]) -> Iterator[Word]:
    """Columns' names that are in quotes, or are more than one word."""
    shorts = [short_name(column).replace("_", " ") for column in columns]
    names = dict(zip(columns, symbols, strict=True))
    names = _unique(shorts, symbols) | names
    quoted = [(f"{_QUOTED}{re.escape(name)}{_QUOTED}", symbol) for name, symbol in names.items()]

    # The longest first, since one heading may be part of another.
    bare = []
    for name in sorted(names, key=len, reverse=True):
        pieces = re.findall(r"\w+|\S", name)
        if len(pieces) > 1 and re.search(_LETTER, name):
            spaced = r"\s*".join(map(re.escape, pieces))
            bare.append((rf"(?<![\w.]){spaced}(?!{_WORD_CHARACTER})", names[name]))

    # Case counts only where it tells two headings apart.
    for flags in (re.NOFLAG, re.IGNORECASE):
        for pattern, symbol in (*quoted, *bare):
            found = [Word(*match.span(), symbol) for match in re.finditer(pattern, text, flags)]
            text = blanked(text, found)
            yield from found


def _unique(names: Sequence[str], symbols: Sequence[str]) -> dict[str, str]:
    pairs = zip(names, symbols, strict=True)
    return {name: symbol for name, symbol in pairs if names.count(name) == 1}


def _spellings(
    typed: set[str], named: set[str], symbols: Sequence[str], columns: Sequence[str]
) -> dict[str, str]:
    """The symbol of the input that each spelling stands for."""
    shorts = [short_name(column) for column in columns]
    own = _unique(shorts, symbols) | _unique(columns, symbols)
    spellings = {symbol: symbol for symbol in symbols}
    if typed & (spellings.keys() - own.keys()):
        # In a*exp(-b*x)+c, c is a parameter even if x is a column of that name.
        own = {name: symbol for name, symbol in own.items() if name[1:] or symbol not in typed}
        spellings = own | spellings
    else:
        # A column called y is y wherever it stands, in a text that goes by the columns' names.
        spellings |= own

    # Case does not matter in a name of several letters.
    lowered = _unique([short.lower() for short in shorts], symbols)
    spellings = {w: lowered[w.lower()] for w in typed if w.lower() in lowered and w[2:]} | spellings

    # An input that is not named so may go by another case, its number, or a customary letter.
    named = named | {spellings[word] for word in typed & spellings.keys()}
    named |= {spellings[w[-1]] for w in typed if _may_hold(w, spellings)}
    for number, (symbol, short) in enumerate(zip(symbols, shorts, strict=True), start=1):
        others = {symbol, short.lower(), f"x{number}", f"x_{number}"}
        if len(symbols) == 3:
            others.add("xyz"[number - 1])
        candidates = sorted(word for word in typed - spellings.keys() if word.lower() in others)
        if len(symbols) == 1:
            candidates += [*(letter for letter in "tT" if letter in typed), "t"]
        if candidates and symbol not in named:
            spellings[candidates[0]] = symbol
    return spellings


def _may_hold(word: str, spellings: dict[str, str]) -> bool:
    """Whether a word such as bx may be a parameter joined to an input."""
    return re.fullmatch(rf"{_LETTER}\d*.", word) is not None and word[-1] in spellings


class _Reader:
    def __init__(self, text: str, spellings: dict[str, str], has_d: bool) -> None:
        self._text = text
        self._spellings = spellings
        # After a, b, c and d, an e is the next parameter.
        self._has_d = has_d
        letters = "".join(name for name in spellings if re.fullmatch(_LETTER, name))
        one_input = f"[{letters}]" if letters else "(?!)"
        self._product = re.compile(
            rf"(?:pi|π)?(?P<parameter>(?!{one_input}){_LETTER}\d*)??(?P<before>{one_input}*)"
            rf"(?:(?P<function>{_JOINABLE})(?P<after>{one_input}*|\d+)|(?P<e>e))?"
        )
        # One who writes x-cx, kx*x or x/dx means such words as names, and not as products.
        x, joined = rf"\b{one_input}\b", rf"\b{_LETTER}{one_input}\b"
        as_name = rf"{x}\s*[*/]\s*{joined}|{joined}\s*\*\s*{x}|\(\s*{x}\s*-\s*{joined}\s*\)"
        self._joins = not re.search(as_name, text)

    def read(self, match: re.Match[str]) -> list[Word]:
        word, (start, end) = match["word"], match.span("word")
        is_called = self._text[end:].lstrip().startswith(("(", "[", "{"))
        if word in self._spellings and not (word in _FUNCTIONS and is_called):
            return [Word(start, end, self._spellings[word])]
        if self._is_built_in(word, end):
            return []
        if (factors := self._factors(word, start, is_called)) is not None:
            return factors
        if index := _INDEX.match(self._text, end):
            return [Word(start, index.end(), word + index[0], is_parameter=True)]
        if is_called and len(word) > 2 and word.isalpha() and word.islower():
            # More likely an unknown function than a factor: the grammar will say so.
            return []
        return [Word(start, end, word, is_parameter=True)]

    def _is_built_in(self, word: str, end: int) -> bool:
        lower = word.lower()
        if lower == "e":
            is_raised = _EXPONENT.match(self._text, end) is not None
            return is_raised or (word == "e" and not self._has_d)
        if lower in _EVERYDAY:
            return re.match(r"\s*(?:$|[-+*/^)\]},;<>=~])", self._text[end:]) is None
        if re.fullmatch(r"A(?:sin|cos|tan)h?", word):
            # An amplitude, and no inverse function.
            return False
        return lower in (*_FUNCTIONS, "pi", "π", "and", "or")

    def _factors(self, word: str, start: int, is_called: bool) -> list[Word] | None:
        """The names in a product that is written as one word, such as bx, xy or aexp."""
        product = self._product.fullmatch(word)
        if product is None:
            return None
        end = start + len(word)
        if product["e"] and not _EXPONENT.match(self._text, end):
            return None
        if product["function"] and not (product["after"] or is_called):
            return None
        if product["parameter"] and product["before"] and not self._joins:
            return None
        if not (product["before"] or product["function"] or product["e"] or word[0] == "π"):
            return None

        words = []
        if (name := product["parameter"]) and (name != "e" or self._has_d):
            words.append(Word(*product.span("parameter"), name, is_parameter=True))
        for position in (*range(*product.span("before")), *range(*product.span("after"))):
            if word[position] in self._spellings:
                words.append(Word(position, position + 1, self._spellings[word[position]]))

        # E/kT means E/(k·T).
        is_divisor = self._text[:start].rstrip().endswith("/")
        is_raised = re.match(rf"\s*(?:\^|\*\*|[{SUPERSCRIPTS}])", self._text[end:])
        is_whole = product.span("parameter")[0] == 0 and product.span("before")[1] == len(word)
        if is_divisor and is_whole and len(words) > 1 and not is_raised:
            words[0] = words[0]._replace(opens=True)
            words[-1] = words[-1]._replace(closes=True)
        return [each.shifted(start) for each in words]

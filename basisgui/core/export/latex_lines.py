"""Breaks a line of LaTeX into lines that fit a page."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# What opens or closes a group or a bracket, and the signs before which a line can break.
_MARKS = re.compile(r"\\begin\{cases\}|\\end\{cases\}|[{}()]| [-+/] |\\,")
_CASES = re.compile(r"\\begin\{cases\}.*?\\end\{cases\}", re.DOTALL)
# A number with this many decimals is a fitted weight, and so starts a term.
_WEIGHT = re.compile(r"\d+\.\d{4}")
# In digits: the widths of what is not one digit wide.
_WIDTHS = {r" [-+/<>=] |\\(times|cdot|le|ge|ne|quad)\b": 2.5, r"\\,": 0.35, r"[.(),]": 0.7}
_UNSEEN = re.compile(r"\\frac|\\operatorname|\\text|[\\{}^_\s]")
# A line is not broken within this share of its width, if it can be broken later.
_SHORTEST = 0.25


class _Break(NamedTuple):
    position: int
    # The lower, the better the place.
    rank: float


def width_of(text: str) -> float:
    """Return about how many digits wide the text is set, and rather more than less."""
    if cases := _CASES.search(text):
        rows = cases[0].split("\n")[1:-1]
        return width_of(text[: cases.start()] + text[cases.end() :]) + max(map(width_of, rows)) + 3
    width = 0.0
    for pattern, each in _WIDTHS.items():
        text, count = re.subn(pattern, "", text)
        width += count * each
    return width + len(_UNSEEN.sub("", text))


def in_lines(text: str, room: float) -> list[str]:
    """Return the text in lines of at most `room` digits, wherever TeX allows that."""
    lines = []
    start = 0
    # The breaks on the present line, each with the line's width up to it.
    passed: list[tuple[_Break, float]] = []
    for place in [*_breaks(text), _Break(len(text), rank=0)]:
        while passed and width_of(text[start : place.position]) > room:
            late = [each for each, width in passed if width >= _SHORTEST * room] or [passed[-1][0]]
            chosen = min(reversed(late), key=lambda each: each.rank).position
            lines.append(text[start:chosen])
            start = chosen
            later = [each for each, _ in passed if each.position > start]
            passed = [(each, width_of(text[start : each.position])) for each in later]
        passed.append((place, width_of(text[start : place.position])))
    lines.append(text[start:])
    # A product that is broken needs its sign.
    return [re.sub(r"^\\,", r" \\times ", line) for line in lines]


def _breaks(text: str) -> Iterator[_Break]:
    """TeX cannot break a line inside a group. Inside brackets it can, but that reads less well."""
    open_groups = 0
    open_brackets = 0
    for mark in _MARKS.finditer(text):
        match mark[0]:
            case "{" | r"\begin{cases}":
                open_groups += 1
            case "}" | r"\end{cases}":
                open_groups -= 1
            case "(":
                open_brackets += 1
            case ")":
                open_brackets -= 1
            case _ if open_groups:
                pass
            case r"\,":
                yield _Break(mark.start(), rank=open_brackets + 1.5)
            case _:
                starts_term = _WEIGHT.match(text, mark.end()) is not None
                yield _Break(mark.start(), rank=0 if starts_term else open_brackets)

"""Lists of lines, names and codes, as they are shown in a message or typed."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from basisgui.core.arrays import Indices
from basisgui.core.errors import InputError
from basisgui.core.tables.cells import read_number


def listed(items: Sequence[str], most: int = 5) -> str:
    more = f" and {len(items) - most:,} more" if len(items) > most else ""
    return ", ".join(items[:most]) + more


def quoted(name: str) -> str:
    return f"“{name if len(name) <= 40 else name[:39] + '…'}”"


def line_list(lines: Sequence[int] | Indices, most: int = 5) -> str:
    """Rising line numbers as "lines 1–3, 7"."""
    numbers = np.asarray(lines)
    starts = [0, *(np.flatnonzero(np.diff(numbers) != 1)[:most] + 1), len(numbers)]
    runs = [(numbers[a], numbers[b - 1]) for a, b in pairwise(starts[: most + 1])]
    text = ", ".join(f"{low}" if low == high else f"{low}–{high}" for low, high in runs)
    more = f" and {len(numbers) - starts[most]:,} more" if len(starts) > most + 1 else ""
    return f"line{'s' * (len(numbers) > 1)} {text}{more}"


def chosen_name(wanted: str, names: Sequence[str], noun: str) -> str:
    """One of the names, given as it is, in any case, or by its number from 1."""
    choices = {str(number): name for number, name in enumerate(names, 1)}
    choices |= {name.casefold(): name for name in names} | {name: name for name in names}
    name = choices.get(wanted) or choices.get(wanted.casefold())
    if name is None:
        every = listed([quoted(name) for name in names], 12)
        raise InputError(f"There is no {noun} {quoted(wanted)}. The {noun}s are {every}.")
    return name


def read_lines(text: str) -> tuple[int, ...]:
    """Line numbers that are typed with commas between them, or "none"."""
    if not re.fullmatch(r"none|\d{1,9}(?:[, ]+\d{1,9})*", text.strip()):
        raise InputError(f"{quoted(text)} is not a list of line numbers, such as 1,2, or “none”.")
    return tuple(sorted(set(map(int, re.findall(r"\d+", text)))))


def read_codes(text: str) -> tuple[float, ...] | None:
    """The numbers in a typed list of codes, or "none". Words need no code: they are blanks."""
    numbers = [read_number(word, ".") for word in re.split(r"[,; ]+", text)]
    return () if text.strip() == "none" else tuple(filter(math.isfinite, numbers)) or None


def read_line_range(text: str) -> tuple[int | None, ...]:
    """The two ends of a typed FIRST:LAST, of which either may be left out."""
    ends = re.fullmatch(r" *(\d{0,9}) *[-–:] *(\d{0,9}) *", text)
    if ends is None:
        raise InputError(f"Lines are given as FIRST:LAST, as in 3:40 or 3:, not {quoted(text)}.")
    return tuple(int(end) if end else None for end in ends.groups())

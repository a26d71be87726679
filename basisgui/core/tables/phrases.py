"""Lists of lines and names, short enough for a one-line message."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from basisgui.core.arrays import Indices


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

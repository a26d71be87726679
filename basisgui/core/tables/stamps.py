"""Reads a long column of times or timestamps, with one call of its converter for each hour.

Whatever the spelling, minutes and seconds follow the first colon. They are read for all cells at
once and replaced by zeros, which leaves runs of equal cells.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from basisgui.core.arrays import EPSILON, Array

# From the first colon on: the marks that may stand there, or a digit's limit and microseconds.
_LAYOUT: list[bytes | tuple[int, int]] = [
    b":",
    (6, 600_000_000),
    (10, 60_000_000),
    b":",
    (6, 10_000_000),
    (10, 1_000_000),
    b".,",
    *((10, 10**power) for power in range(5, -1, -1)),
]


def read_stamps(cells: NDArray[np.bytes_], convert: Callable[[str], float], seconds: int) -> Array:
    """What `convert` gives for each cell, in units of so many seconds.

    Raises ValueError if a cell fills the array's width, since it may have been cut.
    """
    if np.strings.str_len(cells).max() >= cells.itemsize:
        raise ValueError("A cell is longer than the usual ones.")
    cells = np.strings.strip(cells)
    microseconds = _take_out_minutes(cells)
    starts = np.flatnonzero(np.concatenate([[True], cells[1:] != cells[:-1]]))
    hours = np.array([convert(cell.decode("latin-1")) for cell in cells[starts].tolist()])

    # Whole microseconds add up exactly, so the result is that of reading each cell by itself.
    rest = _without_round_off(hours * (seconds * 1e6))
    return (np.repeat(rest, np.diff(starts, append=len(cells))) + microseconds) / (seconds * 1e6)


def _without_round_off(microseconds: Array) -> Array:
    """Whole milliseconds where they are that near. Nanoseconds and negative times stay as read."""
    whole = np.rint(microseconds / 1000) * 1000
    is_whole = np.abs(microseconds - whole) <= 4 * EPSILON * np.abs(whole)
    return np.where(is_whole, whole, microseconds)


def _take_out_minutes(cells: NDArray[np.bytes_]) -> Array:
    """The microseconds past the hour in each cell, whose digits for them become zeros."""
    codes = cells.view(np.uint8)
    firsts = np.arange(0, len(codes), cells.itemsize)
    positions = firsts + np.strings.find(cells, b":").clip(0)
    # The minutes of a negative duration count backwards, and are left to the converter.
    is_reading = codes[firsts] != ord("-")
    microseconds = np.zeros(len(cells))
    for expected in _LAYOUT:
        found = codes.take(positions, mode="clip")
        if isinstance(expected, bytes):
            is_reading &= (found == expected[0]) | (found == expected[-1])
            if not is_reading.any():
                break
        else:
            limit, size = expected
            digits = found - np.uint8(ord("0"))
            is_reading &= digits < limit
            microseconds += float(size) * (digits * is_reading)
            codes[positions[is_reading]] = ord("0")
        positions += 1
    return microseconds

"""Finds which samples share their inputs, exactly or nearly."""

import numpy as np

from basisgui.core.arrays import Array, Coordinates, Indices, Mask
from basisgui.core.data.samples import BLOCK_ROWS

# Values of an input are one level if they follow one another within the first share of its span,
# cover less than the second, and cover less than the third share of the way to the next level.
_NEAR, _NARROW, _APART = 0.005, 0.015, 0.2
# Near inputs are pooled only where that leaves at most this share of the places. Chance brings
# some scattered samples close together, and those are not repeats.
_POOLED_SHARE = 2 / 3
# Jitter spreads at least this share of the levels. One cluster alone is the low end of a series
# such as 0, 0.01, 0.1, 1, 10, 100.
_JITTERED_SHARE = 1 / 3
# Chance seldom gives so many samples the very same value.
_SHARED = 3
# Every gap between levels holds one of these shares of the span.
_PROBES = np.arange(_NEAR / 4, 1, _NEAR / 2)


def place_numbers(coordinates: Coordinates) -> Indices:
    """For each point, the number of its place. Places count from 0, by rising inputs."""
    levels = [_levels(x) for x in coordinates]
    exact = _combinations([exact for exact, _ in levels])
    if all(near is own for own, near in levels):
        return exact
    near = _combinations([near for _, near in levels])
    return near if near.max() + 1 <= _POOLED_SHARE * (exact.max() + 1) else exact


def place_starts(x: Array) -> Array:
    """The least value of each place along a single input, in rising order."""
    distinct = np.sort(x)
    is_new = np.concatenate([[True], distinct[1:] > distinct[:-1]])
    if not is_new.all():
        distinct = _compacted(distinct, is_new)
    starts_level = _starts_level(distinct)
    if starts_level is None or starts_level.sum() > _POOLED_SHARE * len(distinct):
        return distinct
    return distinct[starts_level]


def resolutions(values: Array) -> Array:
    """For each value that others share, the step to the nearest other value; else 0.

    It is the step to which the values were rounded, where that is coarse.
    """
    distinct, ranks, counts = np.unique(values, return_inverse=True, return_counts=True)
    is_shared = counts >= _SHARED
    steps = np.zeros(len(distinct))
    if is_shared.sum() > 1:
        gaps = np.diff(distinct, prepend=-np.inf, append=np.inf)
        steps[is_shared] = np.minimum(gaps[:-1], gaps[1:])[is_shared]
    return steps[ranks]


def _compacted(values: Array, keep: Mask) -> Array:
    """`values[keep]`, written over `values`, since they may be too many to copy."""
    end = 0
    for start in range(0, len(values), BLOCK_ROWS):
        kept = values[start : start + BLOCK_ROWS][keep[start : start + BLOCK_ROWS]]
        values[end : end + len(kept)] = kept
        end += len(kept)
    return values[:end]


def _levels(x: Array) -> tuple[Indices, Indices]:
    """The rank of each value among the distinct ones, and among the tight clusters of them."""
    distinct, ranks = np.unique(x, return_inverse=True)
    starts_level = _starts_level(distinct)
    if starts_level is None:
        return ranks, ranks
    return ranks, (np.cumsum(starts_level) - 1)[ranks]


def _starts_level(distinct: Array) -> Mask | None:
    """Which of some rising values are the first of a level; None if none are clustered."""
    width = distinct[-1] - distinct[0]
    probed = np.searchsorted(distinct[1:-1], distinct[0] + width * _PROBES)
    cuts = probed[np.diff(probed, prepend=-1) > 0][: len(distinct) - 1]
    gaps = distinct[cuts + 1] - distinct[cuts]
    is_wide = gaps > _NEAR * width
    cuts, gaps = cuts[is_wide], gaps[is_wide]
    if len(cuts) in (0, len(distinct) - 1):
        return None

    # Runs of near values, and the room that each has on its closer side.
    first = np.concatenate([[0], cuts + 1])
    last = np.concatenate([cuts, [len(distinct) - 1]])
    sides = np.concatenate([[np.inf], gaps, [np.inf]])
    room = np.minimum(sides[:-1], sides[1:])
    is_tight = distinct[last] - distinct[first] < np.minimum(_NARROW * width, _APART * room)
    jittered = np.count_nonzero(is_tight & (last > first))
    if jittered < max(2, _JITTERED_SHARE * len(first)):
        return None
    starts_level = np.repeat(~is_tight, last - first + 1)
    starts_level[first] = True
    return starts_level


def _combinations(levels: list[Indices]) -> Indices:
    """The rank of each row's combination of levels."""
    numbers = levels[0]
    for level in levels[1:]:
        if numbers.max() + 1 == len(numbers):
            break
        numbers = np.unique(numbers * (level.max() + 1) + level, return_inverse=True)[1]
    return numbers

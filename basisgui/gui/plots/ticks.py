"""Chooses round ticks whose labels are short and never collide."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import datetime
from typing import NamedTuple

from basisgui.core.data.dates import date_text, serial
from basisgui.core.text import superscript, with_minus_signs
from basisgui.gui.plots.scale import Scale

# The round steps of a time axis. Months have their own list, since they differ in length.
_STEPS_IN_SECONDS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 10800, 21600, 43200)
_STEPS_IN_DAYS = (*(seconds / 86400 for seconds in _STEPS_IN_SECONDS), 1, 2, 7, 14)
_STEPS_IN_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000)
# Well inside the years 1 to 9999, in days since 1899-12-30. Beyond them, dates are plain numbers.
_FIRST_DAY = -600_000
_LAST_DAY = 2_900_000
# The parts of a date's text, as in 2024-03-01 10:30.
_YEAR = slice(0, 4)
_YEAR_AND_MONTH = slice(0, 7)
_DATE = slice(0, 10)
_MONTH = slice(5, 7)
_DAY = slice(8, 10)
_TIME = slice(11, None)
_MONTH_NAMES = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
# The least distance between the exponents of 1, 2, 5 and 10.
_LOG_SUBSTEP = 0.3
# A log axis of fewer decades may hold only one of those, and has the ticks of a linear one.
_LEAST_DECADES = 0.75
# The powers of ten that are short enough to write out.
_PLAIN_POWERS = range(-4, 5)


class Ticks(NamedTuple):
    positions: list[float]
    labels: list[str]
    # A factor or offset that the labels share, for the axis's title.
    shared: str = ""

    def title(self, scale: Scale) -> str:
        """Return the axis's label, with what the ticks share in brackets."""
        if self.shared and scale.label:
            return f"{scale.label} ({self.shared})"
        return scale.label or self.shared

    def sliced(self, which: slice) -> "Ticks":
        return self._replace(positions=self.positions[which], labels=self.labels[which])


# The step between ticks, and the ticks.
_Candidate = tuple[float, Ticks]


def ticks(scale: Scale, pixels: float, room: Callable[[str], float], longest: int = 6) -> Ticks:
    """Return the finest ticks that leave each label the `room` that it needs, in pixels.

    Labels of more than `longest` characters are shortened by a shared factor or offset.
    """
    span = scale.high - scale.low
    if scale.zero is not None and scale.low < scale.zero.top < scale.high:
        above = replace(scale, low=scale.zero.top, zero=None)
        found = ticks(above, pixels * (above.high - above.low) / span, room, longest)
        return _with_zero(found, scale, gap=room("0") * span / max(pixels, 1))
    pixels_per_unit = max(pixels, 1) / span
    finest = min(room("0") / pixels_per_unit, span / 6)
    if scale.kind == "date" and _FIRST_DAY < scale.low < scale.high < _LAST_DAY:
        candidates = _date_candidates(scale, finest)
    elif scale.kind == "log":
        candidates = _log_candidates(scale, finest, longest)
    else:
        candidates = _number_candidates(scale, finest, longest)

    fallback = Ticks(positions=[], labels=[])
    for step, candidate in candidates:
        count = len(candidate.positions)
        if count == 0:
            continue
        needed = max(map(room, candidate.labels))
        if count > 1 and step * pixels_per_unit >= needed:
            return candidate
        # One tick gives no scale, so the two ends of a finer set are kept in hand.
        length = (candidate.positions[-1] - candidate.positions[0]) * pixels_per_unit
        if length >= 0.8 * needed:
            fallback = candidate.sliced(slice(None, None, count - 1))
        elif len(fallback.positions) < 2:
            fallback = candidate.sliced(slice(1))
    return fallback


def _with_zero(found: Ticks, scale: Scale, gap: float) -> Ticks:
    """Return the ticks with one for 0, in place of any that is within half a gap of it."""
    assert scale.zero is not None
    zero = scale.zero.middle
    if zero < scale.low:
        return found
    clear = found.sliced(
        slice(sum(position - zero < gap / 2 for position in found.positions), None)
    )
    return Ticks(positions=[zero, *clear.positions], labels=["0", *clear.labels])


def _multiples(scale: Scale, step: float) -> list[float]:
    """Return the multiples of `step` on the axis. Data that ends at 0.9999 gets its tick at 1."""
    slack = 2e-4 * (scale.high - scale.low)
    first = math.ceil((scale.low - slack) / step)
    last = math.floor((scale.high + slack) / step)
    return [k * step for k in range(first, last + 1)]


def _round_steps(finest: float) -> Iterator[tuple[float, int]]:
    """Yield ever larger steps of 1, 2 and 5 times a power of ten, each with that power."""
    lowest_power = math.floor(math.log10(finest))
    for power in range(lowest_power, lowest_power + 4):
        for digit in (1, 2, 5):
            if digit * 10.0**power >= finest:
                yield digit * 10.0**power, power


def _number_candidates(scale: Scale, finest: float, longest: int) -> Iterator[_Candidate]:
    """Yield ticks at round numbers, in ever larger steps from `finest`."""
    if scale.kind == "whole":
        finest = max(finest, 1)
    for step, power in _round_steps(finest):
        yield step, _with_labels(_multiples(scale, step), power=power, longest=longest)


def _log_candidates(scale: Scale, finest: float, longest: int) -> Iterator[_Candidate]:
    """Yield ever coarser ticks: at round numbers, at 1, 2 and 5 of each decade, and at decades."""
    if scale.high - scale.low < _LEAST_DECADES:
        linear = Scale(scale.label, 10**scale.low, 10**scale.high)
        for _, found in _number_candidates(linear, (linear.high - linear.low) / 10, longest):
            positions = [math.log10(value) for value in found.positions]
            if len(positions) > 1:
                yield positions[-1] - positions[-2], found._replace(positions=positions)
    if finest <= _LOG_SUBSTEP:
        powers = range(math.floor(scale.low), math.floor(scale.high) + 1)
        numbers = [(digit, power) for power in powers for digit in (1, 2, 5)]
        numbers = [(d, p) for d, p in numbers if scale.low <= p + math.log10(d) <= scale.high]
        yield _LOG_SUBSTEP, _log_ticks(numbers)
    for step, _ in _round_steps(max(finest, 1)):
        yield step, _log_ticks([(1, round(power)) for power in _multiples(scale, step)])


def _log_ticks(numbers: list[tuple[int, int]]) -> Ticks:
    """Return a tick at each digit × 10^power. All are written out, or else all as powers."""
    positions = [power + math.log10(digit) for digit, power in numbers]
    if all(power in _PLAIN_POWERS for _, power in numbers):
        labels = [f"{digit * 10.0**power:g}" for digit, power in numbers]
    else:
        labels = [f"{digit}×10{superscript(power)}".removeprefix("1×") for digit, power in numbers]
    return Ticks(positions=positions, labels=labels)


def _with_labels(positions: list[float], power: int, longest: int) -> Ticks:
    """Return ticks labelled down to the digit 10^power, shortened if they would be too long."""

    def labels_for(offset: float, exponent: int) -> list[str]:
        decimals = max(0, exponent - power)
        scaled = ((position - offset) / 10.0**exponent for position in positions)
        # Adding zero turns −0 into 0.
        rounded = (round(value, decimals) + 0.0 for value in scaled)
        labels = [f"{value:.{decimals}f}".replace("-", "−") for value in rounded]
        # Zero often ends an axis, where a long label would run into the next plot's.
        return ["0" if decimals > 1 and not label.strip("0.") else label for label in labels]

    def are_short(labels: list[str]) -> bool:
        return all(len(label) <= longest for label in labels)

    labels = labels_for(offset=0, exponent=0)
    if are_short(labels):
        return Ticks(positions=positions, labels=labels)

    # Take out the leading digits that all labels have in common.
    shared = []
    offset = 0.0
    if max(map(abs, positions)) > 10.0 ** (power + 3):
        unit = 10.0 ** (power + 2)
        offset = math.floor(positions[0] / unit + 1e-6) * unit
        labels = labels_for(offset=offset, exponent=0)

    # If that is not enough, take out a power of ten too.
    if not are_short(labels):
        largest = max(abs(position - offset) for position in positions) or 10.0**power
        if exponent := math.floor(math.log10(largest)):
            labels = labels_for(offset=offset, exponent=exponent)
            shared.append(f"×10{superscript(exponent)}")
    if offset:
        shared.append(with_minus_signs(f"{offset:+,.15g}"))
    return Ticks(positions=positions, labels=labels, shared=" ".join(shared))


def _day_label(date: str) -> str:
    """Return a day as 2 Mar, which cannot be taken for a time of day or for another day."""
    return f"{int(date[_DAY])} {_MONTH_NAMES[int(date[_MONTH]) - 1]}"


def _date_candidates(scale: Scale, finest: float) -> Iterator[_Candidate]:
    """Yield ticks at round times, days, months and years, in ever larger steps from `finest`."""
    start = date_text(scale.low)
    end = date_text(scale.high)
    for step in _STEPS_IN_DAYS:
        if step < finest:
            continue
        positions = _multiples(scale, step)
        texts = [date_text(position) for position in positions]
        if step >= 1:
            labels = [_day_label(text) for text in texts]
            yield step, Ticks(positions=positions, labels=labels, shared=start[_YEAR])
        else:
            # Midnight has no time in its text, and shows its day.
            labels = [text[_TIME] or _day_label(text) for text in texts]
            yield step, Ticks(positions=positions, labels=labels, shared=start[_DATE])

    for months in _STEPS_IN_MONTHS:
        step = months * 30
        if step < finest:
            continue
        # Months are counted from January of year 0, and the calendar begins with year 1.
        first = max(12, int(start[_YEAR]) * 12 // months * months)
        stop = (int(end[_YEAR]) + 1) * 12
        days = [serial(datetime(m // 12, m % 12 + 1, 1)) for m in range(first, stop, months)]
        positions = [day for day in days if scale.low <= day <= scale.high]
        part = _YEAR_AND_MONTH if months < 12 else _YEAR
        labels = [date_text(position)[part] for position in positions]
        yield step, Ticks(positions=positions, labels=labels)

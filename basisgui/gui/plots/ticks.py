"""Chooses round ticks whose labels are short and never collide."""

import math
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import NamedTuple

from basisgui.core.data.dates import date_text, serial
from basisgui.core.text import superscript
from basisgui.gui.plots.pictures import Scale

_SECONDS = (1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 10800, 21600, 43200)
_DAYS = (*(seconds / 86400 for seconds in _SECONDS), 1, 2, 7, 14)
_MONTHS = (1, 2, 3, 6, 12, 24, 60, 120, 240, 600, 1200, 2400, 6000, 12000)


class Ticks(NamedTuple):
    positions: list[float]
    labels: list[str]
    # A factor or offset that the labels share, for the axis's title.
    shared: str = ""

    def title(self, scale: Scale) -> str:
        return (
            f"{scale.label} ({self.shared})"
            if self.shared and scale.label
            else scale.label or self.shared
        )


def ticks(scale: Scale, pixels: float, room: Callable[[str], float], longest: int = 6) -> Ticks:
    """The finest ticks that leave each label the `room` that it needs along the axis."""
    per_unit = max(pixels, 1) / (scale.high - scale.low)
    finest = min(room("0") / per_unit, (scale.high - scale.low) / 6)
    is_date = scale.kind == "date" and -600_000 < scale.low < scale.high < 2_900_000
    found = Ticks([], [])
    for step, option in _dates(scale, finest) if is_date else _numbers(scale, finest, longest):
        if not option.positions:
            continue
        needed = max(map(room, option.labels))
        if step * per_unit >= needed and len(option.positions) > 1:
            return option
        # One tick gives no scale, so the ends of a finer set are kept in hand.
        if (option.positions[-1] - option.positions[0]) * per_unit >= 0.8 * needed:
            found = Ticks(
                option.positions[:: len(option.positions) - 1],
                option.labels[:: len(option.labels) - 1],
                option.shared,
            )
        elif len(found.positions) < 2:
            found = Ticks(option.positions[:1], option.labels[:1], option.shared)
    return found


def _multiples(scale: Scale, step: float) -> list[float]:
    """With those a hair outside: data that ends at 0.9999 should have its tick at 1."""
    hair = 2e-4 * (scale.high - scale.low)
    first, last = math.ceil((scale.low - hair) / step), math.floor((scale.high + hair) / step)
    return [k * step for k in range(first, last + 1)]


def _numbers(scale: Scale, finest: float, longest: int) -> Iterator[tuple[float, Ticks]]:
    if scale.kind == "log" and finest <= 0.3 and -4 <= scale.low < scale.high <= 5:
        values = (d * 10.0**p for p in range(-4, 6) for d in (1, 2, 5))
        inside = [v for v in values if scale.low <= math.log10(v) <= scale.high]
        yield 0.3, Ticks([math.log10(v) for v in inside], [f"{v:g}" for v in inside])
    if scale.kind in ("log", "whole"):
        finest = max(finest, 1)
    lowest = math.floor(math.log10(finest))
    for power in range(lowest, lowest + 4):
        for step in (digit * 10.0**power for digit in (1, 2, 5)):
            if step >= finest:
                positions = _multiples(scale, step)
                if scale.kind == "log":
                    yield step, Ticks(positions, [_power_of_ten(round(p)) for p in positions])
                else:
                    yield step, _labelled(positions, power, longest)


def _power_of_ten(exponent: int) -> str:
    return f"{10.0**exponent:g}" if -2 <= exponent <= 3 else f"10{superscript(exponent)}"


def _labelled(positions: list[float], power: int, longest: int) -> Ticks:
    """Labels to the digit 10^power, less an offset and over a factor if they would be long."""

    def texts(offset: float, exponent: int) -> list[str]:
        decimals = max(0, exponent - power)
        scaled = (round((p - offset) / 10.0**exponent, decimals) + 0.0 for p in positions)
        return [f"{value:.{decimals}f}".replace("-", "−") for value in scaled]

    def short(labels: list[str]) -> bool:
        return all(len(label) <= longest for label in labels)

    if short(labels := texts(0, 0)):
        return Ticks(positions, labels)
    offset = 0.0
    if max(map(abs, positions)) > 10.0 ** (power + 3):
        offset = math.floor(positions[0] / 10.0 ** (power + 2) + 1e-6) * 10.0 ** (power + 2)
    largest = max(abs(p - offset) for p in positions) or 10.0**power
    exponent = 0 if short(texts(offset, 0)) else math.floor(math.log10(largest))
    factor, shift = (
        f"×10{superscript(exponent)}" if exponent else "",
        f"{offset:+.15g}" if offset else "",
    )
    return Ticks(positions, texts(offset, exponent), f"{factor} {shift}".strip())


def _dates(scale: Scale, finest: float) -> Iterator[tuple[float, Ticks]]:
    start, end = date_text(scale.low), date_text(scale.high)
    for step in (days for days in _DAYS if days >= finest):
        positions = _multiples(scale, step)
        texts = [date_text(p) for p in positions]
        if step >= 1:
            yield step, Ticks(positions, [text[5:10] for text in texts], start[:4])
        else:
            clocks = [text[11:] or text[5:10] for text in texts]
            yield step, Ticks(positions, clocks, start[:10])
    for months in (count for count in _MONTHS if count * 30 >= finest):
        first = max(12, int(start[:4]) * 12 // months * months)
        firsts = range(first, int(end[:4]) * 12 + 12, months)
        days = (serial(datetime(month // 12, month % 12 + 1, 1)) for month in firsts)
        positions = [day for day in days if scale.low <= day <= scale.high]
        yield (
            months * 30,
            Ticks(positions, [date_text(p)[: 7 if months < 12 else 4] for p in positions]),
        )

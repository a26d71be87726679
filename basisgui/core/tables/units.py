"""Units of measurement, in a header's second row or in a column beside the values."""

import re

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.tables.description import Answer, Description, Question
from basisgui.core.tables.phrases import quoted

_PREFIXES = {"p": 1e-12, "n": 1e-9, "u": 1e-6, "µ": 1e-6, "μ": 1e-6, "m": 1e-3, "c": 1e-2}
_PREFIXES |= {"": 1, "h": 1e2, "k": 1e3, "M": 1e6, "G": 1e9}
_METRIC = re.compile(
    rf"([{''.join(_PREFIXES)}]?)([msgVAKNWJTFCHLlΩ]|[VA] ?[AD]C|Hz|Pa|eV|mol|bar|rad|Wh|Nm|[oO]hm)"
)
_OTHER = re.compile(
    r"[(\[].*[)\]]|.{0,8}[/°℃%^²³·].{0,8}"
    r"|-|h|d|yr|min|sec|deg ?[cf]?|ohms|pp[mb]|db|rpm|psi|in|ft|lb|a\.u\.|counts|units?"
    r"|(?:volt|amp|ampere|meter|metre|degree|second)s?|(?:minute|hour|day|year)s|kelvin|celsius"
    # Loggers give these as the units of a timestamp and a record number.
    r"|ts|rn",
    re.IGNORECASE,
)
_HEADING = re.compile(r"(?:.*[ _])?(?:units?|uom|einheit|unité|unidad|单位|単位)", re.IGNORECASE)

_NUMBER = r"\d[\d.,]*(?:[eE][-+]?\d+)?"
_UNCERTAINTY = rf"(?:±|\+/?-)\s*\.?{_NUMBER}%?"
_MEASUREMENT = re.compile(
    rf"(?P<number>[-+−]?{_NUMBER})\s*(?P<uncertainty>{_UNCERTAINTY})?\s*(?P<unit>.*)"
)
# The unit stands before the uncertainty, as in "5 kg ± 0.2 kg" or "5 kg ± 2%".
_UNIT_FIRST = re.compile(
    rf"(?P<number>(?>[-+−]?{_NUMBER}))\s*(?P<unit>[^\s±+]+)\s*(?P<uncertainty>{_UNCERTAINTY}).*"
)


def is_unit(cell: str) -> bool:
    return bool(_METRIC.fullmatch(cell) or _OTHER.fullmatch(cell))


def _measurement(cell: str) -> re.Match[str] | None:
    found = _UNIT_FIRST.fullmatch(cell)
    return found if found and is_unit(found["unit"]) else _MEASUREMENT.fullmatch(cell)


def split_cell(cell: str) -> tuple[str, str]:
    """The number and the unit of a cell such as "5 kg" or "5 ± 0.2 kg"; else the cell and ""."""
    found = _measurement(cell)
    return (found["number"], found["unit"]) if found else (cell, "")


def has_uncertainty(cell: str) -> bool:
    found = _measurement(cell)
    return bool(found and found["uncertainty"])


def is_measurement(cell: str) -> bool:
    """Whether the cell is a number with a known unit or an uncertainty."""
    return has_uncertainty(cell) or is_unit(split_cell(cell)[1])


def shared_unit(cells: list[str]) -> str | None:
    """The unit of cells that hold more than a number: the first's, if only their prefixes differ.

    It is empty for uncertainties without a unit, and None if the cells are just text.
    """
    if not (cells and all(map(_measurement, cells))):
        return None
    units = list(dict.fromkeys(split_cell(cell)[1] for cell in cells))
    if units == [""] or (len(units) == 1 and is_unit(units[0])) or _factors(units) is not None:
        return units[0]
    return None


def size_in(unit: str, wanted: str) -> float:
    """How many of the wanted unit make one of the other; NaN if they measure different things."""
    if unit in ("", wanted):
        return 1.0
    factors = _factors([unit, wanted])
    return np.nan if factors is None else float(factors[0] / factors[1])


def holds_units(name: str, cells: list[str]) -> bool:
    """Whether a column of text gives the unit of the numbers beside it."""
    labels = list(set(cells) - {""})
    # Letters such as A, C and F also serve as grades, so they must be of one quantity.
    are_units = all(len(label) > 1 and is_unit(label) for label in labels)
    return are_units or bool(_HEADING.fullmatch(name)) or _factors(labels) is not None


def in_one_unit(
    name: str, values: Array, units: list[str], codes: Array, lines: Indices, given: Description
) -> tuple[Array, list[str]]:
    """The values in the unit of the first, and a note; units[codes[i]] is that of values[i]."""
    rows = np.flatnonzero((codes > 0) & ~np.isnan(values))
    used = codes[rows].astype(np.intp)
    changes = np.flatnonzero(used != used[:1])
    if not len(changes):
        return values, []
    first, other = units[used[0]], units[used[changes[0]]]
    change = f"The unit of {quoted(name)} changes from {first} to {other}"
    change += f" at line {lines[rows[changes[0]]]:,}."
    present, positions = np.unique(used, return_inverse=True)
    factors = _factors([units[code] for code in present])
    if given.units is None:
        answers: dict[str, Answer] = {"Use the numbers as they are": {"units": "ignore"}}
        if factors is not None:
            answers = {f"Convert all to {first}": {"units": "convert"}} | answers
        raise Question(change, answers)
    if given.units == "ignore" or factors is None:
        return values, [f"{change} Its numbers are used as they are."]
    converted = values.copy()
    converted[rows] *= factors[positions] / factors[positions[0]]
    return converted, [f"{quoted(name)} was converted to {first}."]


def _factors(units: list[str]) -> Array | None:
    """The size of each unit's prefix; None unless they differ in nothing else."""
    parts = [found.groups() for unit in units if (found := _METRIC.fullmatch(unit))]
    if len(parts) < len(units) or len({base for _, base in parts}) != 1:
        return None
    return np.array([_PREFIXES[prefix] for prefix, _ in parts], float)

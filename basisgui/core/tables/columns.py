"""Decides which columns are the inputs, the output and σ, or asks."""

import re
from functools import lru_cache

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.errors import InputError
from basisgui.core.limits import MAX_INPUTS
from basisgui.core.tables.cells import Kind, kind_of
from basisgui.core.tables.description import Answer, Description, Question
from basisgui.core.tables.layout import Columns, Layout
from basisgui.core.tables.matrix import find_matrix
from basisgui.core.tables.phrases import listed, quoted
from basisgui.core.tables.table import ROW_NUMBER, Table, is_unnamed
from basisgui.core.tables.top import first_rows

_LABEL = re.compile(r"(?:\w+[ _])?id|idx|index|unnamed: 0(?:\.\d)?")
_COUNTER = re.compile(
    r"(?:row|sample|record|point|obs|line)?[ _]?(?:#|n[or]?\.?|num|number)?|序号|" + _LABEL.pattern
)
_SIGMA = re.compile(
    r"(?:.*[ _]|[xyz])?(?:σ|sigma|sd|std ?(?:dev)?|stderr|err|error|unc|uncertainty)"
    r"(?:[ _]?[xyz])?|dy|sem?|±"
)
# How the runs of a designed experiment are numbered.
_RUN = re.compile(r"(?:run|std|trial|test|exp|experiment)[ _.]*(?:order|#|no\.?|number)?|order")
_PART_OF_A_DATE = re.compile(r"year|yr|month|mo|day|quarter|week|hour")
# The correlation beyond which two columns are unlikely both to be inputs.
_ALIKE = 0.95
_AXES = {"x": 0, "y": 1, "z": 2}


@np.errstate(all="ignore")
def choose_layout(table: Table, given: Description | None = None) -> Layout:
    """The shape and columns that are given, or else the table's own, completed where clear."""
    given = given or table.description
    # What looks like a list of inputs may be one name with commas in it.
    whole = ",".join(map(str, given.inputs or ()))
    is_one_name = "," in whole and whole in table.names
    inputs = [_find(table, name) for name in ([whole] if is_one_name else given.inputs or ())]
    output, sigma = (None if c is None else _find(table, c) for c in (given.output, given.sigma))
    has_roles = bool(inputs) or output is not None or sigma is not None
    if has_roles and given.shape in ("matrix", "series"):
        raise InputError(f"A {given.shape} has no columns to choose.")
    if inputs and output is not None:
        return Columns.checked(inputs=inputs, output=output, sigma=sigma)

    free = _variables(
        table, taken={*inputs, output, sigma}, least=1 if inputs or output is not None else 2
    )
    if inputs:
        free = [i for i in free if not _RUN.fullmatch(_bare(table.names[i]))] or free
    answers = _answers(table, free, inputs, output)
    if not has_roles and given.shape not in ("columns", "rows"):
        matrix = find_matrix(table, given, as_columns=dict(list(answers.items())[:1]))
        if matrix is not None:
            return matrix
    used = [*inputs, *free, *([] if output is None else [output])]
    if len(used) == len(table.columns) == 1 and not (inputs or table.others):
        used.insert(0, ROW_NUMBER)
    if (
        len(free) == 1
        if inputs
        else len(used) == 2 or (len(used) == 3 and _is_surface(table, used))
    ):
        return Columns.checked(inputs=used[:-1], output=used[-1], sigma=sigma)
    if not answers:
        raise InputError(f"No column is left for the output. {_listing(table)}")
    raise Question("Choose what to fit.", answers, listing=_listing(table))


def layout_notes(table: Table, layout: Columns) -> tuple[str, ...]:
    """What the unused columns suggest that the user should know."""
    counters = [quoted(table.names[i]) for i in _row_numbers(table) if i not in layout.used]
    notes = [f"Left out as row numbers: {listed(counters)}."] if counters else []
    spare = [quoted(table.names[i]) for i in _deviations(table) if i not in layout.used]
    if spare and layout.sigma is None:
        notes.append(f"The fit is not weighted; {listed(spare)} can be chosen as σ.")
    return tuple(note for note in notes if note not in table.notes)


# The window asks after every edit.
@lru_cache(maxsize=1)
def possible_outputs(table: Table, layout: Columns) -> list[int]:
    """The output, and the unused columns that are neither dates, row numbers nor deviations."""
    others = {*layout.used, *_row_numbers(table), *_deviations(table)} - {layout.output}
    dates = {i for i, is_date in enumerate(table.dates) if is_date} - {layout.output}
    return sorted(set(range(len(table.columns))) - others - dates)


def possible_sigmas(table: Table, layout: Columns) -> list[int]:
    """The column of σ, if there is one, and the unused columns that are named as deviations."""
    spare = set(_deviations(table)) - set(layout.used)
    if layout.sigma is not None:
        spare.add(layout.sigma)
    return sorted(spare)


def _variables(table: Table, taken: set[int | None], least: int) -> list[int]:
    """The other columns, inputs first, without σ and row numbers while `least` remain."""
    free = [i for i in range(len(table.columns)) if i not in taken]
    if len(free) > 2:
        # Instruments put their settings in a nearly empty column beside the data.
        free = [
            i for i in free if not is_unnamed(table.names[i]) or _filled(table, i) > 0.25
        ] or free
    for i in _deviations(table) + _row_numbers(table):
        if i in free and len(free) > least:
            free.remove(i)
    names = {_bare(table.names[i]) for i in free}
    are_axes = names <= set(_AXES) or (names >= {"x", "y"} and not names & {"t", "time"})
    if are_axes and len(names) == len(free):
        free.sort(key=lambda i: _AXES.get(_bare(table.names[i]), 3))
    elif all(re.fullmatch(r"y|x_?\d+", name) for name in names):
        free.sort(key=lambda i: _bare(table.names[i]) == "y")
    return sorted(free, key=lambda i: not table.dates[i])


def _answers(
    table: Table, free: list[int], inputs: list[int], output: int | None
) -> dict[str, Answer]:
    """The likeliest ways to complete the choice of columns."""
    if output is not None:
        choices = [([i], output) for i in free[:3] or [ROW_NUMBER]]
    elif inputs or len(free) < 2:
        choices = [(inputs or [ROW_NUMBER], i) for i in free[:3]]
    else:
        # Of a year, a month and a time that rises throughout, the last is the input.
        rising = (k for k, i in enumerate(free[:-2][:3]) if (np.diff(table.columns[i]) > 0).all())
        first = next(rising, 0) if (np.diff(table.columns[free[0]]) >= 0).all() else 0
        choices = [([free[first]], i) for i in free[first + 1 : first + 4]]
        parts_of_dates = [i for i in free if _PART_OF_A_DATE.fullmatch(_bare(table.names[i]))]
        if len(parts_of_dates) > 1 and free[first] in parts_of_dates:
            # With no one column for the time, the rows are the best measure of it.
            others = [i for i in free if i not in parts_of_dates]
            choices = [([ROW_NUMBER], i) for i in others[:3]] or choices
    if not inputs and len(free) == (3 if output is None else 2):
        choices.append((free[:2], free[2] if output is None else output))
    factors = [i for i in free if not _RUN.fullmatch(_bare(table.names[i]))]
    if not inputs and 3 <= len(factors) - (output is None) <= MAX_INPUTS:
        response = _response(table, factors) if output is None else output
        of_all = ([i for i in factors if i != response], response)
        is_series = any(_is_time(table, i) for i in factors[:3])
        is_series = is_series or _are_alike(table, *factors[:2])
        choices.insert(len(choices) if is_series else 0, of_all)
    numbers = (*table.numbers, 0)

    def title(i: int) -> str:
        name = table.name(i)
        return name if table.names.count(name) < 2 else f"{name} in column {numbers[i]}"

    def titles(columns: list[int]) -> str:
        if len(columns) > 2:
            return f"{len(columns)} inputs"
        return " and ".join(map(title, columns))

    return {
        f"{title(y)} against {titles(xs)}": {
            "inputs": tuple(numbers[i] for i in xs),
            "output": numbers[y],
        }
        for xs, y in choices
    }


def _response(table: Table, columns: list[int]) -> int:
    """The column that is named as an output, or else the last."""
    names = [_bare(table.names[i]) for i in columns]
    outputs = {"output", "response", "target"} | ({"y"} if "x" not in names else set())
    return next((i for i, name in zip(columns, names, strict=True) if name in outputs), columns[-1])


def _are_alike(table: Table, first: int, second: int) -> bool:
    """Whether one column follows the other so closely that it is more likely an output."""
    x, y = table.columns[first], table.columns[second]
    known = ~np.isnan(x + y)
    return known.sum() > 2 and abs(np.corrcoef(x[known], y[known])[0, 1]) > _ALIKE


def _is_time(table: Table, column: int) -> bool:
    """Whether a column holds dates, or rises in most rows and never falls."""
    steps = np.diff(table.columns[column])
    return table.dates[column] or (not (steps < 0).any() and 2 * (steps > 0).sum() > len(steps))


def _is_surface(table: Table, columns: list[int]) -> bool:
    """Whether the first two columns cover an area. Points along one curve are no surface."""
    names = {_bare(table.names[i]) for i in columns}
    if min(_filled(table, i) for i in columns) < 0.5:
        return False
    if names == set(_AXES):
        return True
    if names >= {"x", "y"} and names & {"t", "time"}:
        return False
    x, y = (table.column(i)[:: len(table.lines) // 100_000 + 1] for i in columns[:2])
    known = ~np.isnan(x + y)
    x, y = x[known], y[known]
    if len(x) < 3:
        return False
    xs, ys, n = len(np.unique(x)), len(np.unique(y)), len(x)
    is_sorted = (x[1:] >= x[:-1]).all() or (x[1:] <= x[:-1]).all()
    if is_sorted and (xs > 0.7 * n or (xs > n / 4 and ys > 0.7 * n)):
        return False
    points = np.unique(x + 1j * y)
    if len(points) > 1.5 * max(xs, ys) or n < 6:
        return True  # A grid, or too few points to tell.
    # A path that covers an area crosses it about √n times, and a loop or a sweep far less often.
    if max(_crossings(x), _crossings(y)) < np.sqrt(n) / 2:
        return False
    # In the order of x, the y of a curve moves little from one distinct point to the next.
    return _crossings(points.imag) > max(1.5, len(points) / 20)


def _crossings(values: Array) -> float:
    """How many times over the values travel their own range, from the first to the last."""
    return float(np.abs(np.diff(values)).sum() / (np.ptp(values) or 1))


def _filled(table: Table, column: int) -> float:
    return 1 - np.count_nonzero(np.isnan(table.columns[column])) / len(table.lines)


def _bare(name: str) -> str:
    """Without case or unit."""
    return re.split(r"[(\[（]", name)[0].strip().casefold()


def _find(table: Table, column: int | str) -> int:
    """The index of a column that is given by name, or by its number in the file."""
    wanted = str(column).strip()
    names = {**table.others, **dict(zip(table.numbers, table.names, strict=True))}
    # Numbers come first: under headings such as 0, 1, 2 they must not change their meaning.
    found = (
        [number for number in names if str(number) == wanted]
        or [number for number, name in names.items() if name == wanted]
        or [number for number, name in names.items() if name.casefold() == wanted.casefold()]
        or [number for number, name in names.items() if _bare(name) == wanted.casefold()]
    )
    if column == 0 or (not found and wanted.casefold() in ("0", "row", "row number")):
        return ROW_NUMBER
    if len(found) != 1:
        fault = "Several columns are called" if found else "There is no column"
        raise InputError(f"{fault} {quoted(wanted)}. {_listing(table)}")
    if found[0] in table.others:
        raise InputError(
            f"The column {quoted(wanted)} holds {_content(table, found[0])}. {_numeric(table)}."
        )
    return table.numbers.index(found[0])


def _listing(table: Table) -> str:
    named = [number for number, name in table.others.items() if not is_unnamed(name)]
    if len(table.columns) > 1 or not named:
        return f"{_numeric(table)}."
    # The column that the user misses is most likely one that was taken for text.
    return f"{_numeric(table)}; {quoted(table.others[named[0]])} holds {_content(table, named[0])}."


def _numeric(table: Table) -> str:
    pairs = zip(table.numbers, table.names, strict=True)
    items = [f"{n}" if is_unnamed(name) else f"{n} {quoted(name)}" for n, name in pairs]
    return f"The numeric columns are {listed(items, 12)}"


def _content(table: Table, number: int) -> str:
    """What the file's column of that number holds in place of numbers."""
    text = table.text and table.text.arranged(table.description)
    rows = first_rows(text.rows(int(table.lines[0]), int(table.lines[-1]))) if text else []
    cells = (row.cell(number - 1) for row in rows)
    cell = next((cell for cell in cells if kind_of(cell) is Kind.TEXT), None)
    return f"text such as {quoted(cell)}" if cell else "no numbers"


def _deviations(table: Table) -> list[int]:
    return [i for i, name in enumerate(table.names) if _SIGMA.fullmatch(_bare(name))]


def _row_numbers(table: Table) -> list[int]:
    """The columns that only number the rows, by their heading or in last place."""
    found = []
    is_headed = not all(map(is_unnamed, table.names))
    for i, (name, values) in enumerate(zip(table.names, table.columns, strict=True)):
        # Labels keep their numbers when the rows are filtered or sorted.
        if i == 0 and ((is_headed and is_unnamed(name)) or _LABEL.fullmatch(_bare(name))):
            found += [i] if not (table.dates[i] or (values % 1 > 0).any()) else []
        elif _COUNTER.fullmatch(name.casefold()) and _counts(values):
            found.append(i)
        elif i == len(table.names) - 1 and _bare(name) not in _AXES and len(values) > 3:
            found += [i] if values[0] in (0, 1) and _counts(values) else []
    return found


def _counts(values: Array) -> bool:
    starts = (values - np.arange(len(values)))[~np.isnan(values)]
    return len(starts) > 1 and bool((starts == starts[0]).all())

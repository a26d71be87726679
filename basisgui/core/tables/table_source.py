"""A table as the target: which of its cells are fitted, and which samples are excluded."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, Self
from weakref import WeakKeyDictionary

import numpy as np
from pydantic import Field, InstanceOf, NonNegativeInt

from basisgui.core.arrays import Array, Indices
from basisgui.core.data.domain import UNIT, input_names
from basisgui.core.data.observations import Observations
from basisgui.core.data.plot_frame import PlotFrame
from basisgui.core.data.samples import Scatter
from basisgui.core.data.variable import variables_over
from basisgui.core.errors import InputError
from basisgui.core.frozen import Frozen, toggled
from basisgui.core.tables.description import DETECT, Description
from basisgui.core.tables.layout import Columns, Layout
from basisgui.core.tables.observe import Observed, dated_inputs, observe_with_codes
from basisgui.core.tables.table import Table, is_unnamed

# Each table's latest observations, which the fits, the Data tab and saving all ask for.
_latest = WeakKeyDictionary[Table, tuple[tuple[Layout, PlotFrame | None], Observed]]()


class TableSource(Frozen):
    kind: Literal["table"] = "table"
    name: str
    # It has no rows while a study's data file is missing or has changed.
    table: InstanceOf[Table] = Field(exclude=True)
    layout: Layout = Field(discriminator="kind")
    # Positions among the observations' values, flattened.
    excluded: tuple[NonNegativeInt, ...] = ()
    # The lines that were excluded under other output columns, for when those are fitted again.
    excluded_elsewhere: tuple[tuple[int, tuple[int, ...]], ...] = ()
    # While the table has no rows: the inputs and output of each excluded sample.
    excluded_samples: tuple[tuple[float, ...], ...] = ()
    # Where the table came from, unless it was pasted or generated.
    path: str | None = None
    # The part of the table's description that the user has set.
    options: Description = DETECT
    # The file's hash when it was read; only for a table that is too long to embed.
    sha256: str | None = None
    # Whether plots show the last input rising downward.
    y_runs_down: bool = False
    # For samples of one input that were placed or moved by hand, of which there may be none.
    frame: PlotFrame | None = None

    @property
    def dates(self) -> tuple[bool, ...]:
        """Per input: whether it is a date."""
        return dated_inputs(self.table, self.layout)

    @property
    def dimension(self) -> int:
        return len(self.dates)

    @property
    def input_names(self) -> tuple[str, ...]:
        if isinstance(self.layout, Columns):
            return tuple(map(self.table.name, self.layout.inputs))
        return input_names(self.dimension)

    @property
    def lacks_data(self) -> bool:
        return not len(self.table.lines) and self.frame is None

    @property
    def codes(self) -> list[float]:
        """The well-known codes for a missing value that the fitted cells hold."""
        return self._observed().codes

    def observe(self) -> Observations:
        observations = self._observed().observations
        if not self.y_runs_down:
            return observations
        *others, y = observations.inputs
        return replace(observations, inputs=(*others, y._replace(runs_down=True)))

    def has_columns_of(self, table: Table) -> bool:
        """Whether both are tables of columns under the same headings, in whatever order."""
        names = self.table.names
        is_headed = isinstance(self.layout, Columns) and not all(map(is_unnamed, names))
        return is_headed and sorted(names) == sorted(table.names)

    def toggling(self, positions: Iterable[int]) -> Self:
        return self.but(excluded=toggled(self.excluded, positions))

    def excluding_codes(self) -> Self:
        return self.but(excluded=sorted({*self.excluded, *self._observed().coded}))

    def excluded_lines(self) -> Indices:
        """The line of each excluded sample."""
        return self._lines()[list(self.excluded)] if self.excluded else self.table.lines[:0]

    def with_layout(self, layout: Layout) -> Self:
        """Other cells of the same table. An exclusion belongs to the output it was made in."""
        lines = dict(self.excluded_elsewhere)
        if isinstance(self.layout, Columns):
            in_other_groups = lines.get(self.layout.output, ())
            lines[self.layout.output] = (*in_other_groups, *self.excluded_lines().tolist())
        chosen = self.but(layout=layout, excluded=(), frame=None)
        used = layout.used if isinstance(layout, Columns) else ()
        carried = [line for column in used for line in lines.pop(column, ())]
        excluded = np.flatnonzero(np.isin(chosen._lines(), carried)).tolist()
        if isinstance(layout, Columns) and layout.group:
            lines[layout.output] = tuple(np.setdiff1d(carried, chosen._lines()).tolist())
        elsewhere = sorted(pair for pair in lines.items() if pair[1])
        return chosen.but(excluded=excluded, excluded_elsewhere=elsewhere).excluding_codes()

    def keeping_exclusions(self, earlier: "TableSource") -> Self:
        """Also excludes the samples that the user excluded in `earlier`, wherever they now are."""
        if earlier.layout == self.layout:
            self = self.but(excluded_elsewhere=earlier.excluded_elsewhere)
        if not earlier.excluded or earlier.dimension != self.dimension:
            return self
        now, gone = self.records(), np.array(earlier.excluded)
        samples = np.array(earlier.excluded_samples).reshape(-1, self.dimension + 1)
        if not earlier.lacks_data:
            gone = np.setdiff1d(gone, earlier._observed().coded).astype(int)
            samples = earlier.records(gone)
        # Positions tell equal samples apart, so they serve for as long as they hold.
        stay = gone[gone < len(now)]
        if len(samples) and not np.array_equal(now[stay], samples, equal_nan=True):
            as_one = f"V{now.strides[0]}"
            stay = np.flatnonzero(np.isin(now.view(as_one), samples.view(as_one)))
        return self.but(excluded=sorted({*self.excluded, *stay.tolist()}))

    def records(self, positions: Indices | None = None) -> Array:
        """A row for each of these positions, or for all: its inputs and its output."""
        points = self.observe().samples.rows(slice(None) if positions is None else positions)
        return np.ascontiguousarray(np.column_stack([*points.coordinates, points.values]))

    def _observed(self) -> Observed:
        if self.lacks_data:
            raise InputError(f"The data file “{self.name}” has moved or changed.")
        if not len(self.table.lines):
            return Observed(_no_samples(self.table.names), coded=[], codes=[])
        key, observed = _latest.get(self.table, (None, None))
        if observed is None or key != (self.layout, self.frame):
            observed = observe_with_codes(self.table, self.layout)
            if self.frame is not None:
                framed = replace(observed.observations, frame=self.frame)
                observed = observed._replace(observations=framed)
            _latest[self.table] = (self.layout, self.frame), observed
        return observed

    def _lines(self) -> Indices:
        rows = self.observe().rows
        return self.table.lines if rows is None else self.table.lines[rows.ravel()]


def _no_samples(names: tuple[str, ...]) -> Observations:
    if len(names) < 2:
        raise InputError("The table has no rows.")
    samples = Scatter(coordinates=(np.empty(0),), values=np.empty(0))
    return Observations(samples, inputs=variables_over((UNIT,), names[:1]), output_name=names[1])

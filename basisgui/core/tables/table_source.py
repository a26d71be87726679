"""A table as the target: which columns are fitted, and which samples are excluded."""

import hashlib
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, InstanceOf, NonNegativeInt

from basisgui.core.data.observations import Observations
from basisgui.core.errors import unreadable
from basisgui.core.frozen import Frozen, toggled
from basisgui.core.tables.columns import Columns, Layout, choose_layout
from basisgui.core.tables.observe import observe
from basisgui.core.tables.table import ReadOptions, Table

# A study holds the used columns of tables up to this long, and refers to the file of longer ones.
MAX_EMBEDDED_ROWS = 100_000


class TableSource(Frozen):
    kind: Literal["table"] = "table"
    name: str
    table: InstanceOf[Table] = Field(exclude=True)
    layout: Layout = Field(discriminator="kind")
    # Positions among the observations' values, flattened.
    excluded: tuple[NonNegativeInt, ...] = ()
    # Where the table came from, unless it was pasted or generated.
    path: str | None = None
    options: ReadOptions = ReadOptions()
    # The file's hash when it was read; only for a table that is too long to embed.
    sha256: str | None = None
    # Pasted text, kept so that it can be read again with other options.
    pasted: str | None = Field(default=None, exclude=True)

    @property
    def dimension(self) -> int:
        return len(self.layout.inputs) if isinstance(self.layout, Columns) else 2

    def observe(self) -> Observations:
        return observe(self.table, self.layout)

    def toggling(self, positions: Iterable[int]) -> Self:
        return self.but(excluded=toggled(self.excluded, positions))

    def layout_for(self, table: Table) -> Layout:
        """The same columns, by name, in a table that was read again; else a fresh choice."""
        if not isinstance(self.layout, Columns):
            return self.layout if len(table.columns) > 2 else choose_layout(table)
        names = [self.table.names[i] for i in self.layout.used]
        if table.names == self.table.names:
            return self.layout
        if len(set(names) & set(table.names)) < len(names):
            return choose_layout(table)
        found = [table.names.index(name) for name in names]
        inputs, rest = found[: self.dimension], [*found[self.dimension :], None]
        return Columns.checked(inputs=inputs, output=rest[0], sigma=rest[1])

    def keeping_exclusions(self, earlier: "TableSource") -> Self:
        """Excludes those samples that `earlier` excluded and that are still there."""
        if not earlier.excluded or earlier.dimension != self.dimension:
            return self

        def records(source: TableSource) -> np.ndarray:
            points = source.observe().samples.rows(slice(None))
            table = np.column_stack([*points.coordinates, points.values])
            return table.view(f"V{table.strides[0]}").ravel()

        before, now = records(earlier), records(self)
        gone = [position for position in earlier.excluded if position < len(before)]
        if np.array_equal(before, now[: len(before)]):
            return self.but(excluded=gone)
        return self.but(excluded=np.flatnonzero(np.isin(now, before[gone])).tolist())


def file_hash(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise unreadable(path, error) from None

"""Moves, adds and deletes samples of one input. The result is a table of its own, with no file."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.data.observations import Observations
from basisgui.core.data.plot_frame import Axis, PlotFrame
from basisgui.core.fitting.method import parse_method
from basisgui.core.study.card import FitCard
from basisgui.core.study.fitting import Fitting, Source
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table import Table
from basisgui.core.tables.table_source import TableSource

# More samples than this are drawn as a density, in which there is none to take hold of.
MAX_MOVABLE = 2500


@dataclass(frozen=True, eq=False)
class HandSamples:
    """A source's samples, at the positions that they have among its observations."""

    name: str
    # Of the input, the output and any σ.
    headings: tuple[str, ...]
    is_date: bool
    # A row for each sample.
    rows: Array
    excluded: Mask
    frame: PlotFrame

    @classmethod
    def of(cls, source: Source, observations: Observations, frame: PlotFrame) -> Self:
        samples = observations.samples
        columns = [samples.coordinates[0], samples.values]
        headings = [observations.input_names[0], observations.output_name]
        if samples.sigma is not None:
            columns.append(samples.sigma)
            headings.append("σ")

        name = f"Samples of {observations.formula[:60]}"
        excluded: tuple[int, ...] = ()
        if isinstance(source, TableSource):
            name = source.name if source.frame else f"{source.name}, edited"
            excluded = source.excluded
        return cls(
            name=name,
            headings=tuple(headings),
            is_date=observations.dates[0],
            rows=np.column_stack(columns),
            excluded=np.isin(np.arange(samples.count), excluded),
            frame=frame,
        )

    def moving(self, position: int, x: float, y: float) -> Self:
        rows = self.rows.copy()
        rows[position, :2] = x, y
        return replace(self, rows=rows)

    def adding(self, x: float, y: float) -> Self:
        """Return the samples with one more, which has the median σ if they have any."""
        row = [x, y, *(np.median(sigma) for sigma in self.rows.T[2:])]
        rows = np.vstack([self.rows, row])
        return replace(self, rows=rows, excluded=np.append(self.excluded, False))

    def deleting(self, position: int) -> Self:
        rows = np.delete(self.rows, position, axis=0)
        return replace(self, rows=rows, excluded=np.delete(self.excluded, position))

    def source(self) -> TableSource:
        # Points at which a formula is undefined are no samples.
        is_sample = ~np.isnan(self.rows[:, 1])
        columns = tuple(np.ascontiguousarray(self.rows[is_sample].T))
        table = Table(
            names=self.headings,
            columns=columns,
            dates=(self.is_date, False, False)[: len(columns)],
            lines=np.arange(1, is_sample.sum() + 1),
        )
        return TableSource(
            name=self.name,
            table=table,
            layout=Columns(inputs=(0,), output=1, sigma=2 if len(columns) > 2 else None),
            excluded=tuple(np.flatnonzero(self.excluded[is_sample]).tolist()),
            frame=self.frame,
        )


def empty_plot() -> Fitting:
    """Return an experiment with no samples yet, and a line and a cubic to fit to them."""
    axis = Axis(low=0, high=10)
    samples = HandSamples(
        name="Your own samples",
        headings=("x", "y"),
        is_date=False,
        rows=np.empty((0, 2)),
        excluded=np.empty(0, dtype=bool),
        frame=PlotFrame(x=axis, y=axis, is_sketch=True),
    )
    specs = ("poly:1", "poly:3")
    cards = [FitCard(method=parse_method(spec), colour=ink) for ink, spec in enumerate(specs)]
    return Fitting(source=samples.source(), cards=tuple(cards))

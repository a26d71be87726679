"""What a formula or a table yields, before any sample is held out or excluded."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from basisgui.core.arrays import Array, Coordinates, Indices
from basisgui.core.data.domain import Domain
from basisgui.core.data.plot_frame import PlotFrame
from basisgui.core.data.samples import Samples
from basisgui.core.data.variable import Variable


@dataclass(frozen=True, eq=False)
class Observations:
    # Coordinates are finite, and a grid's axes rise. A value may be NaN: a hole in a grid, or a
    # point at which a formula is undefined.
    samples: Samples
    inputs: tuple[Variable, ...]
    output_name: str
    # Unusable rows, holes and undefined points together.
    skipped: int = 0
    notes: tuple[str, ...] = ()
    # Shaped like the values: the table row that each came from. None where that is its position.
    rows: Indices | None = None
    # The noise-free function, for a formula; it broadcasts its coordinates.
    truth: Callable[[Coordinates], Array] | None = None
    # How that formula was read.
    formula: str = ""
    # Whether the values are the formula's own, without noise.
    exact: bool = False
    # Counts of what else a file holds, each in a few words.
    left_out: tuple[str, ...] = ()
    # For each text column whose groups are pooled: every sample's group, as a number from −1.
    groups: Mapping[str, Array] = field(default_factory=dict)
    # For samples that were placed or moved by hand.
    frame: PlotFrame | None = None

    @property
    def domain(self) -> Domain:
        return tuple(variable.range for variable in self.inputs)

    @property
    def input_names(self) -> tuple[str, ...]:
        return tuple(variable.name for variable in self.inputs)

    @property
    def dates(self) -> tuple[bool, ...]:
        """Per input: whether it is a date."""
        return tuple(variable.is_date for variable in self.inputs)

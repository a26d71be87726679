"""One input of a target."""

from collections.abc import Sequence
from typing import NamedTuple

from basisgui.core.data.domain import Domain, Interval, input_names


class Variable(NamedTuple):
    # A column's heading, or x, y, x1, x2, …
    name: str
    range: Interval
    # Whether it counts days since 1899-12-30, as spreadsheets do.
    is_date: bool = False
    # Whether plots show it rising downward, as the rows of a grid do.
    runs_down: bool = False


def variables_over(
    domain: Domain, names: Sequence[str] = (), dates: Sequence[bool] = ()
) -> tuple[Variable, ...]:
    """A variable for each side of the domain: x, y, … and no dates, unless those are given."""
    names = names or input_names(len(domain))
    dates = dates or (False,) * len(domain)
    return tuple(map(Variable, names, domain, dates))

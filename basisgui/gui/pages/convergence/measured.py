"""Measures the chosen errors of every fit along a card's trace."""

from dataclasses import dataclass, replace

import numpy as np

from basisgui.core.arrays import Array, Indices
from basisgui.core.progress import steps
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.card import MAX_CARDS
from basisgui.core.study.convergence import Trace, place
from basisgui.core.study.study import Curve
from basisgui.gui.pages.convergence.errors import (
    ROUNDINGS,
    squared_error,
)
from basisgui.gui.pages.fits.comparison import Comparison
from basisgui.gui.theme import Ink

# Round-off is drawn as 0 if every other squared error is so many times as large.
_EXACT_GAP = 1e8


@dataclass(frozen=True, eq=False)
class Errors:
    """The curves of one trace, and the cards that lie on it."""

    positions: list[int]
    x: Array
    ids: Indices
    y: dict[Curve, Array]
    # Each card's own fit, on the first of the curves: (x, y, ink).
    rings: list[tuple[float, float, Ink]]


def point_ids(stops: list[int], position: int) -> Indices:
    """Return one number for each stop of a card; `divmod` by MAX_CARDS takes it apart."""
    return np.array(stops, dtype=np.intp) * MAX_CARDS + position


def measure(
    comparison: Comparison, trace: Trace, positions: list[int], curves: list[Curve]
) -> Errors:
    """Return the errors along a trace. The largest error is squared unless it is shown alone."""
    fitting, against = comparison.study.fitting, comparison.study.view.against
    power = _power(curves)

    def error(scored: ScoredFit, curve: Curve) -> float:
        return float(squared_error(comparison.evaluator, fitting, scored, curve) ** power)

    scored_fits = list(trace.by_stop.values())
    rows = [[error(scored, curve) for curve in curves] for scored in steps(scored_fits)]
    table = np.array(rows).reshape(len(scored_fits), len(curves))
    rings: list[tuple[float, float, Ink]] = [
        (place(scored, against), error(scored, curves[0]), card.colour)
        for column, card, scored in comparison.fitted
        if column - 1 in positions
    ]
    return Errors(
        positions=positions,
        x=np.array([place(scored, against) for scored in scored_fits], dtype=float),
        ids=point_ids(list(trace.by_stop), positions[0]),
        y=dict(zip(curves, table.T, strict=True)),
        rings=rings,
    )


def with_exact_fits_at_zero(comparison: Comparison, traces: list[Errors]) -> list[Errors]:
    """Return the traces with round-off as 0, if it lies far below all other errors.

    An exact fit would otherwise stretch the axis over thirty decades. Errors that fall by degrees
    into round-off stay as they are.
    """
    if not traces:
        return traces
    power = _power(list(traces[0].y))
    round_off = (ROUNDINGS * rounding_of(comparison)) ** (2 * power)
    y = np.concatenate([values for errors in traces for values in errors.y.values()])
    if y[y > round_off].min(initial=np.inf) < _EXACT_GAP**power * round_off:
        return traces

    def settled(errors: Errors) -> Errors:
        curves = {name: np.where(y <= round_off, 0.0, y) for name, y in errors.y.items()}
        rings = [(x, 0.0 if y <= round_off else y, ink) for x, y, ink in errors.rings]
        return replace(errors, y=curves, rings=rings)

    return [settled(errors) for errors in traces]


def _power(curves: list[Curve]) -> float:
    """Return the power of the squared error that is drawn: a half for the largest error alone."""
    return 0.5 if curves == ["largest"] else 1.0


def rounding_of(comparison: Comparison) -> float:
    """Return the size of round-off in the cards' fits, in the output's units."""
    return max((each.fit.rounding for _, _, each in comparison.fitted), default=0)

"""Learning curves, learned weights and values as rows of cells. The first row holds headings."""

from collections.abc import Iterable, Iterator

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.learning.learner import Curve, Learner
from basisgui.core.study.csv_tables import Row


def curve_rows(curves: Iterable[tuple[Learner, Curve]], x_name: str) -> Iterator[Row]:
    """Yield a row for each point of each curve: the mean over the runs, and their spread."""
    for position, (learner, curve) in enumerate(curves):
        if position == 0:
            score = learner.score_name.lower()
            yield ["basis", x_name, f"mean_{score}", f"p10_{score}", f"p90_{score}"]
        for x, *scores in np.column_stack([curve.x, curve.mean, *curve.spread]).tolist():
            yield [str(learner.basis), int(x) if x.is_integer() else x, *scores]


def weight_rows(learners: Iterable[Learner], frame: int) -> Iterator[Row]:
    """Yield a row for each weight of each basis that has not diverged."""
    yield ["basis", "term", "weight", "where"]
    for learner in learners:
        if learner.has_diverged(frame):
            continue
        labels, scaling = learner.weight_labels()
        for label, weight in zip(labels, learner.weights_at(frame).ravel().tolist(), strict=True):
            yield [str(learner.basis), label, weight, scaling]


def column_rows(columns: Iterable[tuple[str, Array]]) -> Iterator[Row]:
    """Yield the rows of columns that each have a heading."""
    headings, arrays = zip(*columns, strict=True)
    yield headings
    yield from np.column_stack([array.ravel() for array in arrays]).tolist()

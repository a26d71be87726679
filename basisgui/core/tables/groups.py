"""Text columns that sort a table's rows into groups, such as a sensor's or a batch's name."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from basisgui.core.arrays import Array, Mask
from basisgui.core.errors import InputError
from basisgui.core.tables.phrases import chosen_name, listed, quoted

# A column with more distinct texts than this holds remarks.
_MOST_GROUPS = 200


class Group(NamedTuple):
    """The rows that have one text in a column."""

    column: str
    label: str

    def __str__(self) -> str:
        return f"{self.column} = {self.label}"


class Grouping(NamedTuple):
    """A column's distinct texts, and for each row the position of its own among them."""

    labels: Sequence[str]
    codes: Array

    @classmethod
    def of(cls, labels: Sequence[str], codes: Array) -> "Grouping | None":
        """None unless a few texts, each on several rows, cover most of the column.

        The first label is the blank.
        """
        indices = np.nan_to_num(codes).astype(np.intp)
        counts = np.bincount(indices, minlength=len(labels))
        present = np.flatnonzero(counts[1:]) + 1
        filled = counts[present].sum()
        if not (2 <= len(present) <= min(_MOST_GROUPS, filled / 2) and filled > counts[0]):
            return None
        positions = np.full(len(labels), -1.0)
        positions[present] = range(len(present))
        return cls([labels[i] for i in present.tolist()], positions[indices])


def rows_in(group: Group, groupings: Mapping[str, Grouping]) -> Mask:
    """Returns which rows belong to the group."""
    if not has_group(group, groupings):
        raise InputError(f"The table has no group {quoted(str(group))}.")
    labels, codes = groupings[group.column]
    return codes == labels.index(group.label)


def has_group(group: Group, groupings: Mapping[str, Grouping]) -> bool:
    return group.column in groupings and group.label in groupings[group.column].labels


def read_group(text: str, groupings: Mapping[str, Grouping]) -> Group:
    """Returns the group that is typed as COLUMN=LABEL, or as its label alone."""
    if not groupings:
        raise InputError("The table has no text column that sorts its rows into groups.")
    named = [name for name in groupings if text.casefold().startswith(f"{name.casefold()}=")]
    holding = [name for name in groupings if text in groupings[name].labels]
    if not named and len(holding) > 1:
        raise InputError(f"Several columns hold {quoted(text)}: write {holding[0]}={text}.")
    column = [*named, *holding, *groupings][0]
    label = text[len(column) + 1 :] if named else text
    return Group(column, chosen_name(label, groupings[column].labels, "group"))


def pooling(groupings: Mapping[str, Grouping], rows: Mask) -> dict[str, list[str]]:
    """Returns the labels among the rows, for each column in which there are several."""
    pooled = {}
    for name, (labels, codes) in groupings.items():
        present = np.unique(codes[rows & (codes >= 0)])
        if len(present) > 1:
            pooled[name] = [labels[int(code)] for code in present]
    return pooled


def pooling_note(column: str, labels: Sequence[str]) -> str:
    every = listed([quoted(label) for label in labels])
    return f"The {len(labels)} groups in {quoted(column)} are pooled: {every}."

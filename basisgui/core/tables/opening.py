"""From a file or a paste to a source that can be fitted, anew or as an earlier one was."""

from functools import partial
from pathlib import Path

from basisgui.core.errors import InputError
from basisgui.core.tables.columns import choose_layout
from basisgui.core.tables.description import DETECT, Answer, Description, Question
from basisgui.core.tables.layout import Columns, Layout
from basisgui.core.tables.phrases import quoted
from basisgui.core.tables.reader import answering, read_table
from basisgui.core.tables.table import ROW_NUMBER, Table
from basisgui.core.tables.table_source import TableSource


def open_table(path: Path, options: Description = DETECT) -> TableSource:
    """The file as a source; raises a Question for whatever `options` leaves in doubt."""
    table = read_table(path, options)
    return source_of(path.name, table, choose_layout(table), options, path)


def open_like(earlier: TableSource, path: Path) -> TableSource:
    """Another file, read as `earlier` was and with the same columns, but all of its lines."""
    options = earlier.options.but(lines=(None, None), skip=None)
    found = dict(earlier.table.description).items()

    def as_before(question: Question) -> Answer:
        for answer in question.answers.values():
            if "lines" not in answer and all(setting in found for setting in answer.items()):
                return answer
        raise question

    table = answering(partial(read_table, path), options, as_before)
    return source_of(path.name, table, same_layout(earlier, table), options, path)


def source_of(
    name: str, table: Table, layout: Layout, options: Description, path: Path | None
) -> TableSource:
    """A source with the well-known codes for missing values excluded."""
    # From here on the layout says which cells are fitted.
    options = options.but(inputs=None, output=None, sigma=None, axes=None)
    file = path and str(path.absolute())
    source = TableSource.checked(name=name, table=table, layout=layout, options=options, path=file)
    return source.excluding_codes()


def same_layout(earlier: TableSource, table: Table) -> Layout:
    """The columns of `earlier`, by name, in another table."""
    layout, names = earlier.layout, earlier.table.names
    # A study of format version 1 does not know the columns of a missing file.
    if not isinstance(layout, Columns) or names in (table.names, ()):
        return layout

    def find(index: int) -> int:
        if index != ROW_NUMBER and names[index] not in table.names:
            raise InputError(f"There is no column {quoted(names[index])}.")
        return index if index == ROW_NUMBER else table.names.index(names[index])

    sigma = None if layout.sigma is None else find(layout.sigma)
    return layout.but(
        inputs=list(map(find, layout.inputs)), output=find(layout.output), sigma=sigma
    )

"""A request to read a table, and its answer: the likeliest reading, and what is left to ask."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from basisgui.core.errors import InputError
from basisgui.core.tables.description import DETECT, Answer, Description, Question
from basisgui.core.tables.groups import has_group
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table_source import TableSource


@dataclass(frozen=True)
class TableRequest:
    name: str
    path: Path | None = None
    pasted: str = ""
    options: Description = DETECT
    # The same table as it was read before, whose text is used again unless it is reloaded.
    earlier: TableSource | None = None
    reloads: bool = False
    keeps_columns: bool = True
    # Whether the table takes the place of the study's, under the same cards.
    keeps_study: bool = False
    # The file that is open, whose choices are kept if this one has the same columns.
    like: TableSource | None = None


def read_likeliest(request: TableRequest) -> tuple[TableSource, list[Question]]:
    """Return the source that the likeliest answers give, and the questions that they answer."""
    from basisgui.core.tables import reader
    from basisgui.core.tables.columns import choose_layout
    from basisgui.core.tables.opening import open_like, same_layout, source_of
    from basisgui.core.tables.stored import link_hash

    earlier = request.earlier
    path = request.path
    options = request.options
    questions: list[Question] = []

    def likeliest(question: Question) -> Answer:
        nonlocal options
        questions.append(question)
        options = options.but(**question.likeliest)
        return question.likeliest

    if earlier is not None and not _needs_file(request, earlier):
        table = reader.answering(partial(reader.read_again, earlier.table), options, likeliest)
        sha256 = earlier.sha256
    elif path is not None:
        table = reader.answering(partial(reader.read_table, path), options, likeliest)
        sha256 = link_hash(table, path)
    else:
        table = reader.answering(partial(reader.read_pasted, request.pasted), options, likeliest)
        sha256 = None

    layout = None
    if earlier is not None and request.keeps_columns:
        # Under another header the same columns have other names.
        is_renamed = options.header != earlier.options.header
        if is_renamed and table.numbers == earlier.table.numbers:
            layout = earlier.layout
        else:
            with suppress(InputError):
                layout = same_layout(earlier, table)

    # A file with the columns of the one that is open is read as that one was.
    if request.like is not None and request.like.has_columns_of(table):
        if questions or request.like.options != DETECT:
            with suppress(InputError):
                source = open_like(_fitting_all_rows(request.like), path or Path())
                table, options, questions = source.table, source.options, []
        layout = same_layout(request.like, table)
        assert isinstance(layout, Columns)
        if layout.group and not has_group(layout.group, table.groups):
            layout = layout.but(group=None)

    if layout is None:
        try:
            layout = choose_layout(table)
        except Question as question:
            layout = choose_layout(table, table.description.but(**likeliest(question)))
    source = source_of(request.name, table, layout, options, path).but(sha256=sha256)
    if earlier is not None:
        source = source.keeping_exclusions(earlier)
    return source, questions


def _fitting_all_rows(source: TableSource) -> TableSource:
    """Return the source without its group, which another file may lack."""
    return source.but(layout=source.layout.but(group=None))


def _needs_file(request: TableRequest, earlier: TableSource) -> bool:
    """Return whether the text that was kept from the earlier reading will not do."""
    if request.reloads or earlier.table.text is None:
        return True
    if earlier.table.description.sheet is not None:
        return request.path is not None and request.path.is_file()
    return request.options.encoding != earlier.options.encoding

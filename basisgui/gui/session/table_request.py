"""A request to read a table, and its answer: the likeliest reading, and what is left to ask."""

from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from basisgui.core.errors import InputError
from basisgui.core.tables.description import DETECT, Answer, Description, Question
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


def read_likeliest(request: TableRequest) -> tuple[TableSource, list[Question]]:
    """The source that the likeliest answers give, and the questions that they answer."""
    from basisgui.core.tables import reader
    from basisgui.core.tables.columns import choose_layout
    from basisgui.core.tables.opening import same_layout, source_of
    from basisgui.core.tables.stored import link_hash

    earlier, path, options = request.earlier, request.path, request.options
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
        with suppress(InputError):
            is_same = is_renamed and table.numbers == earlier.table.numbers
            layout = earlier.layout if is_same else same_layout(earlier, table)
    if layout is None:
        try:
            layout = choose_layout(table)
        except Question as question:
            layout = choose_layout(table, table.description.but(**likeliest(question)))
    source = source_of(request.name, table, layout, options, path).but(sha256=sha256)
    return source.keeping_exclusions(earlier) if earlier else source, questions


def _needs_file(request: TableRequest, earlier: TableSource) -> bool:
    if request.reloads or earlier.table.text is None:
        return True
    if earlier.table.description.sheet is not None:
        return request.path is not None and request.path.is_file()
    return request.options.encoding != earlier.options.encoding

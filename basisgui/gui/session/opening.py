"""Opens tables and studies in the background, asking only what a file leaves in doubt."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from basisgui.core.errors import InputError
from basisgui.core.files import fingerprint
from basisgui.core.study.by_hand import empty_plot
from basisgui.core.study.examples import load_example
from basisgui.core.study.file import is_study, load_study
from basisgui.core.study.study import Study
from basisgui.core.tables.description import DETECT, Answer, Question
from basisgui.core.tables.layout import Layout
from basisgui.core.tables.stored import relinked
from basisgui.core.tables.table_source import TableSource
from basisgui.gui.session.table_request import TableRequest, read_likeliest
from basisgui.gui.store import Document, Store
from basisgui.gui.widgets.banner import Banner
from basisgui.gui.worker import Worker

# The fields of a description that say which cells are fitted.
_LAYOUT_FIELDS = {"shape", "output"}


@dataclass(frozen=True)
class Waiting:
    """A table that is shown as it would be read, until the user has answered."""

    request: TableRequest
    source: TableSource
    # The first is being asked.
    questions: list[Question]
    # The title of the selected answer; None once the user has set something else.
    answer: str | None


class Opener(QObject):
    # A file was opened.
    opened = Signal(object)
    # `waiting` has changed, or a change of the table was refused.
    asked = Signal()

    def __init__(
        self, store: Store, worker: Worker, banner: Banner, data_folder: Path, window: QWidget
    ) -> None:
        super().__init__(window)
        self._store = store
        self._worker = worker
        self._banner = banner
        self._data_folder = data_folder
        self.waiting: Waiting | None = None
        store.edited.connect(self.cancel)

    @property
    def source(self) -> TableSource | None:
        """The table that waits for an answer, or else the study's."""
        if self.waiting:
            return self.waiting.source
        source = self._store.study.fitting.source
        return source if isinstance(source, TableSource) else None

    def open_example(self, name: str) -> None:
        # An example in learning solves its world, which can take a second.
        self._worker.cancel()
        self._worker.submit(
            "Opening",
            work=lambda: [load_example(name)],
            deliver=lambda study: self._store.open(study, Document(name, saved=study)),
        )

    def open_empty_plot(self) -> None:
        study = Study(fitting=empty_plot(), prediction=self._store.study.prediction.but(note=""))
        self._worker.cancel()
        self._store.open(study, Document("Untitled", saved=study))

    def open_file(self, path: Path) -> None:
        path = path.absolute()
        self.cancel()
        if is_study(path):
            # Taken first, so that a change of the file during the read counts as a later one.
            self._worker.submit(
                "Opening",
                work=lambda: [(fingerprint(path), load_study(path))],
                deliver=lambda read: self._use_study(path, *read),
            )
        else:
            request = TableRequest(path.name, path)
            if self.source is not None and self.source.path not in (None, str(path)):
                request = replace(request, like=self.source)
            self._read(request)

    def paste(self, text: str) -> None:
        self.cancel()
        self._read(TableRequest("Pasted table", pasted=text))

    def reload(self) -> None:
        """Read the table's file again, keeping its columns and exclusions."""
        self._read(replace(self._again({}), reloads=True), self.waiting)

    def relink(self, path: Path) -> None:
        """Take another file for the table, whose own has moved or changed."""
        source = self.source
        assert source is not None
        request = replace(self._again({}), name=path.name, path=path, reloads=True)

        def read() -> list[tuple[TableSource, list[Question]]]:
            if same := relinked(source, path):
                return [(same, [])]
            return [read_likeliest(request)]

        self._worker.submit("Opening", work=read, deliver=partial(self._use, request, None))

    def describe(self, changes: Answer) -> None:
        """Read the table again with part of its description changed."""
        try:
            self._read(self._again(changes), self.waiting)
        except InputError as error:
            self._refuse(str(error))

    def use_layout(self, layout: Layout) -> None:
        assert self.source is not None
        try:
            source = self.source.with_layout(layout)
        except InputError as error:
            self._refuse(str(error))
            return
        if waiting := self.waiting:
            asking, *later = waiting.questions
            answer = waiting.answer
            if _is_about_layout(asking):
                answer = None
            questions = [asking, *(each for each in later if not _is_about_layout(each))]
            self._wait(replace(waiting, source=source, questions=questions, answer=answer))
        else:
            self._store.edit("choose columns", lambda study: study.with_source(source))

    def select(self, title: str) -> None:
        """Show the table as this answer to the question reads it."""
        if waiting := self.waiting:
            answers = waiting.questions[0].answers
            undone = {name: getattr(DETECT, name) for each in answers.values() for name in each}
            request = replace(self._again(undone | answers[title]), keeps_columns=False)
            self._read(request, replace(waiting, answer=title))

    def accept(self) -> None:
        """Take the selected answer, and open the table or ask the next question."""
        if (waiting := self.waiting) and not self._worker.busy:
            self._use(waiting.request, None, (waiting.source, waiting.questions[1:]))

    def cancel(self) -> None:
        if self.waiting is not None:
            self._wait(None)

    def _again(self, changes: Answer) -> TableRequest:
        """Return the request to read the present table again, with these changes."""
        source = self.source
        assert source is not None
        chooses_layout = bool(changes.keys() & _LAYOUT_FIELDS)
        if self.waiting:
            chooses_layout |= any(map(_is_about_layout, self.waiting.questions[1:]))
        return TableRequest(
            name=source.name,
            path=None if source.path is None else Path(source.path),
            options=source.options.but(**changes),
            earlier=source,
            keeps_columns=not chooses_layout,
            keeps_study=self.waiting is None or self.waiting.request.keeps_study,
        )

    def _use_study(self, path: Path, file_hash: str, study: Study) -> None:
        # Kept copies of unsaved work are cleared out in time, so nothing is saved into them.
        if path.parent == self._data_folder:
            self._store.open(study, Document(path.name))
        else:
            self._store.open(study, Document(path.name, path, saved=study, fingerprint=file_hash))
        self.opened.emit(path)

    def _read(self, request: TableRequest, waiting: Waiting | None = None) -> None:
        self._banner.hide()
        self._worker.submit(
            "Opening",
            work=lambda: [read_likeliest(request)],
            deliver=partial(self._use, request, waiting),
            fail=lambda error: self._refuse(f"{request.name}: {error}"),
        )

    def _use(
        self,
        request: TableRequest,
        waiting: Waiting | None,
        read: tuple[TableSource, list[Question]],
    ) -> None:
        """`waiting` holds the question that is still being asked, if one is."""
        source, questions = read
        if waiting is not None:
            asking = waiting.questions[0]
            answer = waiting.answer
            if not _is_about_layout(asking):
                answer = _answer_in(source, asking)
            # The user may have cancelled during the read.
            if self.waiting is not None:
                self._wait(Waiting(request, source, [asking, *questions], answer))
        elif questions:
            self._wait(Waiting(request, source, questions, next(iter(questions[0].answers))))
        elif request.keeps_study:
            self.cancel()
            self._store.edit("read the table again", lambda study: study.with_source(source))
        else:
            self._start_study(source, like=request.like)

    def _start_study(self, source: TableSource, like: TableSource | None) -> None:
        study = self._store.study
        if like is not None and like.has_columns_of(source.table):
            study = study.with_like_data(source).showing_fits()
        else:
            study = study.with_data(source)
        if source.path is None:
            # A pasted table is nowhere on disk, so it is unsaved work from the start.
            self._store.open(study, Document(source.name))
        else:
            self._store.open(study, Document(source.name, saved=study))
            self.opened.emit(Path(source.path))

    def _wait(self, waiting: Waiting | None) -> None:
        self.waiting = waiting
        self.asked.emit()

    def _refuse(self, message: str) -> None:
        self.asked.emit()
        self._store.refused.emit(message)


def _is_about_layout(question: Question) -> bool:
    return bool(question.likeliest.keys() & _LAYOUT_FIELDS)


def _answer_in(source: TableSource, question: Question) -> str | None:
    """Return the title of the answer that the source's options give, if they give one."""
    given = dict(source.options)
    for title, answer in question.answers.items():
        if answer.items() <= given.items():
            return title
    return None

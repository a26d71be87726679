"""The side panel's rows that choose what of a table is fitted: output, σ, group and range."""

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget

from basisgui.core.data.dataset import Limit
from basisgui.core.readout.points import limits_text, read_limits
from basisgui.core.study.study import Study
from basisgui.core.tables.columns import possible_outputs, possible_sigmas
from basisgui.core.tables.groups import Group
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table import Table
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import printable
from basisgui.gui.widgets.boxes import TextBox
from basisgui.gui.widgets.builders import button, set_tip, wide
from basisgui.gui.widgets.choices import Choice
from basisgui.gui.widgets.form import Form

_OUTPUTS_IN_VIEW = 5


class TableRows(QObject):
    def __init__(self, form: Form) -> None:
        super().__init__(form)
        self._store = form.store
        self._outputs: list[int] = []
        # The σ that each output of this table last had, for when the user comes back to it.
        self._sigmas: dict[int, int | None] = {}
        self._table: Table | None = None

        self._output = QListWidget()
        self._output.setAccessibleName("output column")
        self._output.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._output.currentRowChanged.connect(self._choose_output)
        set_tip(self._output, "The column to fit. The Data tab also chooses the inputs.")
        form.add("Output", self._output, lambda study: len(_outputs(study)) > 1)

        self._sigma = Choice({})
        self._sigma.setAccessibleName("uncertainty")
        self._sigma.edited.connect(lambda sigma: self._choose("uncertainty", sigma=sigma))
        set_tip(self._sigma, "The column of each sample's standard deviation σ, to weight the fit.")
        form.add("Uncertainty", self._sigma, lambda study: len(_sigma_titles(study)) > 1)

        self._group = Choice({})
        self._group.setAccessibleName("group")
        self._group.edited.connect(lambda group: self._choose("group", group=group))
        set_tip(self._group, "Fit only the rows that have this label.")
        form.add("Group", self._group, lambda study: len(_group_titles(study)) > 1)

        self._range = TextBox(read=self._read_limits, write=self._write_limits, blank="all")
        self._range.setAccessibleName("fitted range")
        self._range.edited.connect(self._limit)
        self._range.refused.connect(form.store.refused)
        set_tip(self._range, "Fit only a range of the input, such as 0 to 10.")
        form.add("Range", self._range, has_rows)
        whole = button("Fit the whole range", tip="", action=lambda: self._limit(None), framed=True)
        form.add("", wide(whole), lambda study: bool(study.fitting.limits))

        form.store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study = self._store.study
        self._range.present(study.fitting.limits or None)
        chosen = _columns(study)
        if chosen is None:
            return
        table, layout = chosen
        if table is not self._table:
            self._table = table
            self._sigmas = {}
        self._sigmas[layout.output] = layout.sigma
        self._sigma.offer(_sigma_titles(study))
        self._sigma.present(layout.sigma)
        self._group.offer(_group_titles(study))
        self._group.present(layout.group)

        self._outputs = _outputs(study)
        names = [printable(table.names[index]) for index in self._outputs]
        box = self._output
        with QSignalBlocker(box):
            if names != [box.item(row).text() for row in range(box.count())]:
                box.clear()
                box.addItems(names)
                box.setFixedHeight(min(len(names), _OUTPUTS_IN_VIEW) * box.sizeHintForRow(0) + 6)
            box.setCurrentRow(self._outputs.index(layout.output))

    def _choose_output(self, row: int) -> None:
        """σ belongs to one output. Another gets the σ that it had, or the one that follows it."""
        chosen = _columns(self._store.study)
        assert chosen is not None
        table, layout = chosen
        output = self._outputs[row]
        sigma = None
        if output in self._sigmas:
            sigma = self._sigmas[output]
        elif layout.sigma == layout.output + 1 and output + 1 in possible_sigmas(table, layout):
            sigma = output + 1
        if sigma in layout.inputs:
            sigma = None
        self._choose("output", output=output, sigma=sigma)

    def _choose(self, name: str, **changes: int | Group | None) -> None:
        def change(study: Study) -> Study:
            source = study.fitting.source
            assert isinstance(source, TableSource)
            layout = source.layout.but(**changes)
            return study.setting(("fitting", "source"), source.with_layout(layout))

        if not self._store.edit(f"choose the {name}", change):
            self._refresh()

    def _limit(self, limits: tuple[Limit, ...] | None) -> None:
        path = ("fitting", "within")
        self._store.edit("limit the range", lambda study: study.setting(path, limits or ()))

    def _read_limits(self, text: str) -> tuple[Limit, ...]:
        return read_limits(text.split(";"), self._store.study.fitting.source.observe())

    def _write_limits(self, limits: tuple[Limit, ...]) -> str:
        return limits_text(limits, self._store.study.fitting.source.observe())


def has_rows(study: Study) -> bool:
    """Return whether the target is a table with something in it."""
    source = study.fitting.source
    return isinstance(source, TableSource) and len(source.table.lines) > 0


def _columns(study: Study) -> tuple[Table, Columns] | None:
    """Return the table and the roles of its columns; None for a formula or a matrix."""
    source = study.fitting.source
    if isinstance(source, TableSource) and isinstance(source.layout, Columns) and has_rows(study):
        return source.table, source.layout
    return None


def _outputs(study: Study) -> list[int]:
    if chosen := _columns(study):
        return possible_outputs(*chosen)
    return []


def _sigma_titles(study: Study) -> dict[int | None, str]:
    titles: dict[int | None, str] = {None: "none"}
    if chosen := _columns(study):
        table, layout = chosen
        for index in possible_sigmas(table, layout):
            titles[index] = printable(table.names[index])
    return titles


def _group_titles(study: Study) -> dict[Group | None, str]:
    titles: dict[Group | None, str] = {None: "all together"}
    if chosen := _columns(study):
        table, _ = chosen
        for name, grouping in table.groups.items():
            for label in grouping.labels:
                title = label if len(table.groups) == 1 else f"{name}: {label}"
                titles[Group(name, label)] = printable(title)
    return titles

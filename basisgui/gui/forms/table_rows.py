"""The side panel's rows that choose what of a table is fitted: output, group and range."""

from PySide6.QtCore import QObject, QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget

from basisgui.core.data.dataset import Limit
from basisgui.core.readout.points import limits_text, read_limits
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.core.tables.columns import possible_outputs
from basisgui.core.tables.groups import Group
from basisgui.core.tables.layout import Columns
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import printable
from basisgui.gui.widgets.boxes import IntBox, TextBox
from basisgui.gui.widgets.builders import button, set_tip, wide
from basisgui.gui.widgets.choices import Choice
from basisgui.gui.widgets.form import Form
from basisgui.gui.widgets.keys import with_native_keys

_OUTPUTS_IN_VIEW = 5


class TableRows(QObject):
    def __init__(self, form: Form) -> None:
        super().__init__(form)
        self._store = form.store
        self._outputs: list[int] = []
        self._output = QListWidget()
        self._output.setAccessibleName("output column")
        self._output.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._output.currentRowChanged.connect(lambda row: self._choose(output=self._outputs[row]))
        set_tip(self._output, "The column to fit. The inputs and the cards stay.")
        form.add("Output", self._output, lambda study: len(_outputs(study)) > 1)

        self._group = Choice({})
        self._group.setAccessibleName("group")
        self._group.edited.connect(lambda group: self._choose(group=group))
        set_tip(self._group, "Fit only the rows that have this text.")
        form.add("Group", self._group, lambda study: len(_groups(study)) > 1)

        self._range = TextBox(self._read_limits, self._write_limits, blank="all")
        self._range.setAccessibleName("fitted range")
        self._range.edited.connect(self._limit)
        self._range.refused.connect(form.store.refused)
        tip = "Fit only a range, such as 0 to 10; or Ctrl+drag along a plot."
        set_tip(self._range, with_native_keys(tip))
        form.add("Range", self._range, lambda study: _table(study) is not None)
        whole = button("Fit the whole range", "Lift the limits.", lambda: self._limit(None), True)
        form.add("", wide(whole), lambda study: bool(study.fitting.limits))

        last = form.field(Fitting, ("fitting", "hold_last"), lambda s: _table(s) is not None)
        assert isinstance(last, IntBox)
        last.setSuffix(" samples")
        form.store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        study = self._store.study
        source = _table(study)
        self._range.present(study.fitting.limits or None)
        if source is None or not isinstance(source.layout, Columns):
            return
        self._group.offer(_groups(study))
        self._group.present(source.layout.group)

        self._outputs = _outputs(study)
        names = [printable(source.table.names[index]) for index in self._outputs]
        box = self._output
        with QSignalBlocker(box):
            if names != [box.item(row).text() for row in range(box.count())]:
                box.clear()
                box.addItems(names)
                box.setFixedHeight(min(len(names), _OUTPUTS_IN_VIEW) * box.sizeHintForRow(0) + 6)
            box.setCurrentRow(self._outputs.index(source.layout.output))

    def _choose(self, **changes: int | Group | None) -> None:
        def chosen(study: Study) -> Study:
            source = _table(study)
            assert source is not None and isinstance(source.layout, Columns)
            layout = source.layout.but(**changes)
            if "output" in changes:
                # σ belongs to the output that it was chosen for.
                layout = layout.but(sigma=None)
            return study.setting(("fitting", "source"), source.with_layout(layout))

        if not self._store.edit(f"choose the {next(iter(changes))}", chosen):
            self._refresh()

    def _limit(self, limits: tuple[Limit, ...] | None) -> None:
        path = ("fitting", "within")
        self._store.edit("limit the range", lambda study: study.setting(path, limits or ()))

    def _read_limits(self, text: str) -> tuple[Limit, ...]:
        return read_limits(text.split(";"), self._store.study.fitting.source.observe())

    def _write_limits(self, limits: tuple[Limit, ...]) -> str:
        return limits_text(limits, self._store.study.fitting.source.observe())


def _table(study: Study) -> TableSource | None:
    source = study.fitting.source
    return source if isinstance(source, TableSource) and len(source.table.lines) else None


def _outputs(study: Study) -> list[int]:
    source = _table(study)
    if source is None or not isinstance(source.layout, Columns):
        return []
    return possible_outputs(source.table, source.layout)


def _groups(study: Study) -> dict[Group | None, str]:
    source = _table(study)
    titles: dict[Group | None, str] = {None: "All, pooled"}
    if source is not None and isinstance(source.layout, Columns):
        groupings = source.table.groups
        for name, grouping in groupings.items():
            for label in grouping.labels:
                title = label if len(groupings) == 1 else f"{name}: {label}"
                titles[Group(name, label)] = printable(title)
    return titles

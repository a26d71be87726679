"""The side panel's rows for the range of each of a formula's inputs."""

from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QLabel

from basisgui.core.data.formula_source import Range
from basisgui.core.study.study import Study
from basisgui.gui.widgets.boxes import RangeBox
from basisgui.gui.widgets.builders import label, set_tip
from basisgui.gui.widgets.form import Form

# With more inputs than this, one more row sets all of their ranges at once.
_FEW_INPUTS = 3


class RangeRows(QObject):
    """Rows are made as inputs appear, which spares start-up those of twenty."""

    def __init__(self, form: Form) -> None:
        super().__init__(form)
        self._form = form
        self._first_row = form.rows.rowCount()
        self._rows: list[tuple[QLabel, RangeBox]] = []
        self._names: tuple[str, ...] | None = None
        self._add_row(axis=None)
        form.store.changed.connect(self._refresh)
        self._refresh()

    def _add_row(self, axis: int | None) -> None:
        caption, box = label(), RangeBox("")
        box.edited.connect(partial(self._edit, axis))
        box.refused.connect(self._form.store.refused)
        self._form.rows.insertRow(self._first_row + len(self._rows), caption, box)
        self._rows.append((caption, box))

    def _refresh(self) -> None:
        source = self._form.store.study.fitting.source
        if source.kind != "formula":
            self._show_rows(names=())
            return
        self._show_rows(source.input_names)
        ranges = [Range(low=low, high=high) for low, high in source.domain]
        (_, of_all), *rows = self._rows
        for span, (_, box) in zip(ranges, rows, strict=False):
            box.present(span)
        for box_of_end, ends in zip(of_all.ends, zip(*source.domain, strict=True), strict=True):
            # An end that the inputs do not share is left blank.
            box_of_end.present(ends[0] if len(set(ends)) == 1 else None)

    def _show_rows(self, names: tuple[str, ...]) -> None:
        if names == self._names:
            return
        self._names = names
        while len(self._rows) <= len(names):
            self._add_row(axis=len(self._rows) - 1)
        titles = ["All" if len(names) > _FEW_INPUTS else "", *names]
        titles += [""] * (len(self._rows) - len(titles))
        for (caption, box), title in zip(self._rows, titles, strict=True):
            self._form.rows.setRowVisible(box, bool(title))
            caption.setText(title)
            box.set_name(title)
            set_tip(box, "The range to sample. An end can be a formula, such as 2pi.")

    def _edit(self, axis: int | None, span: Range) -> None:
        """Set the range of one input, or for None that of each."""

        def change(study: Study) -> Study:
            source = study.fitting.source
            if source.kind != "formula":
                return study
            for each in range(source.dimension) if axis is None else [axis]:
                source = source.with_range(each, span)
            return study.setting(("fitting", "source"), source)

        name = "the ranges" if axis is None else self._rows[axis + 1][0].text()
        if not self._form.store.edit(f"change {name}", change):
            self._refresh()

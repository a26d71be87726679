"""The Value at box, which takes a point, a list or range of points, or a value of the output."""

import re

from basisgui.core.data.dates import date_text
from basisgui.core.data.domain import input_names
from basisgui.core.readout.inverse import read_output_value
from basisgui.core.readout.points import read_points, refuse_clock_time
from basisgui.core.text import shortest
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import TextBox
from basisgui.gui.widgets.builders import set_tip

# A point; the text of many points; or the output to read backwards from.
_Wanted = tuple[float, ...] | str | float
# By the number of inputs.
_HINTS = {1: "x, or y = …", 2: "x, y"}
_TIP = (
    "Type an input to read every fit there, with its 95% interval. Type y = 1.5 to find where "
    "the fit is 1.5. A list, or a range such as 0 to 10 step 2, gives a table."
)


class ValueBox(TextBox):
    def __init__(self, store: Store) -> None:
        super().__init__(self._wanted_by, self._as_typed, blank="x")
        self._store = store
        self.setAccessibleName("value at")
        set_tip(self, _TIP)
        self.edited.connect(self._read_off)
        self.refused.connect(store.refused)
        store.changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        view = self._store.study.view
        dates = self._dates()
        hint = _HINTS.get(len(dates), "a value per input")
        if dates == [True]:
            hint = "a date"
        self.setPlaceholderText(hint)
        self.present(view.table or view.at or view.inverse)

    def _read_off(self, wanted: _Wanted | None) -> None:
        study = self._store.study
        if isinstance(wanted, tuple):
            self._store.look(at=wanted, inverse=None, table="")
        elif isinstance(wanted, str):
            # With three or more inputs, the plots still pass through the point.
            held = study.view.at if study.fitting.dimension > 2 else ()
            self._store.look(at=held, inverse=None, table=wanted)
        else:
            self._store.look(at=(), inverse=wanted, table="")

    def _wanted_by(self, text: str) -> _Wanted:
        # In a value of the output, a comma can only be a decimal mark.
        value = read_output_value(re.sub(r"(?<=\d),(?=\d)", ".", text), *self._names())
        if value is not None:
            return value
        if (source := self._store.study.fitting.source).kind == "table":
            refuse_clock_time(text, source.observe().inputs)
        first, *others = read_points(text, self._dates()).tolist()
        if others:
            return " ".join(text.split())
        return tuple(first)

    def _as_typed(self, wanted: _Wanted) -> str:
        if isinstance(wanted, str):
            return wanted
        if not isinstance(wanted, tuple):
            return f"f(x) = {shortest(wanted)}"
        pairs = zip(wanted, self._dates(), strict=False)
        return ", ".join(date_text(x) if is_date else shortest(x) for x, is_date in pairs)

    def _dates(self) -> list[bool]:
        source = self._store.study.fitting.source
        if source.kind == "table":
            return list(source.dates)
        return [False] * source.dimension

    def _names(self) -> tuple[tuple[str, ...], str]:
        """Return the names of the inputs, and that of the output."""
        source = self._store.study.fitting.source
        if source.kind != "table":
            return input_names(source.dimension), "f"
        observations = source.observe()
        return observations.input_names, observations.output_name

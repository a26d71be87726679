"""The controls for how a table's file is read: its lines, separator, decimal mark and so on."""

from functools import partial
from typing import Any

from basisgui.core.tables.description import DETECT
from basisgui.core.tables.phrases import read_codes, read_line_range, read_lines
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import shortest
from basisgui.gui.drawer.description_form import DescriptionForm
from basisgui.gui.widgets.boxes import TextBox
from basisgui.gui.widgets.choices import Choice

_ENCODINGS = "utf-8 utf-16 cp1252 cp1250 cp1251 koi8-r gb18030 big5 shift-jis euc-kr"
_CHOICES: dict[str, dict[Any, str]] = {
    "separator": {"\t": "tab", ";": "semicolon", "|": "bar", ",": "comma", " ": "space"},
    "decimal": {".": "point", ",": "comma"},
    "date_order": {
        "dmy": "day first",
        "mdy": "month first",
        "ymd": "year first",
        "none": "no dates",
    },
    "clock": {"h:mm": "hours:minutes", "m:ss": "minutes:seconds"},
    "units": {"convert": "converted", "ignore": "as written"},
    "encoding": {name: name for name in _ENCODINGS.split()},
}
_TIPS = {
    "Decimal": "The decimal mark.",
    "Clock": "How a time such as 12:30 is read.",
    "Units": "Whether values in unlike units, such as mV and V, are converted to one unit.",
    "Encoding": "Change this if the columns' names look garbled.",
    "Lines": "The first and last line of the data, as in 3:40. Either may be left out.",
    "Header": "The lines that name the columns, or “none”.",
    "Skip": "Lines among the data to leave out, or “none”.",
    "Missing": "Numbers that stand for a blank. With “none”, even -9999 is a value.",
}


class FormatForm(DescriptionForm):
    def __init__(self) -> None:
        super().__init__()
        self._boxes = {
            "lines": TextBox(read=read_line_range, write=_range_text, blank="auto"),
            "header": TextBox(read=read_lines, write=_list_text, blank="auto"),
            "skip": TextBox(read=read_lines, write=_list_text, blank="auto"),
            "missing": TextBox(read=read_codes, write=_list_text, blank="auto"),
        }
        self._choices = {name: Choice(titles) for name, titles in _CHOICES.items()}
        controls: dict[str, Choice | TextBox] = {**self._boxes, **self._choices}
        for name, control in controls.items():
            title = name.replace("_", " ").capitalize()
            self.add(title, control, tip=_TIPS.get(title, ""))
            control.edited.connect(partial(self._describe, name))
        for box in self._boxes.values():
            box.refused.connect(self.refused)

    def present(self, source: TableSource) -> None:
        table = source.table
        found = table.description
        # An empty box shows what was detected.
        detected = {
            "lines": f"{table.lines[0]}:{table.lines[-1]}",
            "header": _list_text(found.header or ()),
            "skip": _list_text(found.skip or ()),
            "missing": _list_text(tuple(source.codes)),
        }
        for name, box in self._boxes.items():
            given = getattr(source.options, name)
            box.setPlaceholderText(detected[name])
            box.present(None if given == getattr(DETECT, name) else given)
            self.rows.setRowVisible(box, name != "header" or table.text is not None)

        if found.encoding:
            self._choices["encoding"].offer(_CHOICES["encoding"] | {found.encoding: found.encoding})
        for name, choice in self._choices.items():
            choice.present(getattr(found, name))
            self.rows.setRowVisible(choice, getattr(found, name) is not None)
        if found.sheet is not None:
            # A workbook has no separator of its own.
            self.rows.setRowVisible(self._choices["separator"], False)

    def _describe(self, name: str, value: Any) -> None:
        if value is None:
            value = getattr(DETECT, name)
        self.described.emit({name: value})


def _list_text(numbers: tuple[float, ...]) -> str:
    return ", ".join(map(shortest, numbers)) or "none"


def _range_text(ends: tuple[int | None, int | None]) -> str:
    return ":".join(str(end or "") for end in ends)

"""The settings of the pages about fits: how the target is sampled, and how cards are compared."""

import re
from collections.abc import Callable

from basisgui.core.data.dates import date_text
from basisgui.core.data.domain import input_names
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.selection.inverse import read_output_value
from basisgui.core.selection.point_estimate import read_point
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.core.text import counted, shortest
from basisgui.gui.pages.common_rows import add_equal_terms, add_seed
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button, label, set_tip, wide
from basisgui.gui.widgets.controls import IntBox, RangeBox, TextBox
from basisgui.gui.widgets.form import Form

_SOURCE = ("fitting", "source")


def _is_formula(study: Study) -> bool:
    return study.fitting.source.kind == "formula"


def _has_y(study: Study) -> bool:
    return _is_formula(study) and study.fitting.source.dimension == 2


def _is_table(study: Study) -> bool:
    return study.fitting.source.kind == "table"


def _has_one_input(study: Study) -> bool:
    return study.fitting.dimension == 1 and study.view.page == "compare"


def _is_random(study: Study) -> bool:
    source = study.fitting.source
    return source.kind == "formula" and (source.noise > 0 or source.placement == "random")


def _sweeps_orders(study: Study) -> bool:
    is_automatic = any(card.has_automatic_order for card in study.fitting.cards)
    return is_automatic or study.view.page == "convergence"


class SamplesForm(Form):
    def __init__(self, store: Store, find_best: Callable[[], None]) -> None:
        super().__init__(store)
        self._formula_rows()
        self.field(Fitting, ("fitting", "every"))
        self.section("Comparison")
        self.field(Fitting, ("fitting", "solver"))
        self.field(Fitting, ("fitting", "highest_order"), _sweeps_orders)
        point = TextBox(self._read_point, self._write_point, blank="x")
        point.edited.connect(self._read_off)
        point.refused.connect(store.refused)
        point.setAccessibleName("value at")
        set_tip(
            point,
            "Read every fit off at a point, with its 95% interval. Type y = 1.5 to find x instead.",
        )
        self._point = point
        self.add("Value at", point)
        add_equal_terms(self)
        tip = "Search every family and order, and rank them."
        self.add("", wide(button("Find best", tip, find_best, framed=True)))
        self._exclusion_rows()
        store.changed.connect(self._refresh)
        self._refresh()

    def _formula_rows(self) -> None:
        self.section("Samples")
        for axis, (name, applies) in enumerate({"x": _is_formula, "y": _has_y}.items()):
            box = self.bindings.bind(
                RangeBox(name),
                (*_SOURCE, "ranges", axis),
                name=name,
                tip=f"The range of {name}; 2pi will do.",
                applies=applies,
            )
            self.add(name, box, applies)
        points = self.field(FormulaSource, (*_SOURCE, "points"), _is_formula)
        assert isinstance(points, IntBox)
        self.bindings.show_when(_has_y, lambda two: points.setSuffix(" per axis" if two else ""))
        self.field(FormulaSource, (*_SOURCE, "placement"), _is_formula)
        self.field(FormulaSource, (*_SOURCE, "noise"), _is_formula)
        add_seed(self, FormulaSource, (*_SOURCE, "seed"), _is_random)

    def _exclusion_rows(self) -> None:
        """Last, so that the button coming and going moves no other control."""
        hint = "Click a sample to exclude or restore it; Shift-drag for several."
        self.add("", label(hint, "muted", small=True, wrap=True), _is_table)
        hint = "Drag a sample to move it. Ctrl+click adds or deletes one."
        self.add("", label(hint, "muted", small=True, wrap=True), _has_one_input)
        self._restore = button(
            "Restore", "Fit the excluded samples again.", self._restore_all, True
        )
        self.add(
            "",
            wide(self._restore),
            lambda s: s.fitting.source.kind == "table" and bool(s.fitting.source.excluded),
        )

    def _restore_all(self) -> None:
        self.store.edit("restore samples", lambda s: s.setting((*_SOURCE, "excluded"), ()))

    def _refresh(self) -> None:
        study = self.store.study
        self.bindings.refresh()
        blank = "a date" if self._dates()[0] else "x, or y = …"
        self._point.setPlaceholderText("x, y" if study.fitting.dimension == 2 else blank)
        self._point.present(study.view.at or study.view.inverse)
        if study.fitting.source.kind == "table":
            self._restore.setText(
                f"Restore {counted(len(study.fitting.source.excluded), 'sample')}"
            )

    def _dates(self) -> list[bool]:
        source = self.store.study.fitting.source
        if source.kind == "table":
            return list(source.dates)
        return [False] * source.dimension

    def _names(self) -> tuple[tuple[str, ...], str]:
        """Return the names of the inputs, and that of the output."""
        source = self.store.study.fitting.source
        if source.kind != "table":
            return input_names(source.dimension), "f"
        observations = source.observe()
        return observations.input_names, observations.output_name

    def _read_off(self, wanted: tuple[float, ...] | float | None) -> None:
        if isinstance(wanted, tuple):
            self.store.look(at=wanted, inverse=None)
        else:
            self.store.look(at=(), inverse=wanted)

    def _read_point(self, text: str) -> tuple[float, ...] | float:
        """Return a point, or the output to read backwards from."""
        dates = self._dates()
        if len(dates) == 1:
            # With one input, a comma can only be a decimal mark.
            text = re.sub(r"(?<=\d),(?=\d)", ".", text)
        value = read_output_value(text, *self._names())
        return read_point(text, dates) if value is None else value

    def _write_point(self, point: tuple[float, ...] | float) -> str:
        if not isinstance(point, tuple):
            return f"f(x) = {shortest(point)}"
        pairs = zip(point, self._dates(), strict=False)
        return ", ".join(date_text(x) if is_date else shortest(x) for x, is_date in pairs)

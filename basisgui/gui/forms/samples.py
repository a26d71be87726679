"""The settings of the pages about fits: how the target is sampled, and how cards are compared."""

from collections.abc import Callable

from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.core.text import counted
from basisgui.gui.forms.common_rows import add_equal_terms, add_seed
from basisgui.gui.forms.range_rows import RangeRows
from basisgui.gui.forms.table_rows import TableRows
from basisgui.gui.forms.value_box import ValueBox
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import IntBox
from basisgui.gui.widgets.builders import button, label, wide
from basisgui.gui.widgets.form import Form
from basisgui.gui.widgets.keys import with_native_keys

_SOURCE = ("fitting", "source")


def _is_formula(study: Study) -> bool:
    return study.fitting.source.kind == "formula"


def _has_y(study: Study) -> bool:
    return _is_formula(study) and study.fitting.source.dimension >= 2


def _has_many(study: Study) -> bool:
    return _is_formula(study) and study.fitting.source.dimension > 2


def _counts_per_axis(study: Study) -> bool:
    source = study.fitting.source
    return source.kind == "formula" and source.is_counted_per_axis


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
        TableRows(self)
        self.field(Fitting, ("fitting", "every"))
        self.section("Comparison")
        self.field(Fitting, ("fitting", "solver"))
        self.field(Fitting, ("fitting", "highest_order"), _sweeps_orders)
        self.add("Value at", ValueBox(store))
        add_equal_terms(self)
        tip = "Search every family and order, and rank them."
        self.add("", wide(button("Find best", tip, find_best, framed=True)))
        self._exclusion_rows()
        store.changed.connect(self._refresh)
        self._refresh()

    def _formula_rows(self) -> None:
        self.section("Samples")
        RangeRows(self)
        samples = self.field(FormulaSource, (*_SOURCE, "samples"), _has_many)
        assert isinstance(samples, IntBox)
        samples.setSpecialValueText("on a grid")
        points = self.field(FormulaSource, (*_SOURCE, "points"), _counts_per_axis)
        assert isinstance(points, IntBox)
        self.bindings.show_when(_has_y, lambda two: points.setSuffix(" per axis" if two else ""))
        self.field(FormulaSource, (*_SOURCE, "placement"), _is_formula)
        self.field(FormulaSource, (*_SOURCE, "noise"), _is_formula)
        add_seed(self, FormulaSource, (*_SOURCE, "seed"), _is_random)

    def _exclusion_rows(self) -> None:
        """Last, so that the button coming and going moves no other control."""
        hint = "Click a sample to exclude or restore it; Shift+drag for several. "
        hint += with_native_keys("Ctrl+drag fits a range.")
        self.add_below(label(hint, "muted", small=True, wrap=True), _is_table)
        hint = with_native_keys("Drag a sample to move it. Ctrl+click adds or deletes one.")
        self.add_below(label(hint, "muted", small=True, wrap=True), _has_one_input)
        self._restore = button(
            "Restore", "Fit the excluded samples again.", self._restore_all, True
        )
        self.add_below(
            wide(self._restore),
            lambda s: s.fitting.source.kind == "table" and bool(s.fitting.source.excluded),
        )

    def _restore_all(self) -> None:
        self.store.edit("restore samples", lambda s: s.setting((*_SOURCE, "excluded"), ()))

    def _refresh(self) -> None:
        study = self.store.study
        self.bindings.refresh()
        if study.fitting.source.kind == "table":
            self._restore.setText(
                f"Restore {counted(len(study.fitting.source.excluded), 'sample')}"
            )

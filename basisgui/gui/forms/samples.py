"""The settings of the pages about fits: how the target is sampled, and how cards are compared."""

from collections.abc import Callable

from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.study.fitting import Fitting
from basisgui.core.study.study import Study
from basisgui.core.text import counted
from basisgui.gui.forms.common_rows import add_equal_terms, add_seed
from basisgui.gui.forms.range_rows import RangeRows
from basisgui.gui.forms.table_rows import TableRows, has_rows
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


def _excluded_count(study: Study) -> int:
    source = study.fitting.source
    if source.kind != "table":
        return 0
    return len(source.excluded)


def _hint(study: Study) -> str:
    """Return what the mouse is most often wanted for on these samples. Help has the rest."""
    source = study.fitting.source
    if source.kind == "table" and source.frame is None:
        return "Click a sample to exclude it. Ctrl+drag along a plot to fit only that range."
    if study.fitting.dimension == 1 and study.view.page == "compare":
        return "Drag a sample to move it. Ctrl+click to add or delete one."
    return ""


def _is_random(study: Study) -> bool:
    source = study.fitting.source
    return source.kind == "formula" and (source.noise > 0 or source.placement == "random")


def _sweeps_orders(study: Study) -> bool:
    is_automatic = any(card.has_automatic_order for card in study.fitting.cards)
    return is_automatic or study.view.page == "convergence"


class SamplesForm(Form):
    def __init__(self, store: Store, find_best: Callable[[], None]) -> None:
        super().__init__(store)
        self.section("Samples", lambda study: _is_formula(study) or has_rows(study))
        self._add_formula_rows()
        TableRows(self)

        self.section("Comparison")
        self.add("Value at", ValueBox(store))
        add_equal_terms(self, _is_formula)
        tip = "Rank every basis and order, or find the smallest formula within a given error."
        self.add("", wide(button("Find best", tip=tip, action=find_best, framed=True)))

        self.fold()
        self.field(Fitting, ("fitting", "every"))
        hold_last = self.field(Fitting, ("fitting", "hold_last"), has_rows)
        assert isinstance(hold_last, IntBox)
        hold_last.setSuffix(" samples")
        self.field(Fitting, ("fitting", "solver"))
        self.field(Fitting, ("fitting", "highest_order"), _sweeps_orders)
        add_equal_terms(self, has_rows)

        # Last, so that their coming and going moves no other control.
        self._hint = label(tone="muted", name="hint", small=True, wrap=True)
        self.add_below(self._hint, lambda study: bool(_hint(study)))
        tip = "Fit the excluded samples again."
        self._restore = button("Restore", tip=tip, action=self._restore_all, framed=True)
        self.add_below(wide(self._restore), lambda study: _excluded_count(study) > 0)
        store.changed.connect(self._refresh)
        self._refresh()
        self.bindings.refresh()

    def _add_formula_rows(self) -> None:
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

    def _restore_all(self) -> None:
        self.store.edit("restore samples", lambda study: study.setting((*_SOURCE, "excluded"), ()))

    def _refresh(self) -> None:
        study = self.store.study
        self._hint.setText(with_native_keys(_hint(study)))
        self._restore.setText(f"Restore {counted(_excluded_count(study), 'sample')}")

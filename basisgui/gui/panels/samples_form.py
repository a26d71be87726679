"""The settings of the pages about fits: how the target is sampled, and how cards are compared."""

from collections.abc import Callable

from basisgui.core.data.dates import date_text
from basisgui.core.data.formula_source import FormulaSource
from basisgui.core.limits import MAX_SAMPLES, MAX_TERMS
from basisgui.core.selection.point_estimate import read_point
from basisgui.core.study.study import Study
from basisgui.core.tables.columns import Columns
from basisgui.core.text import counted, shortest
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button, holding, label, row, set_tip, wide
from basisgui.gui.widgets.controls import Choice, IntBox, RangeBox, TextBox, control_for
from basisgui.gui.widgets.form import Applies, Form


def _is_formula(study: Study) -> bool:
    return study.source.kind == "formula"


def _has_y(study: Study) -> bool:
    return _is_formula(study) and study.source.dimension == 2


def _is_table(study: Study) -> bool:
    return study.source.kind == "table"


def _is_random(study: Study) -> bool:
    source = study.source
    return source.kind == "formula" and (source.noise > 0 or source.placement == "random")


class SamplesForm(Form):
    def __init__(self, store: Store, find_best: Callable[[], None]) -> None:
        super().__init__(store)
        self._formula_rows()
        self._every_row()
        self.section("Comparison")
        solvers = Choice({"stable": "Stable", "normal": "Normal equation"})
        tip = (
            "Stable: orthogonal factorisations. Normal equation: w = (XᵀX)⁻¹Xᵀy, failures and all."
        )
        self.field("Solver", solvers, ("solver",), tip)
        self.field(
            "Top order",
            control_for(Study.model_fields["highest_order"]),
            ("highest_order",),
            "The highest order that convergence curves and automatic orders try.",
            lambda s: s.view.page == "convergence" or any(card.automatic for card in s.cards),
        )
        point = TextBox(self._read_point, self._write_point, blank="x")
        point.edited.connect(lambda at: store.look(at=at or ()))
        point.refused.connect(store.refused)
        point.setAccessibleName("value at")
        set_tip(point, "Read every fit off at a point, with its 95% interval.")
        self._point = point
        self.add("Value at", point)
        add_equal_terms(self)
        tip = "Search every family and order, and rank them."
        self.add("", wide(button("Find best", tip, find_best, framed=True)))
        self._exclusion_rows()
        store.changed.connect(self._refresh)
        self._refresh()

    def _formula_rows(self) -> None:
        fields = FormulaSource.model_fields
        self.section("Samples")
        self.field("x", RangeBox("x"), ("source", "x"), "The range of x; 2pi will do.", _is_formula)
        self.field("y", RangeBox("y"), ("source", "y"), "The range of y.", _has_y)
        tip = "Points along each axis, both ends included."
        points = IntBox(2, MAX_SAMPLES)
        self.field("Points", points, ("source", "points"), tip, _is_formula)
        self.bindings.show_when(_has_y, lambda two: points.setSuffix(" per axis" if two else ""))
        places = Choice({"even": "Evenly", "random": "At random", "chebyshev": "Chebyshev"})
        tip = "Chebyshev points crowd toward the ends, which tames high-order polynomials."
        self.field("Placed", places, ("source", "placement"), tip, _is_formula)
        tip = "The standard deviation of Gaussian noise that is added to each sample."
        self.field("Noise", control_for(fields["noise"]), ("source", "noise"), tip, _is_formula)
        add_seed(self, ("source", "seed"), _is_random)

    def _every_row(self) -> None:
        self.field(
            "Keep every",
            control_for(Study.model_fields["every"]),
            ("every",),
            "Fit every k-th sample (on a grid, along each axis) and hold out the rest.",
        )

    def _exclusion_rows(self) -> None:
        """Last, so that the button coming and going moves no other control."""
        hint = "Click a sample to exclude or restore it; Shift-drag for several."
        self.add("", label(hint, "muted", small=True, wrap=True), _is_table)
        self._restore = button(
            "Restore", "Fit the excluded samples again.", self._restore_all, True
        )
        self.add(
            "", wide(self._restore), lambda s: s.source.kind == "table" and bool(s.source.excluded)
        )

    def _restore_all(self) -> None:
        self.store.edit("restore samples", lambda s: s.setting(("source", "excluded"), ()))

    def _refresh(self) -> None:
        study = self.store.study
        self.bindings.refresh()
        self._point.setPlaceholderText(
            "x, y" if study.source.dimension == 2 else "a date" if self._dates()[0] else "x"
        )
        self._point.present(study.view.at or None)
        if study.source.kind == "table":
            self._restore.setText(f"Restore {counted(len(study.source.excluded), 'sample')}")

    def _dates(self) -> list[bool]:
        source = self.store.study.source
        if source.kind == "table" and isinstance(source.layout, Columns):
            return [source.table.dates[i] for i in source.layout.inputs]
        return [False] * source.dimension

    def _read_point(self, text: str) -> tuple[float, ...]:
        # With one input, a comma can only be a decimal mark.
        dates = self._dates()
        return read_point(text.replace(",", ".") if dates == [False] else text, dates)

    def _write_point(self, point: tuple[float, ...]) -> str:
        pairs = zip(point, self._dates(), strict=False)
        return ", ".join(date_text(x) if is_date else shortest(x) for x, is_date in pairs)


def add_seed(form: Form, path: tuple[str, str], applies: Applies) -> None:
    def draw_again() -> None:
        form.store.edit("draw again", lambda study: study.setting(path, study.value_at(path) + 1))

    box = form.bindings.bind(
        control_for(FormulaSource.model_fields["seed"]),
        path,
        "seed",
        "The same seed gives the same draw.",
        applies,
    )
    again = button("↻", "Draw again, with the next seed", draw_again)
    line = row(box, again, spacing=2)
    line.setStretch(0, 1)
    form.add("Seed", holding(line), applies)


def add_equal_terms(form: Form) -> None:
    """One budget, which sets each card to its largest order within it."""
    store, budget = form.store, IntBox(1, MAX_TERMS)

    def apply() -> None:
        budget.interpretText()
        terms = budget.value()
        store.edit("equal terms", lambda study: study.with_equal_terms(terms))
        budget.present(terms)

    def follow() -> None:
        counts = [card.basis.term_count(store.study.dimension) for card in store.study.cards]
        budget.present(min(max(counts), MAX_TERMS))

    budget.setPrefix("≤ ")
    budget.setAccessibleName("budget of terms")
    budget.edited.connect(apply)
    tip = "Set each card to its largest order with at most this many terms, for a fair comparison."
    set_tip(budget, tip)
    line = row(button("Equal terms", tip, apply, framed=True), budget)
    line.setStretch(1, 1)
    form.add("", holding(line))
    store.changed.connect(follow)
    follow()

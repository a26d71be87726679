"""Rows that the side panel has for every kind of experiment."""

from basisgui.core.frozen import Frozen, Path
from basisgui.core.limits import MAX_TERMS
from basisgui.core.study.study import Study
from basisgui.gui.widgets.boxes import IntBox
from basisgui.gui.widgets.builders import button, holding, row, set_tip
from basisgui.gui.widgets.form import Applies, Form, always


def add_seed(form: Form, owner: type[Frozen], path: Path, applies: Applies) -> None:
    """Add the seed, and a button that takes the next."""

    def draw_again() -> None:
        form.store.edit("draw again", lambda study: study.setting(path, study.value_at(path) + 1))

    _, box = form.bindings.bind_field(owner, path, applies)
    line = row(box, button("↻", "Draw new random numbers", draw_again), spacing=2)
    line.setStretch(0, 1)
    form.add("Seed", holding(line), applies)


def add_equal_terms(form: Form, applies: Applies = always) -> None:
    """Add one budget of terms, which sets each card to its largest order within it."""
    store = form.store
    budget = IntBox(low=1, high=MAX_TERMS)

    def apply() -> None:
        budget.interpretText()
        terms = budget.value()

        def change(study: Study) -> Study:
            return study.with_experiment(study.experiment.with_equal_terms(terms))

        store.edit("equal terms", change)
        budget.present(terms)

    def follow() -> None:
        experiment = store.study.experiment
        # A card with no order cannot be set, and does not count.
        families = [card.family for card in experiment.cards]
        counts = [
            f.term_count(experiment.dimension) for f in families if f.lowest_order is not None
        ]
        budget.present(min(max(counts, default=1), MAX_TERMS))

    budget.setPrefix("≤ ")
    budget.setAccessibleName("budget of terms")
    budget.edited.connect(apply)
    tip = "Set each card to its largest order with at most this many terms, for a fair comparison."
    set_tip(budget, tip)
    line = row(button("Equal terms", tip, apply, framed=True), budget)
    line.setStretch(1, 1)
    form.add("", holding(line), applies)
    store.changed.connect(follow)
    follow()

"""The rows of a card that appear only when they apply: options, penalty, ridge and step size."""

import math
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QSlider, QWidget

from basisgui.core.bases.basis import Basis
from basisgui.core.formula.reading import read_number
from basisgui.core.frozen import Path
from basisgui.core.study.card import Card
from basisgui.core.study.study import Study
from basisgui.gui.pages.scene import Caption
from basisgui.gui.store import Store
from basisgui.gui.widgets.builders import button, column, holding, label, row, set_text, set_tip
from basisgui.gui.widgets.controls import Control, IntBox, TextBox, control_for, number_box

# The name of the edit, the place in the card, its new value, and the gesture that it is part of.
Setter = Callable[[str, Path, Any, object], None]
FIRST_RIDGE = 1e-3
_STEPS_PER_DECADE = 4


def slider(name: str, store: Store, move: Callable[[int, object], None]) -> QSlider:
    """`move` gets the value, and the slider itself while it is being dragged."""
    widget = QSlider(Qt.Orientation.Horizontal)
    widget.setAccessibleName(name)
    widget.setPageStep(1)
    widget.setMinimumWidth(30)
    widget.valueChanged.connect(
        lambda value: move(value, widget if widget.isSliderDown() else None)
    )
    widget.sliderReleased.connect(store.end_gesture)
    return widget


class CardOptions(QWidget):
    def __init__(self, store: Store, setter: Setter) -> None:
        super().__init__()
        self._set = setter
        self._options: dict[tuple[type[Basis], str], tuple[Control, QWidget]] = {}
        self._option_row = row()
        tip = "λ: what one more order must gain in MSE. It chooses the order and changes no weight."
        self.penalty = number_box()
        self._penalty_row = self._labelled("order penalty λ", self.penalty, ("penalty",), tip)
        self.step = number_box(blank="auto")
        tip = "α, the step size of learning. Empty: one that suits the basis."
        self._step_row = self._labelled("step α", self.step, ("step_size",), tip)
        self.ridge = TextBox(read_number, lambda strength: f"{strength:.3g}")
        self.ridge.setFixedWidth(58)
        tip = "Adds this many times the squared weights to the squared residuals, shrinking them."
        ridge = self._labelled("ridge", self.ridge, ("ridge",), tip)
        self.ridge_slider = slider("ridge on a log scale", store, self._slide_ridge)
        self.ridge_slider.setRange(-10 * _STEPS_PER_DECADE, 4 * _STEPS_PER_DECADE)
        self.auto_ridge = button("auto", "Choose the ridge by leave-one-out.", self._toggle_auto)
        self.auto_ridge.setCheckable(True)
        line = row(ridge, self.ridge_slider, self.auto_ridge, spacing=4)
        line.setStretch(1, 1)
        self._ridge_row = holding(line)
        self._strength = FIRST_RIDGE
        self._problem = label(tone="error", name="problem", small=True, wrap=True)
        self._rows = column(
            self._option_row, self._penalty_row, self._ridge_row, self._problem, spacing=4
        )
        self.setLayout(self._rows)

    def show_card(self, card: Card, study: Study) -> None:
        learning, basis = study.view.page == "values", card.basis
        features_matter = learning or bool(card.ridge) or study.solver == "normal"
        wanted = [
            (type(basis), name)
            for name in basis.option_names()
            if features_matter or name not in basis.feature_options
        ]
        for key in wanted:
            if key not in self._options:
                self._add_option(*key)
            self._options[key][0].present(getattr(basis, key[1]))
        shown = {holder: key in wanted for key, (_, holder) in self._options.items()}
        shown[self._penalty_row] = card.automatic and card.rule == "penalty" and not learning
        shown[self._ridge_row] = bool(card.ridge) and not learning
        shown[self._step_row] = learning
        # Beside a lone option there is room for the step size.
        home = self._option_row if len(wanted) <= 1 else self._rows
        if home.indexOf(self._step_row) < 0:
            home.addWidget(self._step_row)
        for holder, visible in shown.items():
            holder.setVisible(visible)
        self.setVisible(any(shown.values()))
        self.complain("")
        self.penalty.present(card.penalty)
        self.step.present(card.step_size)
        self.auto_ridge.setChecked(card.ridge == "auto")
        if card.ridge != "auto":
            self._show_ridge(card.ridge)

    def show_caption(self, caption: Caption) -> None:
        if self.auto_ridge.isChecked():
            self._show_ridge(caption.ridge)
        self.step.setPlaceholderText(f"{caption.step_size:g}" if caption.step_size else "auto")

    def complain(self, text: str) -> None:
        set_text(self._problem, text)

    @property
    def complaining(self) -> bool:
        return bool(self._problem.text())

    def _show_ridge(self, strength: float | None) -> None:
        if strength:
            self._strength = strength
            self.ridge.present(strength)
            with QSignalBlocker(self.ridge_slider):
                self.ridge_slider.setValue(round(_STEPS_PER_DECADE * math.log10(strength)))

    def _slide_ridge(self, step: int, gesture: object) -> None:
        self._set("ridge", ("ridge",), float(f"{10 ** (step / _STEPS_PER_DECADE):.2g}"), gesture)

    def _toggle_auto(self) -> None:
        self._set(
            "ridge", ("ridge",), "auto" if self.auto_ridge.isChecked() else self._strength, None
        )

    def _add_option(self, family: type[Basis], name: str) -> None:
        field = family.model_fields[name]
        control = control_for(field)
        holder = self._labelled(
            field.title or name, control, ("basis", name), field.description or ""
        )
        self._options[family, name] = control, holder
        self._option_row.insertWidget(len(self._options) - 1, holder)

    def _labelled(self, title: str, control: Control, path: Path, tip: str) -> QWidget:
        control.setAccessibleName(title)
        control.edited.connect(lambda value: self._set(title, path, value, None))
        if isinstance(control, TextBox):
            control.refused.connect(self.complain)
        if isinstance(control, IntBox):
            control.setFixedWidth(46)
        line = row(label(title, "muted"), control, spacing=4)
        line.addStretch(0)
        line.setStretch(1, isinstance(control, TextBox))
        holder = holding(line)
        set_tip(holder, tip)
        return holder

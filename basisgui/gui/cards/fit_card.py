"""The card of a method that is fitted to the target."""

import math
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QMenu

from basisgui.core.fields import declaration
from basisgui.core.fitting.method import Method
from basisgui.core.formula.reading import read_number
from basisgui.core.selection.rules import RULE_TITLES, Rule
from basisgui.core.study.card import FitCard
from basisgui.gui.cards.constraint_options import CONSTRAINTS, constraint_options
from basisgui.gui.cards.model_card import ModelCard
from basisgui.gui.cards.options import Option, short_names
from basisgui.gui.pages.scene import Caption
from basisgui.gui.store import Store
from basisgui.gui.widgets.boxes import NumberBox, TextBox
from basisgui.gui.widgets.builders import button
from basisgui.gui.widgets.choices import Choice, ChoicePerInput, Toggle

_RIDGE = ("method", "ridge")
_FIRST_RIDGE = 1e-3
# The powers of ten that the ridge's slider spans, and its steps in each.
_RIDGE_DECADES = (-10, 4)
_STEPS_PER_DECADE = 4


class FitCardView(ModelCard[FitCard]):
    family_path = ("method", "family")

    def __init__(self, store: Store, position: int) -> None:
        super().__init__(store, position)
        # The order and the ridge on show: the card's own, or the last that were chosen for it.
        self._order = 0
        self._strength = _FIRST_RIDGE

        self.rules = QMenu(self)
        self.rules.aboutToShow.connect(self._fill_rules)
        self.auto = button("auto ▾", tip="Let a rule choose the order.", action=self.rules)
        self.auto.setCheckable(True)
        self.order_line.addWidget(self.auto)
        self.penalty = NumberBox()
        self._penalty_row = self.add_own_row(FitCard, ("penalty",), self.penalty)

        self.ridge = TextBox(read=read_number, write=lambda strength: f"{strength:.3g}")
        self.ridge.setFixedWidth(58)
        self._ridge_row = self.add_own_row(Method, _RIDGE, self.ridge)
        self.ridge_slider = self.new_slider("ridge on a log scale", self._slide_ridge)
        self.ridge_slider.setRange(*(decade * _STEPS_PER_DECADE for decade in _RIDGE_DECADES))
        self.auto_ridge = button(
            "auto",
            tip="Choose the ridge with the least leave-one-out error.",
            action=self._toggle_auto,
        )
        self.auto_ridge.setCheckable(True)
        ridge_line = self._ridge_row.layout()
        assert ridge_line is not None
        ridge_line.addWidget(self.ridge_slider)
        ridge_line.addWidget(self.auto_ridge)

    def show_card(self, card: FitCard) -> None:
        self.auto.setChecked(card.has_automatic_order)
        self.show_order(self._order if card.has_automatic_order else card.family.order)
        self._penalty_row.setVisible(card.has_automatic_order and card.rule == "penalty")
        self.penalty.present(card.penalty)
        self._ridge_row.setVisible(bool(card.method.ridge))
        self.auto_ridge.setChecked(card.method.ridge == "auto")
        if card.method.ridge != "auto":
            self._show_ridge(card.method.ridge)

    def show_caption(self, caption: Caption) -> None:
        super().show_caption(caption)
        if self.auto_ridge.isChecked():
            self._show_ridge(caption.ridge)
        if not self.card.has_automatic_order:
            return
        if caption.order is not None:
            self.show_order(caption.order)
        elif not self.order.hasFocus():
            self.order.clear()

    def show_order(self, order: int) -> None:
        super().show_order(order)
        self._order = self.slider.value()

    def offered_options(self) -> list[Option]:
        fitting = self._store.study.fitting
        method = self.card.method
        options = super().offered_options()
        # Such options change only the features, to which plain least squares is blind.
        if not (method.ridge or fitting.solver == "normal"):
            idle = method.family.feature_options
            options = [option for option in options if option.path[-1] not in idle]
        for name in method.option_names():
            if name in method.family.unused_options:
                continue
            option = Option.of_field(method, name, ("method",))
            if name == "input":
                options += _input_scales(option, fitting.source.input_names)
            elif name in CONSTRAINTS:
                options += constraint_options(name, option, method, fitting)
            elif name == "ridge":
                # Its strength is set on the card, where it can be dragged.
                switch = option._replace(
                    title="ridge penalty",
                    value=bool(method.ridge),
                    new_control=Toggle,
                    stored=lambda is_on: self._strength if is_on else 0.0,
                )
                options.append(switch)
            else:
                options.append(option)
        return options

    def _fill_rules(self) -> None:
        self.rules.clear()
        titles: dict[Rule | None, str] = {None: "By hand"}
        for rule_name, score in RULE_TITLES.items():
            titles[rule_name] = f"By {score}"
        for rule, title in titles.items():
            action = self.rules.addAction(title, partial(self._set_rule, rule))
            action.setCheckable(True)
            action.setChecked(rule == self.card.rule)

    def _set_rule(self, rule: Rule | None) -> None:
        """Leaving a rule keeps the order that it had chosen."""
        self.change("the order's rule", lambda card: card.at_order(self._order).but(rule=rule))

    def _show_ridge(self, strength: float | None) -> None:
        if strength:
            self._strength = strength
            self.ridge.present(strength)
            with QSignalBlocker(self.ridge_slider):
                self.ridge_slider.setValue(round(_STEPS_PER_DECADE * math.log10(strength)))

    def _slide_ridge(self, step: int, gesture: object) -> None:
        strength = float(f"{10 ** (step / _STEPS_PER_DECADE):.2g}")
        self.set_value("ridge", _RIDGE, strength, gesture)

    def _toggle_auto(self) -> None:
        self.set_value("ridge", _RIDGE, "auto" if self.auto_ridge.isChecked() else self._strength)


def _input_scales(option: Option, inputs: tuple[str, ...]) -> list[Option]:
    """Return a row for each of one or two inputs, and for more a row that takes each in turn."""
    dimension = len(inputs)
    choices = declaration(Method, "input").choices
    names = (option.value * dimension)[:dimension]

    if dimension > 2:
        pairs = tuple(zip(inputs, names, strict=True))
        control = partial(ChoicePerInput, choices)
        return [option._replace(title="input scales", value=pairs, new_control=control)]

    titles = [f"scale of {name}" for name in short_names(inputs)]
    if dimension == 1:
        titles = [option.title]

    def of_input(axis: int) -> Option:
        return option._replace(
            title=titles[axis],
            value=names[axis],
            new_control=lambda: Choice(choices),
            stored=lambda name: (*names[:axis], name, *names[axis + 1 :]),
        )

    return [of_input(axis) for axis in range(dimension)]

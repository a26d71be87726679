"""What the drawer and the exports say about a scene's cards: scores, weights and code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import ClassVar, Generic, NamedTuple, TypeVar

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.domain import Domain, input_names
from basisgui.core.errors import InputError
from basisgui.core.export.code import LANGUAGES
from basisgui.core.fitting.inference.significance import in_names
from basisgui.core.fitting.results.effects import term_effects
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.selection.scored_fit import Failure, ScoredFit
from basisgui.core.selection.scores import scores_for
from basisgui.core.study import csv_tables
from basisgui.core.study.card import Card
from basisgui.core.text import score_text

# The result of a card that did not fail: a scored fit, or a training.
Success = TypeVar("Success")

# A formula is faithful if it is this near to the fit, as a share of the values.
_FAITHFUL = 1e-6


class Column(NamedTuple):
    """A column of a table of results."""

    title: str
    # The tooltip of its heading.
    meaning: str = ""
    text: Callable[[float | None], str] = score_text
    numeric: bool = True


class TableContent(NamedTuple):
    """Rows whose first cell is a name, and the colour of each, if they have one."""

    columns: Sequence[Column]
    rows: Sequence[csv_tables.Row]
    inks: Sequence[int] = ()


class Weights(NamedTuple):
    """The terms of one card's model, and their weights."""

    labels: list[str]
    values: Array
    standard_errors: Array | None
    remark: str
    # One of the labelled terms at some points, for the inspector.
    term: Callable[[int, Coordinates], Array]
    domain: Domain
    colour: int
    # For learned weights: the name of the weighted sum, and its values at some points.
    name: str = ""
    total: Callable[[Coordinates], Array] | None = None
    # Where they hold: a p value for each weight, and the low and high ends of its 95% interval.
    p_values: Array | None = None
    intervals: tuple[Array, Array] | None = None
    # How far each term moves the fit, for weights that have unlike units.
    effects: Array | None = None


class ExportOptions(NamedTuple):
    """How a formula is to be written."""

    language: str = "python"
    digits: int | None = None
    plain: bool = False


class Formula(NamedTuple):
    """A model as code."""

    text: str
    # A sentence on how near the code comes to the model.
    verdict: str
    faithful: bool = True


@dataclass(frozen=True, eq=False)
class Report(ABC, Generic[Success]):
    """The results of a scene's cards, in the forms that the drawer and the exports need."""

    # The languages that its formulas can be written in.
    languages: ClassVar[tuple[str, ...]] = tuple(LANGUAGES)

    cards: Sequence[Card]
    results: Sequence[Success | Failure]
    # The position of the best.
    winner: int | None

    def success(self, position: int) -> Success:
        """Return a card's result, or raise the reason why it has none."""
        result = self.results[position]
        if isinstance(result, Failure):
            raise InputError(result.message)
        return result

    @property
    def successes(self) -> list[tuple[Card, Success]]:
        """Each card that did not fail, with its result."""
        pairs = zip(self.cards, self.results, strict=True)
        return [(card, result) for card, result in pairs if not isinstance(result, Failure)]

    def _starred(self, result: Success, name: str) -> str:
        """Return the name, with a star if the result is the best."""
        if self.winner is not None and self.results[self.winner] is result:
            return f"{name} ★"
        return name

    def summed_weights(self, position: int) -> Weights:
        """Return those weights of a card whose terms add up to one function."""
        return self.weights(position)

    def is_polynomial(self, position: int) -> bool:
        """Return whether a card's formula can be written in plain powers."""
        return False

    @abstractmethod
    def scores(self) -> TableContent:
        """Return the scores of every card that did not fail."""

    @abstractmethod
    def weights(self, position: int) -> Weights:
        """Return the weights of one card."""

    @abstractmethod
    def formula(self, position: int, options: ExportOptions) -> Formula:
        """Return the model of one card as code."""

    @abstractmethod
    def table(self, which: str) -> Iterable[csv_tables.Row]:
        """Return the rows of a CSV file of "scores", "weights", "values" or "curves"."""


class FitReport(Report[ScoredFit]):
    def scores(self) -> TableContent:
        scores = scores_for([scored for _, scored in self.successes])
        columns = [Column("Model", numeric=False)]
        for score in scores:
            columns.append(Column(score.title, meaning=score.meaning, text=score.on_screen))
        rows = []
        for _, scored in self.successes:
            name = self._starred(scored, scored.fit.name)
            rows.append([name, *(score.of(scored) for score in scores)])
        inks = [card.colour for card, _ in self.successes]
        return TableContent(columns=columns, rows=rows, inks=inks)

    def weights(self, position: int) -> Weights:
        fit = self.success(position).fit
        names = fit.dataset.observations.input_names
        has_units = fit.dataset.observations.truth is None or len(fit.domain) > 2
        notes = fit.weight_notes + _test_notes(fit)
        return Weights(
            labels=fit.named_labels,
            values=fit.weights,
            standard_errors=fit.standard_errors,
            remark=where_text(*in_names([fit.scaling], names)) + " ".join(notes),
            term=fit.model.term,
            domain=fit.domain,
            colour=self.cards[position].colour,
            p_values=fit.p_values,
            intervals=fit.weight_intervals,
            effects=term_effects(fit) if has_units else None,
        )

    def is_polynomial(self, position: int) -> bool:
        result = self.results[position]
        return isinstance(result, ScoredFit) and result.fit.model.is_polynomial

    def formula(self, position: int, options: ExportOptions) -> Formula:
        fit = self.success(position).warned
        code = fit.code(options.language, digits=options.digits, plain=options.plain)
        verdict = code.verdict
        if options.language.startswith("excel"):
            verdict += f" Put {_input_cells(fit)}."
        return Formula(text=code.text, verdict=verdict, faithful=code.relative <= _FAITHFUL)

    def table(self, which: str) -> Iterable[csv_tables.Row]:
        scored_fits = [scored for _, scored in self.successes]
        if not scored_fits:
            raise InputError("No card has a fit to export.")
        if which == "scores":
            return csv_tables.score_rows(scored_fits)
        if which == "weights":
            return csv_tables.weight_rows(scored_fits)
        return csv_tables.fitted_rows(scored_fits)


def _input_cells(fit: Fit) -> str:
    """Return where a spreadsheet's formula looks for each input."""
    names = fit.dataset.observations.input_names
    if len(names) <= 2:
        names = input_names(len(names))
    pairs = zip(names, ascii_uppercase, strict=False)
    return ", ".join(f"{name} in {letter}2" for name, letter in pairs)


def _test_notes(fit: Fit) -> list[str]:
    """Return what to beware of in reading the p values."""
    if fit.p_values is None or fit.inference is None:
        return []
    notes = []
    if fit.method.sparse:
        notes.append("These samples also chose the terms, so the p values are too small.")
    if fit.inference.autocorrelation is not None:
        notes.append("Neighbouring residuals are alike, so the p values are too small.")
    has_plain_powers = fit.estimate.model.is_polynomial and not fit.scaling
    is_curved = has_plain_powers and fit.method.family.order > 1
    if is_curved and any(low * high > 0 for low, high in fit.estimate.model.domain):
        notes.append("The low powers describe the fit at 0.")
    return notes


def where_text(scaling: str) -> str:
    """Return a sentence that defines the scaled inputs, if there are any."""
    if not scaling:
        return ""
    return f"Here {scaling}. "

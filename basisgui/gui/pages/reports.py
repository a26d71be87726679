"""What the drawer and the exports say about a scene's cards: scores, weights and code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import ClassVar, Generic, NamedTuple, TypeVar

from basisgui.core.arrays import Array, Coordinates
from basisgui.core.data.domain import Domain
from basisgui.core.errors import InputError
from basisgui.core.export.code import LANGUAGES
from basisgui.core.selection.scored_fit import Failure, ScoredFit
from basisgui.core.selection.scores import scores_for
from basisgui.core.study import csv_tables
from basisgui.core.study.card import Card
from basisgui.core.text import score_text

# What became of a card that did not fail.
Answer = TypeVar("Answer")


class Column(NamedTuple):
    title: str
    meaning: str = ""
    text: Callable[[float | None], str] = score_text
    numeric: bool = True


class TableContent(NamedTuple):
    """Rows whose first cell is a name, and the colour of each, if they have one."""

    columns: Sequence[Column]
    rows: Sequence[csv_tables.Row]
    inks: Sequence[int] = ()


class Weights(NamedTuple):
    labels: list[str]
    values: Array
    standard_errors: Array | None
    remark: str
    # One of the labelled terms at some points, for the inspector.
    term: Callable[[int, Coordinates], Array]
    domain: Domain
    colour: int


class ExportOptions(NamedTuple):
    """How a formula is to be written."""

    language: str = "python"
    digits: int | None = None
    plain: bool = False


class Formula(NamedTuple):
    text: str
    verdict: str
    faithful: bool = True


@dataclass(frozen=True, eq=False)
class Report(ABC, Generic[Answer]):
    # Those that its formulas can be written in.
    languages: ClassVar[tuple[str, ...]] = tuple(LANGUAGES)

    cards: Sequence[Card]
    results: Sequence[Answer | Failure]
    # The position of the best.
    winner: int | None

    def model(self, position: int) -> Answer:
        result = self.results[position]
        if isinstance(result, Failure):
            raise InputError(result.message)
        return result

    @property
    def models(self) -> list[tuple[Card, Answer]]:
        pairs = zip(self.cards, self.results, strict=True)
        return [(card, result) for card, result in pairs if not isinstance(result, Failure)]

    def _name(self, model: Answer, name: str) -> str:
        best = self.winner is not None and self.results[self.winner] is model
        return name + (" ★" if best else "")

    def is_polynomial(self, position: int) -> bool:
        """Whether a card's formula can be written in plain powers."""
        return False

    @abstractmethod
    def scores(self) -> TableContent: ...

    @abstractmethod
    def weights(self, position: int) -> Weights: ...

    @abstractmethod
    def formula(self, position: int, options: ExportOptions) -> Formula: ...

    @abstractmethod
    def table(self, which: str) -> Iterable[csv_tables.Row]:
        """The rows of a CSV file of "scores", "weights" or "values"."""


class FitReport(Report[ScoredFit]):
    def scores(self) -> TableContent:
        scores = scores_for([scored for _, scored in self.models])
        columns = [
            Column("Basis", numeric=False),
            *(Column(s.title, s.meaning, s.on_screen) for s in scores),
        ]
        rows = [[self._name(o, o.fit.name), *(s.of(o) for s in scores)] for _, o in self.models]
        return TableContent(columns, rows, [card.colour for card, _ in self.models])

    def weights(self, position: int) -> Weights:
        fit = self.model(position).fit
        return Weights(
            labels=fit.labels,
            values=fit.weights,
            standard_errors=fit.standard_errors,
            remark=where_text(fit.scaling) + " ".join(fit.weight_notes),
            term=fit.model.term,
            domain=fit.domain,
            colour=self.cards[position].colour,
        )

    def is_polynomial(self, position: int) -> bool:
        result = self.results[position]
        return isinstance(result, ScoredFit) and result.fit.model.is_polynomial

    def formula(self, position: int, options: ExportOptions) -> Formula:
        fit = self.model(position).fit
        code = fit.code(options.language, options.digits, options.plain)
        cells = " Put x in A2" + (", y in B2" if len(fit.domain) > 1 else "") + "."
        verdict = code.verdict + (cells if options.language.startswith("excel") else "")
        return Formula(code.text, verdict, code.relative <= 1e-6)

    def table(self, which: str) -> Iterable[csv_tables.Row]:
        if not self.models:
            raise InputError("No card has a fit to export.")
        rows = {"scores": csv_tables.score_rows, "weights": csv_tables.weight_rows}.get(
            which, csv_tables.fitted_rows
        )
        return rows([scored for _, scored in self.models])


def where_text(scaling: str) -> str:
    return f"Here {scaling}. " if scaling else ""

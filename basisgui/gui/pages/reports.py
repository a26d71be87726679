"""What the drawer and the exports say about a scene's cards: scores, weights and code."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from basisgui.core.arrays import Array
from basisgui.core.bases.basis import Basis
from basisgui.core.bases.design import Design
from basisgui.core.data.domain import Domain
from basisgui.core.errors import InputError
from basisgui.core.export.code import export_fit, export_learned
from basisgui.core.fitting.notes import weight_notes
from basisgui.core.learning.training import Training
from basisgui.core.selection.scored_fit import Failure, ScoredFit
from basisgui.core.selection.scores import scores_for
from basisgui.core.study import csv_tables
from basisgui.core.study.card import Card
from basisgui.core.text import score_text

Model = TypeVar("Model", ScoredFit, Training)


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
    # The labelled terms themselves, for the inspector.
    terms: Design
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
class _Report(ABC, Generic[Model]):
    cards: Sequence[Card]
    results: Sequence[Model | Failure]
    # The position of the best.
    winner: int | None

    def model(self, position: int) -> Model:
        result = self.results[position]
        if isinstance(result, Failure):
            raise InputError(result.message)
        return result

    @property
    def models(self) -> list[tuple[Card, Model]]:
        pairs = zip(self.cards, self.results, strict=True)
        return [(card, result) for card, result in pairs if not isinstance(result, Failure)]

    def _name(self, model: Model, basis: Basis) -> str:
        best = self.winner is not None and self.results[self.winner] is model
        return basis.heading + (" ★" if best else "")

    @abstractmethod
    def scores(self) -> TableContent: ...

    @abstractmethod
    def weights(self, position: int) -> Weights: ...

    @abstractmethod
    def formula(self, position: int, options: ExportOptions) -> Formula: ...

    @abstractmethod
    def table(self, which: str) -> Iterable[csv_tables.Row]:
        """The rows of a CSV file of "scores", "weights" or "values"."""


class FitReport(_Report[ScoredFit]):
    def scores(self) -> TableContent:
        scores = scores_for([scored for _, scored in self.models])
        columns = [
            Column("Basis", numeric=False),
            *(Column(s.title, s.meaning, s.text) for s in scores),
        ]
        rows = [[self._name(o, o.fit.basis), *(s.of(o) for s in scores)] for _, o in self.models]
        return TableContent(columns, rows, [card.colour for card, _ in self.models])

    def weights(self, position: int) -> Weights:
        fit = self.model(position).fit
        basis, remark = fit.basis, _where(fit.scaling) + " ".join(weight_notes(fit))
        terms = basis.labelled(fit.domain)
        colour = self.cards[position].colour
        return Weights(
            fit.labels, fit.weights, fit.standard_errors, remark, terms, fit.domain, colour
        )

    def formula(self, position: int, options: ExportOptions) -> Formula:
        scored = self.model(position)
        seen = scored.dataset.observations
        code = export_fit(scored.fit, options.language, seen, options.digits, options.plain)
        cells = " Put x in A2" + (", y in B2" if len(seen.domain) > 1 else "") + "."
        verdict = code.verdict + (cells if options.language.startswith("excel") else "")
        return Formula(code.text, verdict, code.relative <= 1e-6)

    def table(self, which: str) -> Iterable[csv_tables.Row]:
        if not self.models:
            raise InputError("No card has a fit to export.")
        rows = {"scores": csv_tables.score_rows, "weights": csv_tables.weight_rows}.get(
            which, csv_tables.fitted_rows
        )
        return rows([scored for _, scored in self.models])


@dataclass(frozen=True, eq=False)
class LearningReport(_Report[Training]):
    frame: int

    def scores(self) -> TableContent:
        columns = [
            Column("Basis", numeric=False),
            Column("Terms", "The number of weights.", str),
            Column("Step size", "α in the update of the weights.", lambda step: f"{step:g}"),
            Column("Best fit", "The least RMSE that any weights give: the error of the basis."),
            Column("TD fixed point", "The RMSE at which TD(0) settles with ever smaller steps."),
            Column("Learned", "The RMSE of the learned values, averaged over the runs."),
        ]
        rows: list[csv_tables.Row] = [
            [
                *(
                    self._name(t, t.basis),
                    t.features.shape[1],
                    t.step_size,
                    t.best_rmse,
                    t.fixed_point_rmse,
                ),
                t.errors[self.frame] if self.frame < len(t.errors) else None,
            ]
            for _, t in self.models
        ]
        return TableContent(columns, rows, [card.colour for card, _ in self.models])

    def weights(self, position: int) -> Weights:
        training = self.model(position)
        basis, domain = training.basis, training.process.domain
        labels, scaling = basis.feature_labels(domain)
        values, colour = training.weights_at(self.frame), self.cards[position].colour
        return Weights(
            labels, values, None, _where(scaling), basis.features(domain), domain, colour
        )

    def formula(self, position: int, options: ExportOptions) -> Formula:
        if options.language != "python":
            raise InputError("Features and learned weights are exported as Python.")
        text = export_learned(self.model(position), self.frame)
        return Formula(text, "The features, and the weights that the first run has learned.")

    def table(self, which: str) -> Iterable[csv_tables.Row]:
        if which == "scores":
            content = self.scores()
            return [[column.title for column in content.columns], *content.rows]
        trainings = [training for _, training in self.models]
        if not trainings:
            raise InputError("No card has a fit to export.")
        rows = csv_tables.learned_weight_rows if which == "weights" else csv_tables.state_rows
        return rows(trainings, self.frame)


Report = FitReport | LearningReport


def _where(scaling: str) -> str:
    return f"Here {scaling}. " if scaling else ""

"""What a report or a workbook says about one fit."""

import math
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from basisgui.core.caching import cached_property
from basisgui.core.data.dates import date_text
from basisgui.core.data.domain import input_names
from basisgui.core.data.variable import Variable
from basisgui.core.fitting.results.diagnostics import Diagnostics
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.selection.scored_fit import ScoredFit
from basisgui.core.study.command import fit_command
from basisgui.core.study.fitting import Fitting
from basisgui.core.tables.phrases import listed
from basisgui.core.tables.table_source import TableSource
from basisgui.core.text import counted, four_digits
from basisgui.core.version import VERSION

# Excluded samples and outliers are named up to this many, and counted beyond.
_NAMED_SAMPLES = 12


class Fact(NamedTuple):
    title: str
    text: str


@dataclass(frozen=True, eq=False)
class Summary:
    fitting: Fitting
    scored: ScoredFit

    @cached_property
    def fit(self) -> Fit:
        return self.scored.warned

    @cached_property
    def diagnostics(self) -> Diagnostics:
        return Diagnostics(self.fit)

    @property
    def title(self) -> str:
        observations = self.fit.dataset.observations
        if observations.formula:
            return f"Approximation of {observations.formula}"
        return f"{observations.output_name} against {listed(observations.input_names, most=4)}"

    @property
    def origin(self) -> str:
        """The date, and the program's version."""
        # It is slow to load, and the window's start has no need of it.
        return f"{date.today().isoformat()} · basisgui {VERSION}"

    @property
    def command(self) -> str:
        return fit_command(self.fitting, self.fit)

    @cached_property
    def facts(self) -> list[Fact]:
        fit = self.fit
        terms = counted(fit.terms, "term")
        if fit.effective_dof < fit.rank - 0.5:
            terms += f", {fit.effective_dof:.1f} of them in effect"
        facts = [
            Fact("Data", self._data()),
            Fact("Model", f"{fit.name} ({terms})"),
            Fact("Valid range", "; ".join(map(self._range, range(len(fit.domain))))),
            Fact("Expected error", self._expected_error()),
            Fact("Largest error", self._largest_error()),
            Fact("Fit", self._scores()),
            Fact("Held out", self._held_out()),
            Fact("Excluded", self._excluded()),
            Fact("Outliers", self._outliers()),
            Fact("Residuals", "" if fit.dataset.observations.exact else self.diagnostics.sentence),
            Fact("Warnings", " ".join([*fit.notes, *fit.weight_notes]) or "None."),
            Fact("Notes", " ".join(fit.dataset.observations.notes)),
        ]
        return [fact for fact in facts if fact.text]

    def _data(self) -> str:
        source, dataset = self.fitting.source, self.fit.dataset
        parts = [f"{counted(dataset.fitted.count, 'sample')} fitted"]
        if dataset.fitted.sigma is not None:
            parts.append("weighted by 1/σ²")
        parts += dataset.observations.left_out
        if isinstance(source, TableSource):
            return f"{source.name}: {counted(len(source.table.lines), 'row')}; {', '.join(parts)}"
        return f"{dataset.observations.formula}: {', '.join(parts)}"

    def _range(self, axis: int) -> str:
        variable = self.fit.dataset.inputs[axis]
        low, high = (_coordinate(variable, end) for end in variable.range)
        return f"{variable.name} from {low} to {high}"

    def _expected_error(self) -> str:
        fit = self.fit
        if fit.dataset.observations.exact and fit.true_mse is not None:
            return f"{four_digits(math.sqrt(fit.true_mse))} RMS, against the formula over the range"
        if fit.expected_error is None:
            return "Unknown: no samples are left over to measure it."
        return f"{four_digits(fit.expected_error)} RMS, in predicting a new sample"

    def _largest_error(self) -> str:
        fit = self.fit
        text = f"{four_digits(fit.max_error)} at the fitted samples"
        if fit.true_max_error is not None:
            kind = " relative," if fit.method.relative else ""
            text += f"; {four_digits(fit.true_max_error)}{kind} against the formula over the range"
        return text

    def _scores(self) -> str:
        fit = self.fit
        scores = [f"RMS residual {four_digits(fit.rmse)}"]
        if fit.r2 is not None:
            scores.append(f"R² {fit.r2:.6f}")
        if fit.reduced_chi2 is not None:
            scores.append(f"reduced χ² {four_digits(fit.reduced_chi2)}")
        return ", ".join(scores)

    def _held_out(self) -> str:
        held_out, mse = self.fit.dataset.held_out, self.scored.held_out_mse
        if held_out is None:
            return ""
        error = four_digits(mse and math.sqrt(mse))
        return f"{counted(int(held_out.sum()), 'sample')}, predicted to {error} RMS"

    def _excluded(self) -> str:
        source, dataset = self.fitting.source, self.fit.dataset
        if not isinstance(source, TableSource):
            return ""
        parts = []
        if source.excluded:
            parts.append(self._samples(list(source.excluded)))
        if dataset.outside is not None:
            count = int(dataset.outside.sum())
            parts.append(f"{counted(count, 'sample')} outside the valid range")
        return "; ".join(parts) or "None."

    def _outliers(self) -> str:
        positions = self.fit.dataset.observed_positions(self.fit.estimate.outliers)
        return f"Set aside {self._samples(positions.tolist())}" if len(positions) else ""

    def _samples(self, positions: list[int]) -> str:
        """Count some observed samples, and give the inputs and output of the first few."""
        dataset = self.fit.dataset
        samples = dataset.observations.samples.rows(np.array(positions[:_NAMED_SAMPLES]))
        named = []
        for *point, value in zip(*samples.coordinates, samples.values, strict=True):
            named.append(f"({', '.join(map(_coordinate, dataset.inputs, point))}, {value:.10g})")
        more = " and others" if len(positions) > len(named) else ""
        return f"{counted(len(positions), 'sample')}: {', '.join(named)}{more}"

    @property
    def symbols(self) -> str:
        """What the letters of the equation stand for."""
        observations = self.fit.dataset.observations
        parts = [f"f is {observations.output_name}"]
        for symbol, variable in zip(
            input_names(len(self.fit.domain)), observations.inputs, strict=True
        ):
            if variable.is_date:
                parts.append(f"{symbol} is {variable.name} in days since 1899-12-30")
            elif symbol != variable.name:
                parts.append(f"{symbol} is {variable.name}")
        return ", ".join(parts)


def _coordinate(variable: Variable, value: float) -> str:
    return date_text(value) if variable.is_date else f"{value:.12g}"

"""A fit's weights, with their labels, standard errors and tests."""

from functools import cached_property

import numpy as np

from basisgui.core.arrays import Array
from basisgui.core.bases.typed import TypedText
from basisgui.core.fitting.inference import significance
from basisgui.core.fitting.results.predictions import Band, Predictions


class Weights(Predictions):
    """The part of a Fit that gives its weights."""

    @property
    def labels(self) -> list[str]:
        """The term that each weight belongs to."""
        return self.model.labels

    @property
    def named_labels(self) -> list[str]:
        """The labels, with each input under its column's name."""
        if isinstance(self.method.family, TypedText):
            return self.labels
        return significance.in_names(self.labels, self.dataset.observations.input_names)

    @property
    def scaling(self) -> str:
        """The definition of any scaled inputs that the labels use."""
        return self.model.scaling

    @property
    def weights(self) -> Array:
        """One for each label. For `poly`, the coefficients of powers of the inputs as given."""
        return self.model.weights

    @cached_property
    def standard_errors(self) -> Array | None:
        """One for each weight, assuming independent errors."""
        return self.inference.standard_errors if self.inference else None

    @cached_property
    def p_values(self) -> Array | None:
        """For each weight, the two-sided p value of the test that it is 0.

        None where that test does not hold: without noise or standard errors, or under a penalty.
        """
        errors = self.standard_errors
        if errors is None or self.inference is None or self.dataset.observations.exact:
            return None
        return significance.p_values(self.weights, errors, self.inference)

    @property
    def weight_intervals(self) -> Band | None:
        """The (low, high) ends of each weight's 95% interval, wherever there are p values."""
        if self.p_values is None or self.standard_errors is None or self.inference is None:
            return None
        half_widths = self.inference.quantile(self.inference.residual_dof) * self.standard_errors
        return self.weights - half_widths, self.weights + half_widths

    @property
    def weight_notes(self) -> list[str]:
        """What to say wherever the weights are shown."""
        notes = []
        if reason := self.no_interval_reason:
            notes.append(f"No standard errors: {reason}.")
        if not np.isfinite(self.weights).all():
            return [*notes, "Some weights are too large to show."]
        ends = self.scales.output.forward(np.array(self.samples.extremes))
        return notes + self.model.weight_notes(float(np.abs(ends).max()))

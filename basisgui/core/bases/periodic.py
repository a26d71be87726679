"""The period of a family: a number, a length of time such as "1 year", or found from the data."""

from collections.abc import Sequence
from typing import Annotated, Self

from pydantic import Field

from basisgui.core.arrays import Array
from basisgui.core.bases.family import Family
from basisgui.core.data.samples import Samples
from basisgui.core.data.variable import Variable
from basisgui.core.errors import InputError
from basisgui.core.formula.reading import read_number
from basisgui.core.frozen import TextForm
from basisgui.core.periods.durations import DAYS_PER_UNIT, period_text, spelled, split_duration
from basisgui.core.text import shortest

AUTO = "auto"
# A shorter period would overflow the count of its cycles.
_SHORTEST = 1e-100


def read_period(text: str) -> float | str:
    """A number, "auto", or a length of time with its unit spelled out."""
    if text.strip().lower() == AUTO:
        return AUTO
    if duration := split_duration(text):
        return spelled(*duration)
    try:
        period = read_number(text)
    except InputError:
        raise InputError(
            f"'{text[:40]}' is not a period: give a number, a time such as 1 year, or auto."
        ) from None
    if not period >= _SHORTEST:
        raise InputError(f"The period should be greater than or equal to {_SHORTEST}.")
    return period


def _write_period(period: float | str) -> str:
    return period if isinstance(period, str) else shortest(period)


Period = Annotated[
    float | str | None, TextForm(read_period, _write_period, "e.g. 12, 1 year, auto")
]


class Periodic(Family):
    """A family that can repeat."""

    period: Period = Field(
        default=None,
        title="period",
        description="The length of one cycle: in the input's units, a time such as 1 year if the "
        "input is a date, or auto to find it from the data.",
    )

    @property
    def period_length(self) -> float | None:
        """The period in the input's units, which for a date are days."""
        if not isinstance(self.period, str):
            return self.period
        duration = split_duration(self.period)
        if duration is None:
            raise InputError("A period can be found only from samples: give it as a number.")
        count, unit = duration
        return count * DAYS_PER_UNIT[unit]

    def period_words(self, is_date: bool) -> str:
        """The period as it is shown, such as "period 1 year"."""
        if isinstance(self.period, float):
            return f"period {period_text(self.period, is_date)}"
        return f"period {self.period}"

    def adapted(self, samples: Samples, inputs: Sequence[Variable]) -> Self:
        if self.period == AUTO:
            if len(inputs) > 1:
                raise InputError("A period can be found only with one input.")
            return self.but(period=self.find_period(*along_input(samples)))
        if isinstance(self.period, str) and not any(variable.is_date for variable in inputs):
            name = inputs[0].name
            raise InputError(
                f"A period of {self.period} needs dates, and {name} holds plain numbers: "
                f"give the period as a number in the units of {name}."
            )
        return self

    def find_period(self, x: Array, y: Array, weights: Array | None) -> float:
        """The period for a family that chooses its own harmonics and trend."""
        from basisgui.core.periods.detection import MAX_DIVISOR
        from basisgui.core.periods.finder import find_period

        # Beside a straight trend, a wave longer than the span would win by mimicking a bend.
        return find_period(x, y, weights, harmonics=MAX_DIVISOR, trend=2)


def along_input(samples: Samples) -> tuple[Array, Array, Array | None]:
    """The inputs, values and row weights of samples along one input."""
    scale = samples.row_scale
    weights = None if scale is None else (scale.min() / scale) ** 2
    return samples.coordinates[0], samples.values, weights

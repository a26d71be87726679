"""A largest error that a user can accept."""

from pydantic import Field

from basisgui.core.errors import InputError
from basisgui.core.fitting.results.fit import Fit
from basisgui.core.fitting.results.largest_error import error_extremes
from basisgui.core.formula.reading import read_number
from basisgui.core.frozen import Frozen
from basisgui.core.selection.scores import Score, score_named


class Tolerance(Frozen):
    max_error: float = Field(gt=0)
    # Whether it is a share of each value.
    relative: bool = False

    def __str__(self) -> str:
        return f"{'a relative' if self.relative else 'an'} error of {self.max_error:g}"

    def as_typed(self) -> str:
        """Return the text that `read_tolerance` reads."""
        return f"{100 * self.max_error:.12g}%" if self.relative else f"{self.max_error:.12g}"

    def error_of(self, fit: Fit) -> float:
        """Return the fit's largest error, as this tolerance counts it."""
        if fit.method.relative == self.relative:
            return fit.extremes.largest
        is_exact = fit.dataset.observations.exact
        return error_extremes(
            fit.model, fit.dataset, terms=fit.terms, relative=self.relative, of_formula=is_exact
        ).largest

    @property
    def scores(self) -> list[Score]:
        """The columns of a ranking within this tolerance."""
        title = "Max relative error" if self.relative else "Max error"
        work = "What the exported code does for one point, each kind of operation counted as one."
        return [
            score_named("terms"),
            Score("operations", "Operations", work, lambda o: o.fit.operations.total, text=str),
            Score(
                "largest_error", title, "What the tolerance limits.", lambda o: self.error_of(o.fit)
            ),
        ]


def read_tolerance(text: str) -> Tolerance:
    """Read a largest error such as 1e-6, or a relative one such as 0.1%."""
    number = text.strip().removesuffix("%")
    if number == text.strip():
        return Tolerance.checked(max_error=read_number(number))
    return Tolerance.checked(max_error=read_number(number) / 100, relative=True)


def tolerance_of(max_error: float | str | None, relative: bool) -> Tolerance | None:
    """Return the tolerance that two options state, or None if they state none."""
    if isinstance(max_error, str):
        typed = read_tolerance(max_error)
        return typed.but(relative=typed.relative or relative)
    if max_error is not None:
        return Tolerance.checked(max_error=max_error, relative=relative)
    if relative:
        raise InputError("A relative tolerance needs its size: give the largest error too.")
    return None

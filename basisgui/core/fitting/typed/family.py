"""The family of typed models: a formula whose unknown names are its parameters."""

from collections.abc import Sequence
from typing import Self

from pydantic import Field

from basisgui.core.bases.typed import TypedText
from basisgui.core.fitting.estimate import Estimate, Estimator
from basisgui.core.fitting.problem import Problem
from basisgui.core.fitting.solving.nonlinear import refined, rows_to_solve
from basisgui.core.fitting.typed.diagnosis import diagnose
from basisgui.core.fitting.typed.objective import bounds_of
from basisgui.core.fitting.typed.solve import solve
from basisgui.core.formula.typed import ModelFormula, count_parameters, read_model
from basisgui.core.models.typed import TypedModel


class TypedFormula(TypedText, Estimator):
    family = "model"
    family_title = "Typed model"
    description = "Your own formula with parameters, such as a·x/(b + x)"
    unused_options = ("sparse", "shape", "parity", "ridge")

    text: str = Field(
        default="a*x + b",
        title="model",
        description="A formula whose unknown names are its parameters. After it, b=1 fixes one, "
        "b>0 bounds it and b~1 starts it; separate these by semicolons.",
    )

    output_name: str = "y"

    def for_variables(self, inputs: Sequence[str], output: str) -> Self:
        return self.but(columns=inputs, output_name=output)

    def reading(self, dimension: int) -> str:
        formula = self.formula(dimension)
        text = formula.reading
        if formula.left_side.scale is not None:
            text = f"{formula.left_side.text.format(self.output_name)} = {text}"
        bounded = [str(p) for p in formula.parameters if str(p) != p.name]
        return "; ".join([text, *bounded])

    def formula(self, dimension: int) -> ModelFormula:
        return read_model(self.text, self.inputs(dimension), self.output_name)

    def term_count(self, dimension: int) -> int:
        return count_parameters(self.text, self.inputs(dimension))

    def output_scale(self, dimension: int) -> str | None:
        return self.formula(dimension).left_side.scale

    def least_squares(self, problem: Problem) -> Estimate:
        formula = self.formula(len(problem.inputs))
        solution = solve(formula, rows_to_solve(problem, "a typed model"))
        model = TypedModel(formula=formula, parameters=solution.values, domain=problem.domain)
        model = refined(model, problem.samples, bounds_of(formula.parameters))
        inference, notes = diagnose(model, problem.samples)
        if solution.has_pole:
            notes.append("The model divides by 0 between the samples.")
        return Estimate(family=self, model=model, inference=inference, notes=tuple(notes))

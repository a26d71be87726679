"""Turns text that was typed for a target into a list of terms or a model, whichever it is."""

from basisgui.core.bases.typed import TypedTerms, TypedText
from basisgui.core.data.domain import input_names
from basisgui.core.errors import InputError
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.typed.family import TypedFormula
from basisgui.core.formula.typed import Inputs, has_parameters
from basisgui.core.formula.words import find_words
from basisgui.core.study.card import MAX_CARDS, FitCard
from basisgui.core.study.experiment import Experiment
from basisgui.core.study.fitting import Fitting


def typed_family(text: str, experiment: Experiment) -> TypedText:
    """Return the family that the text describes, or say what is wrong with the text."""
    inputs, output = _names(experiment)
    family: TypedText = TypedTerms(text=text)
    if is_model(text, experiment):
        family = TypedFormula(text=text)
    # The card keeps only the text, so that it can be applied to another table.
    family.for_variables(inputs.columns, output).reading(experiment.dimension)
    return family


def with_typed_card(fitting: Fitting, text: str) -> Fitting:
    """Return the experiment with one more card, for a text that uses an input."""
    if len(fitting.cards) == MAX_CARDS:
        raise InputError(f"There are {MAX_CARDS} cards already: remove one to fit this.")
    family = typed_family(text, fitting)
    inputs = _names(fitting)[0]
    if all(word.is_parameter for word in find_words(text, *inputs)):
        raise InputError(f"The model uses no input: write it in {inputs.listed}.")
    method = Method(family=family)
    for card in fitting.cards:
        # Outliers or uneven noise would spoil this model, and make the comparison unfair.
        if card.search == "star" and card.method.loss in ("robust", "weighted"):
            method = method.but(loss=card.method.loss)
    return fitting.adding(FitCard(method=method))


def is_model(text: str, experiment: Experiment) -> bool:
    """Return whether the text has parameters, and the experiment could fit them."""
    return isinstance(experiment, Fitting) and has_parameters(text, _names(experiment)[0])


def _names(experiment: Experiment) -> tuple[Inputs, str]:
    symbols = input_names(experiment.dimension)
    if not (isinstance(experiment, Fitting) and experiment.source.kind == "table"):
        return Inputs(symbols, symbols), "y"
    observations = experiment.source.observe()
    return Inputs(symbols, tuple(observations.input_names)), observations.output_name

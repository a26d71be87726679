"""How a model is to be fitted: a family and its options, which one spec string describes."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, Self

from pydantic import AfterValidator, BeforeValidator, Field, InstanceOf, model_validator

from basisgui.core.bases.basis import Basis
from basisgui.core.bases.family import Family, UnknownOption, option_texts, parse_family
from basisgui.core.errors import InputError
from basisgui.core.fitting.constraints import (
    NO_SHAPE,
    checked_shape,
    checked_through,
    through_words,
)
from basisgui.core.fitting.families import families_for
from basisgui.core.fitting.losses.catalogue import LOSSES
from basisgui.core.fitting.parity import NO_PARITY, PARITIES
from basisgui.core.fitting.problem import Ridge
from basisgui.core.formula.reading import read_number
from basisgui.core.frozen import Choices, Frozen
from basisgui.core.models.transformed import Scales
from basisgui.core.models.transforms.catalogue import TRANSFORMS
from basisgui.core.text import counted, without_unit

TransformName = Annotated[str, Choices("scale", lambda: {name: name for name in TRANSFORMS})]
LossName = Annotated[
    str, Choices("loss", lambda: {name: loss.title for name, loss in LOSSES.items()})
]
ParityName = Annotated[str, Choices("parity", lambda: {name: name for name in PARITIES})]

# One ",name=value" of a spec. A typed formula holds commas too, but no lone equals sign after one.
_OPTION = re.compile(r",\s*(\w+)\s*=(?!=)([^,]*)")
# The options that `option_words` has words of its own for, or leaves out.
_OWN_WORDS = ("input", "output", "loss", "parity", "shape", "through", "ridge")


def _one_or_each(value: object) -> object:
    """Names joined by "/" as a tuple; the same name for every input is that name alone."""
    names = value.split("/") if isinstance(value, str) else value
    if not isinstance(names, list | tuple):
        return value
    names = [str(name).strip() for name in names]
    return tuple(names[:1] if len(set(names)) == 1 else names)


def _each(value: object) -> object:
    """Names joined by "/" as a tuple. For a parity, "odd" and "odd/odd" are not the same."""
    return tuple(name.strip() for name in value.split("/")) if isinstance(value, str) else value


def _number_or_auto(value: object) -> object:
    return read_number(value) if isinstance(value, str) and value != "auto" else value


class Method(Frozen):
    """Fields with a title are options: the spec, the cards and the command line follow them."""

    family: InstanceOf[Family]
    input: Annotated[tuple[TransformName, ...], BeforeValidator(_one_or_each)] = Field(
        default=("linear",),
        min_length=1,
        title="input scale",
        description="Fit against the logarithm, the reciprocal or the square root of an input.",
    )
    output: TransformName = Field(
        default="linear",
        title="output scale",
        description="Fit the logarithm, the reciprocal or the square root of the output.",
    )
    loss: LossName = Field(
        default="squares",
        title="loss",
        description="What the fit makes small. A robust fit finds outliers and sets them aside.",
    )
    relative: bool = Field(
        default=False,
        title="relative error",
        description="Count each error as a share of its value.",
    )
    parity: Annotated[tuple[ParityName, ...], BeforeValidator(_each)] = Field(
        default=(NO_PARITY,),
        min_length=1,
        title="symmetry",
        description="Keep only the odd or the even terms, about 0.",
    )
    shape: Annotated[str, AfterValidator(checked_shape)] = Field(
        default=NO_SHAPE,
        title="shape",
        description="Make the fit rise, fall or bend one way, everywhere in the domain.",
    )
    through: Annotated[str, AfterValidator(checked_through)] = Field(
        default="",
        title="through",
        description="A point X:Y that the fit must meet, or several with semicolons between.",
    )
    sparse: bool = Field(
        default=False,
        title="sparse",
        description="Keep only the terms that earn their place.",
    )
    ridge: Annotated[Ridge, BeforeValidator(_number_or_auto)] = Field(
        default=0.0,
        title="ridge",
        description="Adds this many times the squared weights to the squared residuals.",
    )

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.relative and self.output != "linear":
            raise ValueError("Relative error goes with a linear output scale: choose one of them.")
        if self.sparse and not isinstance(self.family, Basis):
            raise ValueError(f"{self.family.name} has no list of terms for sparse to choose from.")
        return self

    def __str__(self) -> str:
        """The spec, which `parse_method` reads back."""
        return ",".join([str(self.family), *option_texts(self)])

    @property
    def counts_errors_evenly(self) -> bool:
        """Whether an error counts the same at every sample, in the output's own units."""
        return self.output == "linear" and not self.relative and self.loss != "weighted"

    def with_family(self, family: Family) -> Self:
        """With another family, and without the options that it has no use for."""
        fields = type(self).model_fields
        defaults = {name: fields[name].default for name in family.unused_options}
        return self.but(family=family, **defaults)

    def at_order(self, order: int) -> Self:
        # The family checks the order, and no option depends on it.
        return self.model_copy(update={"family": self.family.but(order=order)})

    def scales(self, dimension: int) -> Scales:
        """The transform of each of so many inputs, and of the output."""
        return _scales(self.input, self.output, dimension)

    def option_words(self, input_names: Sequence[str], output_name: str) -> list[str]:
        """A few words, such as "log y", for each option but ridge that is not at its default."""
        scales = self.input * len(input_names) if len(self.input) == 1 else self.input
        variables = [*zip(scales, map(without_unit, input_names), strict=False)]
        if len(variables) > 2 and len(set(scales)) == 1:
            variables = [(scales[0], "inputs")]
        variables.append((self.output, without_unit(output_name)))
        words = self.family.option_words()
        words += [TRANSFORMS[scale].title.format(x) for scale, x in variables if scale != "linear"]
        if self.loss != "squares":
            words.append(LOSSES[self.loss].title)
        if self.parity != (NO_PARITY,):
            words.append("/".join(self.parity))
        if self.shape != NO_SHAPE:
            words.append(self.shape.replace("+", " and "))
        if self.through:
            words.append(through_words(self.through))
        # Any other option goes by its title if it is a switch, and else by its value.
        fields = type(self).model_fields
        for name in self.option_names():
            value = getattr(self, name)
            if name not in _OWN_WORDS and value != fields[name].default:
                words.append(str(fields[name].title if value is True else value))
        return words


@lru_cache(maxsize=256)
def _scales(inputs: tuple[str, ...], output: str, dimension: int) -> Scales:
    if len(inputs) == 1:
        inputs *= dimension
    if len(inputs) != dimension:
        given = counted(len(inputs), "input scale")
        raise InputError(f"There are {given} for {counted(dimension, 'input')}.")
    return Scales(inputs=tuple(TRANSFORMS[name] for name in inputs), output=TRANSFORMS[output])


@lru_cache(maxsize=256)
def parse_method(spec: str, needs_order: bool = True) -> Method:
    """Read NAME[:ORDER][,option=value…], where an option is the family's or the method's."""
    options: dict[str, str] = {}

    def take(option: re.Match[str]) -> str:
        if option[1].lower() not in Method.option_names():
            return option[0]
        name, value = option[1].lower(), option[2].strip().lower()
        if name == "through" and name in options:
            value = f"{options[name]};{value}"
        options[name] = value
        return ""

    try:
        family = parse_family(_OPTION.sub(take, spec), families_for(spec), needs_order)
    except UnknownOption as error:
        raise InputError(f"{error} Any basis takes {', '.join(Method.option_names())}.") from None
    return Method.checked(family=family, **options)

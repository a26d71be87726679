"""The rows of a card's options for symmetry, shape and points to pass through."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from basisgui.core.data.dataset import split
from basisgui.core.errors import InputError
from basisgui.core.fitting.constraints import NO_SHAPE, ORIGIN, SHAPES
from basisgui.core.fitting.estimate import MinimaxEstimator
from basisgui.core.fitting.method import Method
from basisgui.core.fitting.parity import NO_PARITY, PARITIES, noticed_parity
from basisgui.core.study.fitting import Fitting
from basisgui.gui.cards.options import Option, short_names
from basisgui.gui.widgets.boxes import TextBox
from basisgui.gui.widgets.choices import Choice, Toggle

CONSTRAINTS = ("parity", "shape", "through")


class _Offered(Choice):
    """A list whose entries come with its value, since they depend on the target."""

    def present(self, value: Any) -> None:
        if isinstance(value, Mapping):
            self.offer(value["titles"])
            value = value["chosen"]
        super().present(value)


def constraint_options(name: str, option: Option, method: Method, fitting: Fitting) -> list[Option]:
    """Return the rows for one of the CONSTRAINTS. A rational parity needs loss=max."""
    is_rational = isinstance(method.family, MinimaxEstimator)
    if name == "parity" and is_rational and method.loss != "max" and method.parity == (NO_PARITY,):
        return []
    if name == "through":
        return _point_rows(option, fitting.dimension)
    if name == "parity":
        chosen = "/".join(method.parity)
        titles = _parity_titles(fitting)
    else:
        chosen = method.shape
        titles = _shape_titles(fitting)
    titles.setdefault(chosen, chosen)
    value = {"chosen": chosen, "titles": titles}
    return [option._replace(value=value, new_control=partial(_Offered, {}))]


def _parity_titles(fitting: Fitting) -> dict[str, str]:
    titles = {name: name for name in PARITIES}
    if fitting.dimension == 2:
        x, y = short_names(fitting.source.input_names)
        for parity in ("odd", "even"):
            titles[f"{parity}/{NO_PARITY}"] = f"{parity} in {x}"
            titles[f"{NO_PARITY}/{parity}"] = f"{parity} in {y}"
    if fitting.source.kind == "formula":
        # Only the formula itself is needed, so a few points will do.
        with suppress(InputError):
            if noticed := noticed_parity(split(fitting.source.but(points=2).observe())):
                titles["/".join(noticed)] = f"{'/'.join(noticed)}, like the target"
    return titles


def _shape_titles(fitting: Fitting) -> dict[str, str]:
    titles = {name: name for name in (NO_SHAPE, *SHAPES)}
    for slope in ("rising", "falling"):
        for bend in ("convex", "concave"):
            titles[f"{slope}+{bend}"] = f"{slope} and {bend}"
    if fitting.dimension == 2:
        x, y = short_names(fitting.source.input_names)
        for name in SHAPES:
            titles[f"{name}/{NO_SHAPE}"] = f"{name} along {x}"
            titles[f"{NO_SHAPE}/{name}"] = f"{name} along {y}"
    return titles


def _point_rows(option: Option, dimension: int) -> list[Option]:
    """Return a tick box for the origin, and a box for any other points."""
    points = option.value.split(";")
    has_origin = ORIGIN in points
    others = ";".join(point for point in points if point != ORIGIN)

    def joined(with_origin: bool, text: str | None) -> str:
        return f"{ORIGIN * with_origin};{text or ''}"

    hint = {1: "x:y", 2: "x:y:z"}.get(dimension, "x1:x2:…:y")
    return [
        option._replace(
            title="through the origin",
            tip="Make the fit 0 where every input is 0.",
            value=has_origin,
            new_control=Toggle,
            stored=lambda is_on: joined(is_on, others),
        ),
        option._replace(
            title="through a point",
            tip=f"A point that the fit must pass through, as {hint}. Put ; between several.",
            value=others or None,
            new_control=lambda: TextBox(blank=hint),
            stored=lambda text: joined(has_origin, text),
        ),
    ]

"""The switches of the Sample density page."""

import re

from basisgui.core.fields import declaration
from basisgui.core.study.fitting import Density
from basisgui.gui.pages.density.page import repeats_draws
from basisgui.gui.widgets.boxes import TextBox, int_box
from basisgui.gui.widgets.form import Switches

_DENSITY = ("fitting", "density")


def add_density_switches(switches: Switches) -> None:
    steps = TextBox(read=_read_steps, write=lambda steps: ", ".join(map(str, steps)))
    steps.setMinimumWidth(130)
    switches.field(Density, (*_DENSITY, "steps"), control=steps)
    steps.setAccessibleName("steps")
    draws = int_box(declaration(Density, "draws"), blank="off")
    draws.setSingleStep(20)
    switches.field(Density, (*_DENSITY, "draws"), control=draws, applies=repeats_draws)


def _read_steps(text: str) -> tuple[int, ...]:
    parts = re.split(r"[\s,;]+", text.strip(" ,;"))
    return Density.checked(steps=parts).steps

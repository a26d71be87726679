"""Arrays that a program passed in, as the target."""

from typing import Literal

from pydantic import InstanceOf

from basisgui.core.data.observations import Observations
from basisgui.core.frozen import Frozen


class ArraySource(Frozen):
    kind: Literal["arrays"] = "arrays"
    observations: InstanceOf[Observations]

    @property
    def dimension(self) -> int:
        return len(self.observations.inputs)

    @property
    def input_names(self) -> tuple[str, ...]:
        return self.observations.input_names

    def observe(self) -> Observations:
        return self.observations

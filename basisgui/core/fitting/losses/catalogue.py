"""The one list of losses."""

from basisgui.core.fitting.losses.largest import Largest
from basisgui.core.fitting.losses.loss import Loss
from basisgui.core.fitting.losses.robust import Robust
from basisgui.core.fitting.losses.squares import Squares
from basisgui.core.fitting.losses.weighted import Weighted

LOSSES: dict[str, Loss] = {loss.name: loss for loss in (Squares(), Weighted(), Robust(), Largest())}

"""Colour maps: viridis for values, and a diverging map for errors."""

from functools import cache

import numpy as np
from pyqtgraph import colormap

from basisgui.core.arrays import Array
from basisgui.gui.plots.pictures import ColourBar, Colours


@cache
def lookup_table(diverging: bool) -> Colours:
    """256 colours, then a transparent one."""
    table = colormap.get("CET-D1A" if diverging else "viridis").getLookupTable(nPts=256, alpha=True)
    return np.vstack([table, np.zeros((1, 4), np.uint8)])


def coloured(values: Array, bar: ColourBar) -> Colours:
    """Values beyond the bar take the colours of its ends; NaN is transparent."""
    with np.errstate(all="ignore"):
        levels = np.clip(
            (values - bar.scale.low) * (255.99 / (bar.scale.high - bar.scale.low)), 0, 255
        )
    levels[np.isnan(levels)] = 256
    return lookup_table(bar.diverging).take(levels.astype(np.intp), axis=0)

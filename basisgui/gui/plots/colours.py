"""Colour maps: viridis for values, and a diverging map for errors."""

from functools import cache

import numpy as np
from pyqtgraph import colormap

from basisgui.core.arrays import Array
from basisgui.gui.plots.pictures import ColourBar, Colours

LEVELS = 256


@cache
def lookup_table(diverging: bool) -> Colours:
    """Returns a colour for each level, from the lowest, and then a transparent one for NaN."""
    name = "CET-D1A" if diverging else "viridis"
    table = colormap.get(name).getLookupTable(nPts=LEVELS, alpha=True)
    transparent = np.zeros((1, 4), np.uint8)
    return np.vstack([table, transparent])


def coloured(values: Array, bar: ColourBar) -> Colours:
    """Returns each value's colour. One beyond the bar takes that of its end; NaN is transparent."""
    scale = bar.scale
    with np.errstate(all="ignore"):
        levels_per_unit = (LEVELS - 0.01) / (scale.high - scale.low)
        levels = np.clip((scale.position(values) - scale.low) * levels_per_unit, 0, LEVELS - 1)
    levels[np.isnan(levels)] = LEVELS
    return lookup_table(bar.diverging).take(levels.astype(np.intp), axis=0)

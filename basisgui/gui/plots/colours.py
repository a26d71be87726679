"""Colour maps: viridis for values, and a diverging map for errors."""

from functools import cache
from typing import Any

import numpy as np
from pyqtgraph import colormap

from basisgui.core.arrays import Array
from basisgui.gui.plots.layers import ColourBar, Shades
from basisgui.gui.plots.pictures import Colours
from basisgui.gui.theme import LIGHT, Theme

LEVELS = 256


@cache
def lookup_table(name: str) -> Colours:
    """Return a colour for each level, from the lowest, and then a transparent one for NaN."""
    table = colormap.get(name).getLookupTable(nPts=LEVELS, alpha=True)
    transparent = np.zeros((1, 4), np.uint8)
    return np.vstack([table, transparent])


def coloured(values: Array, bar: ColourBar, theme: Theme = LIGHT) -> Colours:
    """Return each value's colour. One beyond the bar takes that of its end; NaN is transparent."""
    scale = bar.scale
    with np.errstate(all="ignore"):
        levels_per_unit = (LEVELS - 0.01) / (scale.high - scale.low)
        levels = np.clip((scale.position(values) - scale.low) * levels_per_unit, 0, LEVELS - 1)
    levels[np.isnan(levels)] = LEVELS
    name = theme.error_map if bar.diverging else "viridis"
    return lookup_table(name).take(levels.astype(np.intp), axis=0)


def colours_of(shades: Shades, theme: Theme, which: Any = ...) -> Colours:
    """Return the colours of the values at an index, or of them all."""
    colours = coloured(shades.values[which], shades.bar, theme)
    if shades.faint is not None:
        colours[shades.faint[which], 3] //= 4
    return colours

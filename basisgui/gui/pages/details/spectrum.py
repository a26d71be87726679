"""The plot of the Spectrum tab: the amplitude of each period in the samples."""

import math
from functools import lru_cache

import numpy as np

from basisgui.core.bases.periodic import along_input
from basisgui.core.data.dataset import Dataset
from basisgui.core.periods.durations import DAYS_PER_UNIT, period_text, unit_for
from basisgui.core.periods.spectrum import MIN_PLACES, Spectrum, spectrum
from basisgui.gui.plots.layers import Labels, Layer, Line
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Key, Plot
from basisgui.gui.plots.scale import Scale

# The height of the plot over that of its highest peak, which leaves room for a label.
_HEADROOM = 1.22
_PEAK_DIGITS = 3


def has_spectrum(dataset: Dataset | None) -> bool:
    return dataset is not None and dataset.dimension == 1 and dataset.fitted.count >= MIN_PLACES


def spectrum_plot(dataset: Dataset, period: float | None, colour: int) -> PlotLayout:
    """Return the spectrum with its peaks named, and a stripe at a card's period."""
    found = _spectrum_of(dataset)
    seen = dataset.observations
    is_date = seen.dates[0]
    shortest, longest = found.periods[0], found.periods[-1]
    highest = float(found.amplitudes.max())

    # A date's periods are counted in the unit that suits the middle of the axis.
    title, unit = f"period ({seen.input_names[0]})", 1.0
    if is_date:
        name = unit_for(math.sqrt(shortest * longest))
        title, unit = f"period ({name}s)", DAYS_PER_UNIT[name]

    layers: list[Layer] = []
    keys = []
    if period is not None:
        shortest, longest = min(shortest, period / 1.05), max(longest, period * 1.05)
        stripe = np.full(2, period / unit), np.array([0, highest])
        layers.append(Line(*stripe, ink=colour, width=5, opacity=0.35))
        keys.append(Key(f"the card's period, {period_text(period, is_date)}", colour))

    layers.append(Line(found.periods / unit, found.amplitudes, ink="text", width=1.2))
    layers.append(
        Labels(
            x=np.array([peak.period / unit for peak in found.peaks]),
            y=np.array([peak.amplitude for peak in found.peaks]),
            texts=tuple(period_text(peak.period, is_date, _PEAK_DIGITS) for peak in found.peaks),
        )
    )
    plot = Plot(
        x=Scale(title, math.log10(shortest / unit), math.log10(longest / unit), "log"),
        y=Scale("amplitude", 0, _HEADROOM * highest),
        layers=tuple(layers),
        title=f"{seen.output_name}, less its trend",
        keys=tuple(keys),
    )
    return PlotLayout((PlotCell(plot, row=0, column=0),))


# Every edit of a card asks again for the same samples' spectrum.
@lru_cache(maxsize=1)
def _spectrum_of(dataset: Dataset) -> Spectrum:
    return spectrum(*along_input(dataset.fitted))

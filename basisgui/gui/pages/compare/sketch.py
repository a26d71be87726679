"""The plots of samples that are placed by hand, while there are none yet."""

import numpy as np

from basisgui.core.data.plot_frame import PlotFrame
from basisgui.core.study.study import Study
from basisgui.gui.pages.scales import fixed_scale
from basisgui.gui.plots.layout import PlotCell, PlotLayout
from basisgui.gui.plots.pictures import Plot, Targets
from basisgui.gui.plots.scale import Scale


def empty_plots(study: Study, frame: PlotFrame) -> PlotLayout:
    """Return a plot to click in for each card, over the room for its residuals."""
    nowhere = np.empty(0)
    x_scale = fixed_scale("x", frame.x)
    upper = Plot(
        x=x_scale,
        y=fixed_scale("y", frame.y),
        layers=(),
        targets=Targets(nowhere, nowhere, ids=np.arange(0), movable=True, adds=True),
        axis_labels="nothing",
        remark="Click to add samples.",
    )
    lower = Plot(x=x_scale, y=Scale("residual", low=-1, high=1), layers=())
    cells = [
        PlotCell(plot, row=row, column=position + 1)
        for position in range(len(study.fitting.cards))
        for row, plot in enumerate((upper, lower))
    ]
    return PlotLayout(tuple(cells), heights=(2.4, 1))

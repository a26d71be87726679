"""Starts the application as its command does, and prints the scores once they are painted."""

import os

from basisgui.cli.main import main
from basisgui.gui.plots.view import PlotView

paint, painted = PlotView.paintEvent, set()


def paint_and_count(view, event):
    paint(view, event)
    painted.add(view)
    if len(painted) == len(view.parent().views):
        print(*(card.score.text() for card in view.window().page_area.strip.cards), flush=True)
        os._exit(0)


PlotView.paintEvent = paint_and_count
main([])

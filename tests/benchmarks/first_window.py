"""Starts the application as its command does, and prints the scores once they are painted."""

import os
import sys

from basisgui.cli.main import main


class PaintWatcher:
    """Waits for the command to import the window, so that it imports nothing any earlier."""

    def find_spec(self, name, *_):
        if name != "basisgui.gui.app":
            return
        from basisgui.gui.plots.view import PlotView

        paint, painted = PlotView.paintEvent, set()

        def paint_and_count(view, event):
            paint(view, event)
            painted.add(view)
            if len(painted) == len(view.window().plot_grid.views):
                cards = view.window().page_area.strip.cards
                print(*(card.caption.scores[0].text for card in cards), flush=True)
                os._exit(0)

        PlotView.paintEvent = paint_and_count


sys.meta_path.insert(0, PaintWatcher())
main()

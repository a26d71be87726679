"""Starts the application as its command does, and prints the scores once they are painted."""

import os

from basisgui.cli.main import main
from basisgui.gui.plots.tile import Tile

paint, painted = Tile.paintEvent, set()


def paint_and_count(tile, event):
    paint(tile, event)
    painted.add(tile)
    if len(painted) == len(tile.parent().tiles):
        print(*(card.score.text() for card in tile.window().desk.strip.cards), flush=True)
        os._exit(0)


Tile.paintEvent = paint_and_count
main([])

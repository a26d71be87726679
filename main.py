"""Runs basisgui from a checkout: python main.py."""

import sys

from basisgui.cli.main import main

if __name__ == "__main__":
    sys.exit(main())

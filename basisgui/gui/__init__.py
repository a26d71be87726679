"""The window."""

import os

# Left to itself, pyqtgraph prefers PyQt6 wherever that is installed, and two copies of Qt do not
# mix. A choice in the user's environment is meant for their other programs.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"

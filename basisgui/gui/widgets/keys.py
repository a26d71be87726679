"""The keys that differ on a Mac. In a shortcut, Qt itself reads Ctrl as ⌘ and Meta as Control."""

import sys


def presenting_key() -> str:
    """Return the shortcut for the full screen. On a Mac, F11 shows the desktop."""
    if sys.platform == "darwin":
        return "Ctrl+Meta+F"
    return "F11"


def tab_key(number: int) -> str:
    """Return the shortcut of a drawer tab. On many Macs, Option and a digit type [, | or {."""
    if sys.platform == "darwin":
        return f"Ctrl+Alt+{number}"
    return f"Alt+{number}"


def with_native_keys(text: str) -> str:
    """Return a hint such as "Ctrl+drag fits a range" with the key that this keyboard has."""
    if sys.platform == "darwin":
        return text.replace("Ctrl+", "⌘-")
    return text

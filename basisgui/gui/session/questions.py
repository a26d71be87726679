"""Asks before work is lost."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

Action = Callable[[], object]


def ask(
    window: QWidget,
    question: str,
    details: str,
    safe: Mapping[str, Action],
    destructive: Mapping[str, Action],
) -> None:
    """Open a modal box with a button for each action, and Cancel. Enter never loses anything."""
    box = QMessageBox(window)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    box.setIcon(QMessageBox.Icon.Warning)
    box.setWindowTitle("basisgui")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{details}")

    safe_buttons = [box.addButton(title, QMessageBox.ButtonRole.AcceptRole) for title in safe]
    for title in destructive:
        box.addButton(title, QMessageBox.ButtonRole.DestructiveRole)
    safe_buttons.append(box.addButton(QMessageBox.StandardButton.Cancel))
    box.setDefaultButton(safe_buttons[0])

    def act() -> None:
        actions = {**safe, **destructive}
        button = box.clickedButton()
        if button is not None and button.text() in actions:
            actions[button.text()]()

    box.finished.connect(act)
    box.open()

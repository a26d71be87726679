"""Places for the random walk to set out from, which it would seldom find by itself."""

from PySide6.QtWidgets import QApplication

from tests.gui import walk_texts


def _paste(user, text):
    QApplication.clipboard().setText(text)
    user.menu("Edit", "Paste a table")
    while user.window.opener.waiting:
        user.window.opener.accept()
        user.settle()


def maps_of_many_inputs(user):
    user.menu("Examples", "Response surface")
    user.click("Maps")


def options_of_many_inputs(user):
    user.menu("Examples", "Response surface")
    user.click("Options", user.cards[0])


def format_of_a_table(user):
    _paste(user, walk_texts.GROUPS)
    user.drawer("Data")
    user.find("Separator")


def values_of_a_range(user):
    _paste(user, walk_texts.DECADES)
    user.type("fitted range", "2 to 99")
    user.type("value at", "1 to 9 step 2")


def axes_of_a_matrix(user):
    _paste(user, walk_texts.MATRIX)
    user.drawer("Data")


def matrices_of_the_normal_equation(user):
    user.menu("Examples", "Line")
    user.choose("solver", "Normal equation")
    user.choose(user.drawer("Basis").exhibit, "Matrices")


OPENINGS = [
    maps_of_many_inputs,
    options_of_many_inputs,
    format_of_a_table,
    values_of_a_range,
    axes_of_a_matrix,
    matrices_of_the_normal_equation,
]

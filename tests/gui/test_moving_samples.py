import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from basisgui.core.tables.layout import Columns
from basisgui.gui.plots.layers import Line
from tests.gui.user import LEFT

CTRL = Qt.KeyboardModifier.ControlModifier
TEXT = "t,v,sd\n0,1,1\n1,2.9,1\n2,5.2,3\n3,7,1\n4,8.8,2\n5,11.1,2\n"


def samples(user):
    targets = user.view(0, 1).picture.targets
    return np.column_stack([targets.x, targets.y])


def curve(user, column=1):
    layers = user.view(0, column).picture.layers
    return [layer for layer in layers if isinstance(layer, Line)][-1]


def is_least_squares(user, order, column=1):
    line, (x, y) = curve(user, column), samples(user).T
    return np.allclose(line.y, np.polyval(np.polyfit(x, y, order), line.x))


def drag(user, start, end, each=lambda: None):
    view = user.view(0, 1)
    user.drag(view, user.spot(view, *start), user.spot(view, *end), each=each)


def ctrl_click(user, x, y):
    view = user.view(0, 1)
    QTest.mouseClick(view, LEFT, CTRL, user.spot(view, x, y))
    user.settle()


@pytest.fixture
def line(start_on):
    return start_on("poly:1", "poly:2", formula="x", source={"points": 6})


def test_every_fit_follows_a_drag_on_still_axes_and_one_undo_takes_it_back(line):
    user, seen = line, []
    axes = user.view(0, 1).frame.x, user.view(0, 1).frame.y

    def look():
        user.settle()
        assert is_least_squares(user, 1) and is_least_squares(user, 2, column=2)
        assert (user.view(0, 1).frame.x, user.view(0, 1).frame.y) == axes
        seen.append(samples(user)[1, 1])

    drag(user, (0.2, 0.2), (0.7, 1.0), each=look)
    assert len(set(seen)) == 10
    assert samples(user)[1] == pytest.approx([0.7, 1.0], abs=0.03)
    user.press("Ctrl+Z")
    assert (user.find("formula").text(), samples(user)[1].tolist()) == ("x", [0.2, 0.2])


def test_a_drag_beside_the_samples_still_pans(line):
    before, low = samples(line), line.view(0, 1).frame.x.low
    drag(line, (0.2, 0.9), (0.5, 0.9))
    assert (samples(line) == before).all() and line.view(0, 1).frame.x.low < low


def test_a_zoom_stays_while_a_sample_is_dragged(start):
    user = start("overfitting")
    view = user.view(0, 1)
    before = samples(user)
    spot = user.spot(view, *before[4])
    user.scroll(view, spot, 3)
    axes = view.frame.x, view.frame.y
    user.drag(view, spot, spot + QPoint(5, 30), each=user.settle)
    assert (view.frame.x, view.frame.y) == axes
    assert samples(user)[4, 1] < before[4, 1]


def test_ctrl_click_and_the_menu_add_and_delete(line):
    user = line
    ctrl_click(user, 0.1, 0.9)
    ctrl_click(user, 0.4, 0.4)
    assert samples(user)[:, 0] == pytest.approx([0, 0.2, 0.6, 0.8, 1, 0.1], abs=0.01)
    for title, count in (("Delete this sample", 5), ("Add a sample here", 6)):
        view = user.view(0, 1)
        view.customContextMenuRequested.emit(user.spot(view, 0.6, 0.6))
        first = user.window.menus.plot.actions()[0]
        assert first.text() == title
        user.window.menus.plot.close()
        first.trigger()
        user.settle()
        assert len(samples(user)) == count and is_least_squares(user, 1)


def test_a_table_keeps_its_file_its_exclusions_and_its_sigma(start, table, save_to):
    path = table(TEXT)
    user = start(file=path)
    user.window.opener.use_layout(Columns(inputs=(0,), output=1, sigma=2))
    user.settle()
    user.click_at(user.view(0, 1), 4, 8.8)
    ctrl_click(user, 1, 2.9)
    drag(user, (3, 7), (3, 3))
    ctrl_click(user, 1, 9)
    study = save_to("moved.basis.json")
    user.press("Ctrl+S")

    fitting = start(file=study).window.store.study.fitting
    reopened = fitting.source.observe().samples
    assert reopened.values == pytest.approx([1, 5.2, 3, 8.8, 11.1, 9], abs=0.2)
    assert (reopened.sigma.tolist(), fitting.source.excluded) == ([1, 3, 1, 2, 2, 2], (3,))
    assert fitting.cards[0].search == "star"
    assert path.read_text() == TEXT


def test_an_empty_plot_is_filled_by_clicks_and_emptied_by_undo(start, user, save_to):
    user.menu("File", "New empty plot")
    empty = save_to("empty.basis.json")
    user.press("Ctrl+S")
    places = [(1, 2), (4, 3), (6, 8), (9, 7), (7, 1)]
    for x, y in places:
        user.click_at(user.view(0, 1), x, y)
    view = user.view(0, 1)
    QTest.mouseDClick(view, LEFT, pos=user.spot(view, *places[-1]))
    user.settle()
    assert samples(user) == pytest.approx(np.array(places), abs=0.15)
    assert is_least_squares(user, 3, column=2) and user.window.plot_grid.enlarged is None
    for _ in places:
        user.press("Ctrl+Z")
    for title in ("Data", "Basis", "Scores", "Best"):
        user.drawer(title)
    assert (len(samples(user)), user.message) == (0, "")
    assert len(samples(start(file=empty))) == 0

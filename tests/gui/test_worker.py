"""A job that cannot be interrupted, as one inside LAPACK cannot, holds nothing up."""

import threading

import pytest

from basisgui.gui.worker import Worker


@pytest.fixture
def gate():
    gate = threading.Event()
    yield gate
    gate.set()


def submit_stuck(worker, gate, delivered, qtbot):
    began = threading.Event()

    def work():
        began.set()
        gate.wait()
        yield "stale"

    worker.submit("Fitting", work, delivered.append)
    qtbot.waitUntil(began.is_set, timeout=60_000)


@pytest.mark.parametrize("cancel", [False, True])
def test_the_next_job_does_not_wait_for_a_stuck_one(application, qtbot, gate, cancel):
    worker, delivered = Worker(abandons_stuck_jobs=True), []
    before = set(threading.enumerate())
    for _ in range(3):
        submit_stuck(worker, gate, delivered, qtbot)
        if cancel:
            worker.cancel()
            qtbot.waitUntil(lambda: not worker.busy, timeout=60_000)
    worker.submit("Fitting", lambda: ["fresh"], delivered.append)
    qtbot.waitUntil(lambda: not worker.busy, timeout=60_000)
    gate.set()
    qtbot.waitUntil(lambda: len(set(threading.enumerate()) - before) == 1, timeout=60_000)
    application.processEvents()
    worker.finish()
    assert delivered == ["fresh"]


def test_jobs_that_write_files_stay_in_order(application, qtbot, gate):
    worker, delivered = Worker(), []
    submit_stuck(worker, gate, delivered, qtbot)
    worker.submit("Fitting", lambda: ["fresh"], delivered.append)
    qtbot.wait(400)
    gate.set()
    qtbot.waitUntil(lambda: not worker.busy, timeout=60_000)
    worker.finish()
    assert delivered == ["stale", "fresh"]

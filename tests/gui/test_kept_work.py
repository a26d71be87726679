"""No work is lost: to another window, a changed file, a full disk or a crash."""

import errno
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from basisgui.gui.session import autosave
from basisgui.gui.session.last_work import open_settings


def formula(user):
    return user.find("formula").text()


def holds(path, text):
    return path.exists() and f'"{text}"' in path.read_text("utf-8")


def unsaved_work(user):
    return [title for title in user.offered("File", "Open recent") if "(unsaved" in title]


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "memory").mkdir(exist_ok=True)
    return tmp_path / "memory"


@pytest.fixture
def saved(start, save_to, folder):
    """A window with x^2 saved in a file, and that file."""
    user = start()
    user.type("formula", "x^2")
    path = save_to("mine.basis.json")
    user.press("Ctrl+S")
    user.wait_until(lambda: holds(folder / "autosave.basis.json", "x^2"))
    user.wait_until(lambda: open_settings(folder).value("work/name") == path.name)
    return user, path


@pytest.fixture
def full_disk(start, folder, monkeypatch):
    """While `is_full`, no file in the application's own folder can be replaced."""
    replace = Path.replace

    def refuse(draft, target):
        if refuse.is_full and target.parent == folder:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        return replace(draft, target)

    refuse.is_full = False
    monkeypatch.setattr(Path, "replace", refuse)
    monkeypatch.setattr(autosave, "_RETRY_MS", 50)
    yield refuse
    refuse.is_full = False


def change_elsewhere(path):
    """To other content of the same size and time."""
    status = path.stat()
    path.write_text(path.read_text("utf-8").replace("x^2", "x^9"), "utf-8")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def test_a_save_from_a_second_window_is_not_overwritten_without_a_question(saved, start, save_to):
    first, path = saved
    second = start(file=path)
    second.type("formula", "x^3")
    second.press("Ctrl+S")
    first.activate()
    assert first.window.isWindowModified()
    first.type("formula", "x^4")
    first.press("Ctrl+S")
    assert "“mine.basis.json” has changed" in first.answer("Cancel")
    other = save_to("other.basis.json")
    first.press("Ctrl+S")
    QTest.keyClick(QApplication.activeModalWidget(), Qt.Key.Key_Return)
    assert holds(path, "x^3") and holds(other, "x^4")


def test_replacing_a_changed_file_is_asked_once(saved):
    user, path = saved
    change_elsewhere(path)
    user.press("Ctrl+S")
    user.answer("Replace")
    assert holds(path, "x^2") and not user.window.isWindowModified()
    user.type("formula", "x^3")
    path.touch()
    user.press("Ctrl+S")
    assert holds(path, "x^3")


def test_a_file_changed_between_runs_shows_as_modified_and_is_asked_about(saved, start):
    user, path = saved
    user.window.close()
    unchanged = start()
    assert not unchanged.window.isWindowModified()
    unchanged.window.close()
    change_elsewhere(path)
    again = start()
    assert formula(again) == "x^2" and again.window.isWindowModified()
    again.press("Ctrl+S")
    again.answer("Cancel")
    assert holds(path, "x^9")


def test_a_study_whose_file_was_deleted_is_unsaved_work(saved, start):
    user, path = saved
    user.window.close()
    path.unlink()
    again = start("line")
    again.wait_until(lambda: unsaved_work(again))
    again.press("Ctrl+Z")
    again.press("Ctrl+S")
    assert holds(path, "x^2")


def test_a_crash_between_the_two_writes_never_pairs_work_with_another_file(saved, start, folder):
    user, path = saved
    user.window.close()
    change_elsewhere(folder / "autosave.basis.json")
    again = start()
    assert formula(again) == "x^9" and again.window.isWindowModified()
    assert not again.window.windowTitle().startswith(path.name)


def test_what_is_still_being_typed_is_saved(saved, start):
    user, path = saved
    for text, finish in (("0.125", "Ctrl+S"), ("0.375", "Ctrl+Q")):
        box = user.find("noise")
        box.setFocus()
        box.selectAll()
        QTest.keyClicks(box, text)
        user.press(finish)
    assert "0.125" in path.read_text("utf-8")
    assert start().find("noise").text() == "0.375"


def test_a_failed_autosave_says_so_and_is_tried_again_without_an_edit(saved, full_disk, folder):
    user, _ = saved
    full_disk.is_full = True
    user.type("formula", "x^3")
    user.wait_until(lambda: "No space left" in user.window.statusBar().currentMessage())
    assert user.window.isWindowModified()
    full_disk.is_full = False
    user.wait_until(lambda: holds(folder / "autosave.basis.json", "x^3"))


def test_closing_asks_while_autosave_fails_and_the_document_keeps_its_file(saved, full_disk, start):
    user, path = saved
    full_disk.is_full = True
    user.type("formula", "x^3")
    user.window.close()
    user.answer("Try again")
    assert "No space left" in user.answer("Cancel")
    assert user.window.isVisible()
    user.window.close()
    user.answer("Close without saving")
    assert not user.window.isVisible()
    full_disk.is_full = False
    again = start()
    assert formula(again) == "x^2"
    assert again.window.windowTitle().startswith(path.name)


def test_work_that_cannot_be_autosaved_is_saved_elsewhere_on_closing(user, full_disk, save_to):
    full_disk.is_full = True
    user.type("formula", "x^3")
    path = save_to("rescued.basis.json")
    user.window.close()
    user.answer("Save as…")
    assert holds(path, "x^3") and not user.window.isVisible()


def test_closing_asks_about_replaced_work_that_has_no_copy_yet(start, full_disk):
    user = start()
    full_disk.is_full = True
    user.type("formula", "x^3")
    user.menu("Examples", "Line")
    user.window.close()
    full_disk.is_full = False
    assert "Undo leads back" in user.answer("Try again")
    assert not user.window.isVisible()
    again = start()
    again.menu("File", "Open recent", *unsaved_work(again))
    assert formula(again) == "x^3"


@pytest.mark.parametrize("lock", [b"", b"\x00\xff", b"1\nbasisgui\nanother-computer\n", None])
def test_a_lock_that_no_window_holds_does_not_stop_the_work_being_restored(start, folder, lock):
    if lock is None:
        (folder / "autosave.lock").mkdir()
    else:
        (folder / "autosave.lock").write_bytes(lock)
    user = start()
    user.type("formula", "x^7")
    user.window.close()
    assert formula(start()) == "x^7"


_HOLD_LOCK = """
import sys
from PySide6.QtCore import QLockFile
lock = QLockFile(sys.argv[1])
print(lock.tryLock(0), flush=True)
sys.stdin.read()
"""


def test_a_lock_that_another_program_holds_is_respected(start, folder):
    command = [sys.executable, "-c", _HOLD_LOCK, folder / "autosave.lock"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        assert other.stdout.readline().strip() == b"True"
        user = start()
        user.type("formula", "x^7")
        user.window.close()
    assert not (folder / "autosave.basis.json").exists()
    assert unsaved_work(start())[0].startswith("Second window")


def test_drafts_left_by_a_crash_are_cleared_at_the_start(start, folder):
    draft = folder / f".{'0a' * 16}.part"
    draft.write_text("{")
    start()
    assert not draft.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows keeps a folder whose file is open")
@pytest.mark.qt_log_ignore("Could not remove our own lock file")
def test_work_is_kept_even_if_the_folder_is_deleted_meanwhile(start, folder):
    user = start()
    folder.rename(folder.with_name("gone"))
    user.type("formula", "x^7")
    user.window.close()
    assert formula(start()) == "x^7"


def test_no_copy_falls_out_of_open_recent_until_it_is_deleted(start, table):
    user = start("line")
    for power in range(2, 26):
        user.type("formula", f"x^{power}")
        user.open(table("0,1\n1,3\n2,4\n", f"table{power}.csv"))
    user.window.close()
    again = start()
    older = "File", "Open recent", "Older unsaved work"
    *titles, delete = again.offered(*older)
    assert len(unsaved_work(again)) + len(titles) == 24
    again.menu(*older, titles[-1])
    assert formula(again) == "x^2"
    for answer, left in (("Cancel", 24), ("Delete", 12)):
        again.menu(*older, delete)
        again.answer(answer)
        assert len(list(again.window.autosave.folder.glob("*unsaved*"))) == left


def test_the_same_unsaved_work_is_listed_once(start):
    user = start()
    user.type("formula", "x^7")
    for _ in range(3):
        user.menu("Examples", "Line")
        user.press("Ctrl+Z")
    user.window.close()
    assert len(unsaved_work(start())) == 1

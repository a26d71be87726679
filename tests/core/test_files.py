import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from basisgui.core.errors import InputError
from basisgui.core.files import write_atomically

_DIE_WHILE_WRITING = """
import os, sys
from pathlib import Path
from basisgui.core.files import write_atomically
write_atomically(Path(sys.argv[1]), map(os._exit, [0]))
"""


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def test_a_killed_save_harms_nothing_and_the_next_one_clears_up(tmp_path):
    path = tmp_path / "a.json"
    path.write_bytes(b"old")
    subprocess.run([sys.executable, "-c", _DIE_WHILE_WRITING, path], check=True)
    assert path.read_bytes() == b"old" and len(names(tmp_path)) == 2
    write_atomically(path, [b"new"])
    assert path.read_bytes() == b"new" and names(tmp_path) == ["a.json"]


def test_only_our_own_abandoned_drafts_are_removed(tmp_path):
    abandoned, in_use, download = f".{'a' * 32}.part", f".{'b' * 32}.part", ".film.part"
    for name, hours in ((abandoned, 2), (in_use, 0), (download, 2)):
        (tmp_path / name).touch()
        os.utime(tmp_path / name, (time.time() - 3600 * hours,) * 2)
    write_atomically(tmp_path / "a.json", [b"new"])
    assert names(tmp_path) == [in_use, download, "a.json"]


def test_a_file_that_is_held_open_is_waited_for_but_not_for_ever(tmp_path, monkeypatch):
    replace, refusals = Path.replace, 2

    def held(draft, target):
        nonlocal refusals
        refusals -= 1
        if refusals >= 0:
            raise PermissionError(13, "Access is denied")
        return replace(draft, target)

    monkeypatch.setattr(Path, "replace", held)
    path = tmp_path / "a.json"
    write_atomically(path, [b"first"])
    refusals = 100
    with pytest.raises(InputError, match="open in another program"):
        write_atomically(path, [b"second"])
    assert path.read_bytes() == b"first" and names(tmp_path) == ["a.json"]


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows refuses to replace an open file")
def test_a_file_that_is_open_in_another_program_is_left_whole(tmp_path):
    path = tmp_path / "a.xlsx"
    path.write_bytes(b"old")
    with path.open("rb"), pytest.raises(InputError, match="open in another program"):
        write_atomically(path, [b"new"])
    assert path.read_bytes() == b"old" and names(tmp_path) == ["a.xlsx"]

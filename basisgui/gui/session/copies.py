"""Copies of unsaved work. The folder is their only list, and only the user deletes them."""

import re
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from basisgui.core.errors import InputError
from basisgui.core.files import fingerprint
from basisgui.core.study.file import SUFFIX, save_study
from basisgui.core.study.study import Study

_MARK = " (unsaved "
# At four bytes a character, this leaves a file's name well under the usual limit of 255 bytes.
_LONGEST_STEM = 40


def list_copies(folder: Path) -> list[Path]:
    """Return the copies in the folder, the newest first."""
    times = {}
    for path in folder.glob(f"*{_MARK}*{SUFFIX}"):
        # Another window may remove it meanwhile.
        with suppress(OSError):
            times[path] = path.stat().st_mtime_ns
    return sorted(times, key=lambda path: (times[path], path), reverse=True)


def new_copy_path(folder: Path, name: str) -> Path:
    """Return a path that says whose copy it is, and when that was made."""
    stem = name.removesuffix(SUFFIX).partition(_MARK)[0]
    stem = re.sub(r"[^\w .-]", "", stem)[:_LONGEST_STEM]
    moment = datetime.now().isoformat(sep=" ", timespec="milliseconds").replace(":", ".")
    return folder / f"{stem}{_MARK}{moment}){SUFFIX}"


def write_copy(study: Study, path: Path) -> None:
    """Write a copy, which takes the place of any earlier one with the very same content."""
    save_study(study, path)
    with suppress(OSError):
        size = path.stat().st_size
        for other in list_copies(path.parent):
            may_be_equal = other != path and other.stat().st_size == size
            if may_be_equal and fingerprint(other) == fingerprint(path) != "":
                other.unlink()


def set_aside(path: Path, name: str) -> None:
    """Turn a file into a copy, without reading it. It is no error if there is no such file."""
    copy = new_copy_path(path.parent, name)
    try:
        path.rename(copy)
    except FileNotFoundError:
        return
    except OSError as error:
        raise InputError(f"Cannot move “{path.name}”: {error.strerror or error}.") from None
    # It is listed as the newest.
    with suppress(OSError):
        copy.touch()

"""Writes a file so that a failure never harms what it held, and tells whether one has changed."""

import hashlib
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from basisgui.core.errors import InputError

_DRAFT_NAME = re.compile(r"\.[0-9a-f]{32}\.part")
# No write pauses for this long, so an older draft was left by a program that was killed.
_ABANDONED_SECONDS = 3600
# Windows refuses to replace a file while it is open, as it briefly is in a virus scanner.
_PAUSES_SECONDS = (0, 0.01, 0.05, 0.2)


def write_atomically(path: Path, pieces: Iterable[bytes]) -> None:
    """Writes a draft beside the file and renames it, so the file is never half written."""
    target = path.resolve()
    # Drafts of one file begin alike, so that a save can clear up after one that was killed.
    prefix = "." + hashlib.sha256(os.fsencode(target.name)).hexdigest()[:16]
    remove_drafts(target.parent, prefix=prefix)
    draft = target.with_name(f"{prefix}{uuid.uuid4().hex[:16]}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            if not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError(f"Cannot save “{path.name}”: it is read-only or not a file.")
            shutil.copymode(target, draft)
        _replace(draft=draft, target=target)
    except OSError as error:
        raise InputError(f"Cannot save “{path.name}”: {error.strerror or error}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()


def remove_drafts(folder: Path, prefix: str = ".") -> None:
    """Removes the drafts whose names begin with `prefix`, and any that were abandoned long ago."""
    with suppress(OSError):
        for draft in folder.glob(".*.part"):
            if not _DRAFT_NAME.fullmatch(draft.name):
                continue
            age = time.time() - draft.stat().st_mtime
            if draft.name.startswith(prefix) or age > _ABANDONED_SECONDS:
                draft.unlink()


def fingerprint(path: Path) -> str:
    """Returns the SHA-256 hash of a file, or an empty string if there is none to read."""
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return hashlib.file_digest(file, "sha256").hexdigest()
    return ""


def _replace(draft: Path, target: Path) -> None:
    for pause in _PAUSES_SECONDS:
        time.sleep(pause)
        with suppress(PermissionError):
            draft.replace(target)
            return
    # Windows says only that access is denied, as it is while Excel shows a workbook.
    raise InputError(
        f"Cannot save “{target.name}”: it is protected, or open in another program. "
        "Close it there, or choose another name."
    )

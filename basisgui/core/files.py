"""Writes a file so that a failure never harms what it held."""

import os
import shutil
import uuid
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from basisgui.core.errors import InputError


def write_atomically(path: Path, pieces: Iterable[bytes]) -> None:
    """Whatever happens, the file holds either its old content or all of the new."""
    target = path.resolve()
    draft = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        with draft.open("wb") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            if not (target.is_file() and os.access(target, os.W_OK)):
                raise InputError(f"Cannot save “{path.name}”: it is read-only or not a file.")
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InputError(f"Cannot save “{path.name}”: {error.strerror}.") from None
    finally:
        with suppress(OSError):
            draft.unlink()

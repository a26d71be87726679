"""A text in pieces. A long one is kept on disk, since it is larger than its numbers."""

import threading
import weakref
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile

from basisgui.core.errors import InputError

_MOST_BYTES_IN_MEMORY = 1 << 25


class Chunks:
    def __init__(self) -> None:
        # The file has no name, and goes when it is closed.
        self._file = SpooledTemporaryFile(_MOST_BYTES_IN_MEMORY)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        # Where each piece starts, and where the last one ends.
        self._offsets = [0]
        # The window reads lines while a worker parses them.
        self._lock = threading.Lock()

    def append(self, chunk: str) -> bytes:
        """Adds a piece, which must come before any is read, and returns it in UTF-8."""
        encoded = chunk.encode(errors="replace")
        try:
            self._file.write(encoded)
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"So long a file needs room in the temporary folder: {error.strerror}."
            ) from None
        self._offsets.append(self._offsets[-1] + len(encoded))
        return encoded

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, index: int) -> str:
        start, end = self._offsets[index : index + 2]
        with self._lock:
            self._file.seek(start)
            return self._file.read(end - start).decode()

    def __iter__(self) -> Iterator[str]:
        return (self[index] for index in range(len(self)))

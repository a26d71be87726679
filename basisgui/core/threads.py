"""Keeps linear algebra on one thread where more would only slow it down.

On blocks that fit in a cache, BLAS's threads mostly wait for one another: they cost up to half the
speed on an idle machine, and ten times on a busy one.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# Beyond this many terms threads pay; below this many entries BLAS does not start them.
_MOST_TERMS, _FEWEST_ENTRIES = 400, 4_000

_lock = threading.Lock()
_holders = 0
_limit: Any = None


@contextmanager
def threads_for(terms: int, rows: int) -> Iterator[None]:
    """The limit is the whole process's, so it lasts until the last worker has left."""
    global _holders, _limit
    if terms > _MOST_TERMS or terms * rows < _FEWEST_ENTRIES:
        yield
        return
    with _lock:
        _holders += 1
        if _holders == 1:
            _limit = _controller().limit(limits=1, user_api="blas")
    try:
        yield
    finally:
        with _lock:
            _holders -= 1
            if _holders == 0:
                _limit.restore_original_limits()


@cache
def _controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()

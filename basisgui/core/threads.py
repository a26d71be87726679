"""Keeps linear algebra on one thread where more would only slow it down.

On blocks that fit in a cache, BLAS's threads mostly wait for one another: they cost up to half the
speed on an idle machine, and ten times on a busy one.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# With more terms than this, threads pay.
_MOST_TERMS = 400
# For a matrix of fewer entries than this, BLAS starts no threads anyway.
_FEWEST_ENTRIES = 4_000

_lock = threading.Lock()
# How many callers are inside `threads_for`, and the limit that the first of them set.
_holders = 0
_limit: Any = None


@contextmanager
def threads_for(terms: int, rows: int) -> Iterator[None]:
    """Limit BLAS to one thread, if that is quicker for a matrix of this size.

    The limit holds for the whole process, so it lasts until the last caller has left.
    """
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

"""Keeps small linear algebra on one thread, where waking more costs more than they save."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import Any

# Between these numbers of terms BLAS would use several threads, and be up to twice as slow.
_FEWEST, _MOST = 40, 400

_lock = threading.Lock()
_holders = 0
_limit: Any = None


@contextmanager
def threads_for(terms: int) -> Iterator[None]:
    """The limit is the whole process's, so it lasts until the last worker has left."""
    global _holders, _limit
    if not _FEWEST <= terms <= _MOST:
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

"""Lets long work report how far it is, and be cancelled, without knowing who is watching."""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

Item = TypeVar("Item")


class Cancelled(Exception):
    """Raised by a watcher to stop the work at its next step."""


@dataclass
class _Watch:
    report: Callable[[float], None]
    # The part of the whole job that the innermost running step stands for.
    start: float = 0.0
    width: float = 1.0


_watch: ContextVar[_Watch | None] = ContextVar("watch", default=None)


@contextmanager
def watching(report: Callable[[float], None]) -> Iterator[None]:
    """Call `report` with the fraction done before each step taken on this thread."""
    token = _watch.set(_Watch(report))
    try:
        yield
    finally:
        _watch.reset(token)


def steps(items: Collection[Item]) -> Iterator[Item]:
    """Yield each item as an equal share of the enclosing step."""
    watch = _watch.get()
    if watch is None:
        yield from items
        return
    start, width = watch.start, watch.width
    try:
        for done, item in enumerate(items):
            watch.width = width / len(items)
            watch.start = start + done * watch.width
            watch.report(watch.start)
            yield item
    finally:
        watch.start, watch.width = start, width


def checkpoint() -> None:
    """A chance to cancel work of unknown length, which does not advance the progress."""
    if (watch := _watch.get()) is not None:
        watch.report(watch.start)

"""A cached property that never makes one thread wait for another."""

import functools
from typing import Any, TypeVar, overload

Value = TypeVar("Value")


class cached_property(functools.cached_property[Value]):
    """As in Python 3.12, where two threads may each compute the value.

    In 3.11 all instances of a class share one lock. A cancelled job that is still inside LAPACK
    would then hold up every later job that asks any instance for the same property.
    """

    @overload
    def __get__(
        self, instance: None, owner: type[Any] | None = None
    ) -> "cached_property[Value]": ...

    @overload
    def __get__(self, instance: object, owner: type[Any] | None = None) -> Value: ...

    def __get__(self, instance: object, owner: type[Any] | None = None) -> Any:
        if instance is None:
            return self
        # From now on, the instance's own attribute is found first.
        assert self.attrname is not None
        return vars(instance).setdefault(self.attrname, self.func(instance))

"""Remembers what was worked out from a Cohort or a Grouping for as long as that lives, so that moving k is quick."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast
from weakref import WeakKeyDictionary

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """For a function of such an object and positional arguments. Its value is shared: never change it."""
    known: WeakKeyDictionary[object, dict[Hashable, Any]] = WeakKeyDictionary()

    @wraps(function)
    def recall(owner: object, *arguments: Hashable) -> Any:
        values = known.setdefault(owner, {})
        if arguments not in values:
            values[arguments] = function(owner, *arguments)
        return values[arguments]

    return cast(Function, recall)

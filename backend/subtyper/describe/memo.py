"""Remembers what was worked out from a Result for as long as the Result lives, so that moving k is quick."""

from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar, cast
from weakref import WeakKeyDictionary

if TYPE_CHECKING:
    from subtyper.analysis.result import Result

Function = TypeVar("Function", bound=Callable[..., Any])


def remembered(function: Function) -> Function:
    """For a function of a Result and positional arguments. Its value is shared: never change it."""
    known: WeakKeyDictionary[Result, dict[Hashable, Any]] = WeakKeyDictionary()

    @wraps(function)
    def recall(result: "Result", *arguments: Hashable) -> Any:
        values = known.setdefault(result, {})
        if arguments not in values:
            values[arguments] = function(result, *arguments)
        return values[arguments]

    return cast(Function, recall)

"""A block in a file: its arrays, and an outline in JSON of the value that holds them. Loading runs no stored code."""

import json
import sys
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from subtyper.numerics.arrays import Array


def save_block(path: Path, block: object) -> None:
    arrays: list[Array] = []
    outline = json.dumps(_outline(block, arrays))
    with path.open("wb") as file:
        np.savez(file, *arrays, outline=outline.encode(), allow_pickle=False)


def load_block(path: Path) -> Any:
    with np.load(path) as arrays:
        return _rebuilt(json.loads(arrays["outline"].item()), arrays)


def _outline(value: object, arrays: list[Array]) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        arrays.append(np.asarray(value))
        return ["array" if isinstance(value, np.ndarray) else "scalar", f"arr_{len(arrays) - 1}"]
    if value is None or isinstance(value, int | float | str):
        return ["plain", value]
    if (named := _fields(value)) is not None:
        return ["record", [type(value).__module__, type(value).__name__, _outline(named, arrays)]]
    if isinstance(value, dict):
        return ["dict", _outline(list(value.items()), arrays)]
    if isinstance(value, list | tuple):
        return [type(value).__name__, [_outline(part, arrays) for part in value]]
    raise TypeError(f"A block cannot hold a {type(value).__name__}.")


def _fields(value: Any) -> dict[str, Any] | None:
    if is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in fields(value) if field.init}
    if isinstance(value, BaseModel):
        return dict(value)
    return value._asdict() if isinstance(value, tuple) and hasattr(value, "_asdict") else None


def _rebuilt(outline: Any, arrays: Any) -> Any:
    match outline:
        case ["array", name]:
            return arrays[name]
        case ["scalar", name]:
            return arrays[name][()]
        case ["list" | "tuple" as kind, parts]:
            return (list if kind == "list" else tuple)(_rebuilt(part, arrays) for part in parts)
        case ["dict", pairs]:
            return dict(_rebuilt(pairs, arrays))
        case ["record", [module, name, named]]:
            return _record_type(module, name)(**_rebuilt(named, arrays))
        case ["plain", value]:
            return value
    raise TypeError("This is not a block.")


def _record_type(module: str, name: str) -> Any:
    kind = getattr(sys.modules.get(module), name, None) if module.startswith("subtyper.") else None
    if not isinstance(kind, type) or not (is_dataclass(kind) or issubclass(kind, BaseModel | tuple)):
        raise TypeError(f"{module}.{name} is not one of Subtyper's records.")
    return kind

"""AnnData and MuData objects: samples in rows, with `obs` and `var`. Neither library is imported for them."""

from functools import partial
from typing import Any

import pandas as pd

from subtyper.formats.containers.arrays import array_parts
from subtyper.formats.containers.members import Member
from subtyper.formats.parts import Parts


def is_annotated(data: object) -> bool:
    return hasattr(data, "obs") and hasattr(data, "var_names")


def members(data: Any) -> list[Member]:
    """The modalities of a MuData; or X, the layers and `raw` of an AnnData."""
    if hasattr(data, "mod"):
        return [
            Member(name, partial(_parts, each.X, with_shared(each.obs, data.obs), each.var), each.n_obs * each.n_vars)
            for name, each in data.mod.items()
        ]
    found = {"X": (data.X, data.var)} if data.X is not None else {}
    found |= {name: (values, data.var) for name, values in data.layers.items() if name}
    if data.raw is not None:
        found["raw"] = data.raw.X, data.raw.var
    return [
        Member(name, partial(_parts, values, data.obs, var), 0 if place else data.n_obs * data.n_vars)
        for place, (name, (values, var)) in enumerate(found.items())
    ]


def with_shared(obs: pd.DataFrame, shared: pd.DataFrame) -> pd.DataFrame:
    """A modality's annotations, and those of the whole MuData, which repeats the former as `modality:name`."""
    names = [name for name in shared if ":" not in str(name) and name not in obs]
    return obs.join(shared.loc[~shared.index.duplicated(), names])


def _parts(values: Any, obs: pd.DataFrame, var: pd.DataFrame) -> Parts:
    # A backed AnnData leaves its matrix on the disk until it is sliced.
    return array_parts("AnnData", values if hasattr(values, "T") else values[:], obs, var)

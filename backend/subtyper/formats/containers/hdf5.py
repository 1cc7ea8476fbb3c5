"""HDF5 files: AnnData, MuData, Cell Ranger's matrix and BIOM 2."""

import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from typing import Any

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats import limits
from subtyper.formats.containers import annotated, biom
from subtyper.formats.containers.arrays import array_parts
from subtyper.formats.containers.members import MALFORMED, Member, refusing
from subtyper.formats.containers.sources import Source
from subtyper.formats.parts import Parts


def members(source: Source) -> list[Member]:
    with _opened(source) as file:
        if "observation" in file and "sample" in file:
            _n_cells(file["observation/matrix"])
            return biom.members(source)
        if "matrix/barcodes" in file:
            return [Member("", partial(_cell_ranger, source), _n_cells(file["matrix"]))]
        if "obs" not in file or "var" not in file:
            raise InputError(f"{source.name} is an HDF5 file, but not AnnData, MuData, BIOM or 10x.", "bad_layout")
        if find_spec("anndata") is None:
            raise InputError("AnnData files need an extra: pip install 'subtyper[h5ad]'.", "needs_extra")
        if "mod" in file:
            return [
                Member(name, partial(_anndata, source, f"mod/{name}/", "X", "var"), _n_cells(group["X"]))
                for name, group in file["mod"].items()
            ]
        paths = {"X": "X", **{name: f"layers/{name}" for name in file.get("layers", ())}}
        paths["raw"] = "raw.X" if "raw.X" in file else "raw/X"
        sizes = {name: _n_cells(file[path]) for name, path in paths.items() if path in file}
        is_current = "encoding-type" in file.attrs
    loaders = {
        name: partial(_anndata, source, "", paths[name], "raw/var" if name == "raw" else "var")
        if is_current
        else partial(_early_anndata, source, name)
        for name in sizes
    }
    return [Member(name, loaders[name], 0 if place else size) for place, (name, size) in enumerate(sizes.items())]


@contextmanager
def _opened(source: Source) -> Iterator[Any]:
    import h5py

    with refusing(source.name, *MALFORMED), h5py.File(source.path) as file, warnings.catch_warnings(action="ignore"):
        yield file


def _n_cells(stored: Any) -> int:
    """Of a dense or a sparse matrix, which is refused if it is too large to load."""
    n_cells = math.prod(stored.shape if hasattr(stored, "shape") else stored["data"].shape)
    limits.check(n_cells, limits.MAX_CELLS, "cells")
    return int(n_cells)


def _anndata(source: Source, root: str, matrix: str, var: str) -> Parts:
    from anndata.io import read_elem

    with _opened(source) as file:
        obs = read_elem(file[f"{root}obs"])
        if root:
            obs = annotated.with_shared(obs, read_elem(file["obs"]))
        return array_parts("AnnData", read_elem(file[root + matrix]), obs, read_elem(file[root + var]))


def _early_anndata(source: Source, name: str) -> Parts | pd.DataFrame:
    """Before anndata 0.8 a file's parts do not say what they are, so the whole is read."""
    from anndata import read_h5ad

    with refusing(source.name, *MALFORMED), warnings.catch_warnings(action="ignore"):
        return next(member for member in annotated.members(read_h5ad(source.path)) if member.name == name).load()


def _cell_ranger(source: Source) -> Parts:
    from scipy import sparse

    with _opened(source) as file:
        stored = file["matrix"]
        values = sparse.csc_array(tuple(stored[part][:] for part in ("data", "indices", "indptr")), stored["shape"][:])
        values.check_format()
        about = {part: stored[f"features/{part}"].asstr()[:] for part in ("id", "name", "feature_type")}
        cells = pd.DataFrame(index=stored["barcodes"].asstr()[:])
        return array_parts("10x Genomics", values, pd.DataFrame(about).set_index("id"), cells, "columns")

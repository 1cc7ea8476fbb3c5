"""Parquet and AnnData, whose cells already have types."""

import warnings
from importlib.util import find_spec

import numpy as np
import pandas as pd
import pyarrow as pa

from subtyper.errors import InputError, listed
from subtyper.formats import limits
from subtyper.formats.containers.sources import Source, refusing
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.cells import as_texts

_FOREIGN = (OSError, ValueError, KeyError, TypeError, AttributeError, IndexError, RuntimeError, pa.ArrowException)


def read_parquet(source: Source) -> pd.DataFrame:
    from pyarrow import parquet

    with refusing(source.name, *_FOREIGN), parquet.ParquetFile(source.path) as file:
        about = file.metadata
        limits.check_shape(about.num_rows, about.num_columns)
        size = sum(about.row_group(group).total_byte_size for group in range(about.num_row_groups))
        limits.check(size, limits.MAX_UNPACKED_BYTES, "unpacked bytes", source.name)
        frame: pd.DataFrame = file.read().to_pandas()
    return frame


def read_h5ad(source: Source, context: Context) -> tuple[Parts, list[str]]:
    """X, or the layer that `sheet` names, and the names of all of them."""
    if find_spec("anndata") is None:
        raise InputError("AnnData files need an extra: pip install 'subtyper[h5ad]'.", "needs_extra")
    import h5py
    from anndata.io import read_elem

    with refusing(source.name, *_FOREIGN), h5py.File(source.path) as file, warnings.catch_warnings(action="ignore"):
        if "obs" not in file or "var" not in file:
            raise InputError(f"{source.name} is an HDF5 file, but not AnnData.", "bad_layout")
        layers = ["X"] * ("X" in file) + list(file.get("layers", ()))
        layer = context.options.sheet or layers[0]
        if layer not in layers:
            raise InputError(f"sheet is '{layer}', but the layers are {listed(layers, 20)}.", "bad_option")
        stored = file["X" if layer == "X" else f"layers/{layer}"]
        limits.check_shape(*map(int, stored.attrs["shape"] if isinstance(stored, h5py.Group) else stored.shape))
        matrix, sides = read_elem(stored), [read_elem(file["obs"]), read_elem(file["var"])]
        values = np.asarray(matrix.toarray() if hasattr(matrix, "toarray") else matrix, dtype=float)
        if values.shape != tuple(map(len, sides)) or not values.size:
            raise InputError(f"{source.name} has no values, or not one for each sample and feature.", "bad_layout")
    context.used["sheet"] = layer
    samples_in = context.options.samples_in or "rows"
    if samples_in == "columns":
        values, sides = values.T, sides[::-1]
    samples, features = (as_texts(side.index) for side in sides)
    of_samples, of_features = ([(str(name), as_texts(column)) for name, column in side.items()] for side in sides)
    cue = "your choice" if context.options.samples_in else "the layout"
    parts = Parts("AnnData", np.ascontiguousarray(values), samples, features, samples_in, cue, of_samples, of_features)
    return parts, layers

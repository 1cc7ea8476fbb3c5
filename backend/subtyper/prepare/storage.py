"""A prepared layer on disk, as JSON and NumPy files in one folder."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

from subtyper.formats import Dataset
from subtyper.numerics.arrays import Array
from subtyper.numerics.blocks import Matrix
from subtyper.options.kinds import Kind
from subtyper.options.recipe import Recipe
from subtyper.prepare.preparation import Preparation
from subtyper.prepare.prepared import Prepared
from subtyper.prepare.replicates.merging import Replicates
from subtyper.prepare.units.independence import Subjects

_ARRAYS = ("depth", "columns", "feature_order", "clustered", "weights", "adjusted")


def store_prepared(prepared: Prepared, folder: Path) -> None:
    """Into an empty folder, and without the steps and notices."""
    prepared.data.save(folder)
    arrays: dict[str, Array] = {
        "depth": prepared.depth,
        "feature_order": prepared.preparation.columns,
        "clustered": prepared.data.matrix.columns.get_indexer(prepared.weights.index),
        "weights": prepared.weights.to_numpy(),
        **{f"learnt_{name}": values for name, values in prepared.preparation.learnt.items()},
    }
    if prepared.adjusted is not None:
        arrays["adjusted"] = prepared.adjusted
    for name, values in arrays.items():
        np.save(folder / f"{name}.npy", values, allow_pickle=False)
    _store_mask(prepared.detected, folder / "detected")
    if prepared.missing is not None:
        _store_mask(prepared.missing, folder / "missing")
    if prepared.replicates:
        prepared.replicates.store(folder)
    store_subjects(prepared.subjects, folder)


def load_prepared(folder: Path, recipe: Recipe, kind: Kind) -> Prepared:
    data = Dataset.load(folder)
    samples, features = data.matrix.axes
    arrays = {name: np.load(path) for name in _ARRAYS if (path := folder / f"{name}.npy").exists()}
    learnt = {path.stem.removeprefix("learnt_"): np.load(path) for path in sorted(folder.glob("learnt_*.npy"))}
    if "columns" in arrays:  # release 0.1.0 learnt everything in this order of the features
        arrays["feature_order"], back = arrays["columns"], np.argsort(arrays["columns"])
        learnt |= {name: values[..., back] for name, values in learnt.items() if values.ndim and name != "batches"}
    return Prepared(
        data=data,
        detected=_load_mask(folder / "detected", len(features)),
        missing=_load_mask(folder / "missing", len(features)) if (folder / "missing.npy").exists() else None,
        depth=arrays["depth"],
        weights=pd.Series(arrays["weights"], features[arrays["clustered"]], name="weight"),
        preparation=Preparation(recipe, kind, arrays["feature_order"], learnt),
        replicates=None if recipe.replicates == "none" else Replicates.load(folder),
        adjusted=arrays.get("adjusted"),
        subjects=load_subjects(folder, samples),
    )


def _store_mask(mask: Matrix, stem: Path) -> None:
    if isinstance(mask, np.ndarray):
        np.save(stem.with_suffix(".npy"), np.packbits(mask, axis=1))
    else:
        from scipy import sparse

        sparse.save_npz(stem.with_suffix(".npz"), mask, compressed=False)


def _load_mask(stem: Path, n_features: int) -> Matrix:
    if stem.with_suffix(".npy").exists():
        return np.unpackbits(np.load(stem.with_suffix(".npy")), axis=1, count=n_features).view(np.bool_)
    from scipy import sparse

    return sparse.load_npz(stem.with_suffix(".npz"))


def store_subjects(subjects: Subjects | None, folder: Path) -> None:
    if subjects:
        record = vars(subjects) | {"units": subjects.units.tolist()}
        (folder / "subjects.json").write_text(json.dumps(record), encoding="utf-8")


def load_subjects(folder: Path, samples: pd.Index) -> Subjects:
    if not (path := folder / "subjects.json").exists():  # release 0.1.0 took every sample to be independent
        return Subjects(np.arange(len(samples)), samples.tolist())
    record = json.loads(path.read_bytes())
    return Subjects(**record | {"units": np.array(record["units"])})

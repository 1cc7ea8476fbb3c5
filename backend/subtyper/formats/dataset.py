"""A samples x features matrix with what describes it."""

import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from subtyper.errors import InputError
from subtyper.formats.options import Reading
from subtyper.formats.picture import Picture

FORMAT = 2
_HASHED_CELLS = 2**22


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """What `subtyper.read` returns, and `subtyper.run` takes.

    Example:
        >>> data = subtyper.read("counts.tsv", annotations="clinical.csv")
        >>> data.matrix.shape, list(data.annotations)
    """

    matrix: pd.DataFrame
    """Samples x features, float, with NaN for a missing value. Ids are unique texts."""
    annotations: pd.DataFrame
    """A row for each sample. A column is numeric, or text with None for a missing value."""
    features: pd.DataFrame
    """A row of annotations for each feature."""
    feature_names: "pd.Series[str]"
    """The name to show for each feature."""
    controls: list[str]
    """Samples marked as quality controls or blanks."""
    reading: Reading
    blanks: list[str] = field(default_factory=list)
    """Those controls that hold no specimen: blanks, negative controls and empty wells."""
    picture: Picture | None = None
    """The file's own rows and columns with their roles. It is not saved."""

    @property
    def is_sparse(self) -> bool:
        return bool(self.matrix.shape[1]) and isinstance(self.matrix.iloc[:0, 0].dtype, pd.SparseDtype)

    @cached_property
    def values(self) -> Any:
        """The matrix as a NumPy array, which is not a copy, or as a SciPy csc_array if `is_sparse`."""
        if not self.is_sparse:
            return self.matrix.to_numpy()
        from scipy import sparse

        columns: list[Any] = [column.array for _, column in self.matrix.items()]
        ends = np.cumsum([0, *(column.npoints for column in columns)])
        stored = np.concatenate([column.sp_values for column in columns])
        rows = np.concatenate([column.sp_index.indices for column in columns])
        return sparse.csc_array((stored, rows, ends.astype(rows.dtype)), shape=self.matrix.shape)

    @classmethod
    def of(cls, values: Any, annotations: pd.DataFrame, features: pd.DataFrame, **fields: Any) -> Self:
        """A dataset round an array, dense or sparse, which is not copied. The two tables give the ids."""
        if isinstance(values, np.ndarray):
            matrix = pd.DataFrame(values, index=annotations.index, columns=features.index, copy=False)
            return cls(matrix, annotations, features, **fields)
        values = values.tocsc()
        dataset = cls(_sparse_frame(values, annotations.index, features.index), annotations, features, **fields)
        vars(dataset)["values"] = values
        return dataset

    def take(self, samples: NDArray[np.bool_], features: NDArray[np.bool_]) -> Self:
        """The samples and features that the two masks keep. A matrix of distances stays square."""
        if self.reading.is_distances:
            features = samples
        values = self.values
        if self.is_sparse or samples.all() or features.all():
            values = values if features.all() else values[:, features]
            values = values if samples.all() else values[samples]
        else:
            values = values[np.ix_(samples, features)]
        annotations = self.annotations.loc[samples]
        return self.of(
            values,
            annotations,
            self.features.loc[features],
            feature_names=self.feature_names.loc[features],
            controls=[sample for sample in self.controls if sample in annotations.index],
            blanks=[sample for sample in self.blanks if sample in annotations.index],
            reading=self.reading,
        )

    def digest(self) -> str:
        """The SHA-256 of the values, row by row, made without a copy of them all."""
        values, digest = self.values, hashlib.sha256()
        if self.is_sparse:
            pieces = [values.indptr.astype(np.int64), values.indices, values.data]
        else:
            step = _HASHED_CELLS // values.shape[1] + 1
            pieces = [values[start : start + step] for start in range(0, len(values), step)]
        for piece in pieces:
            digest.update(np.ascontiguousarray(piece).data)
        return digest.hexdigest()

    def save(self, folder: str | Path) -> None:
        """Writes the dataset into `folder`, which may be the one that it was loaded from."""
        folder = Path(folder)
        folder.mkdir(parents=True, exist_ok=True)
        # A mapped matrix is still being read from the file that it replaces.
        with (draft := folder / "matrix.part").open("wb") as file:
            if self.is_sparse:
                from scipy import sparse

                sparse.save_npz(file, self.values, compressed=False)
            else:
                np.save(file, self.values, allow_pickle=False)
        draft.replace(folder / ("matrix.npz" if self.is_sparse else "matrix.npy"))
        record = {
            "format": FORMAT,
            "is_sparse": self.is_sparse,
            "samples": self.matrix.index.tolist(),
            "features": self.matrix.columns.tolist(),
            "feature_names": self.feature_names.tolist(),
            "sample_annotations": _as_json(self.annotations),
            "feature_annotations": _as_json(self.features),
            "controls": self.controls,
            "blanks": self.blanks,
            "reading": self.reading.model_dump(mode="json"),
        }
        (folder / "dataset.json").write_text(json.dumps(record), encoding="utf-8")

    @classmethod
    def load(cls, folder: str | Path, mapped: bool = False) -> Self:
        """What `save` wrote into `folder`.

        With `mapped`, a dense matrix is read from the disk as it is needed. Windows cannot delete or replace its file
        until the dataset is gone.
        """
        folder = Path(folder)
        record = json.loads((folder / "dataset.json").read_text(encoding="utf-8"))
        if record["format"] > FORMAT:
            raise InputError("This dataset was saved by a later Subtyper. Upgrade to open it.", "newer_format")
        samples = pd.Index(record["samples"], dtype=object, name="sample")
        features = pd.Index(record["features"], dtype=object, name="feature")
        if record.get("is_sparse"):
            from scipy import sparse

            values: Any = sparse.load_npz(folder / "matrix.npz")
        else:
            values = np.asarray(np.load(folder / "matrix.npy", mmap_mode="r" if mapped else None))
        return cls.of(
            values,
            _from_json(record["sample_annotations"], samples),
            _from_json(record["feature_annotations"], features),
            feature_names=pd.Series(record["feature_names"], index=features, dtype=object),
            controls=record["controls"],
            blanks=record.get("blanks", []),
            reading=Reading.model_validate(record["reading"]),
        )

    def __repr__(self) -> str:
        n_samples, n_features = self.matrix.shape
        return f"<Dataset: {n_samples:,} samples x {n_features:,} features, {self.annotations.shape[1]} annotations>"


def _sparse_frame(values: Any, samples: pd.Index, features: pd.Index) -> pd.DataFrame:
    """DataFrame.sparse.from_spmatrix would fill the gaps of floats with NaN, not 0, from pandas 3."""
    from pandas._libs.sparse import IntIndex

    values.sum_duplicates()
    dtype, columns = pd.SparseDtype(values.dtype, 0), {}
    for place in range(len(features)):
        stored = slice(*values.indptr[place : place + 2])
        rows = IntIndex(len(samples), values.indices[stored], check_integrity=False)  # type: ignore[call-arg]
        columns[place] = pd.arrays.SparseArray(values.data[stored], sparse_index=rows, dtype=dtype)
    frame = pd.DataFrame(columns, index=samples, copy=False)
    frame.columns = features
    return frame


def _as_json(table: pd.DataFrame) -> dict[str, Any]:
    return {str(name): {"dtype": str(column.dtype), "values": column.tolist()} for name, column in table.items()}


def _from_json(columns: dict[str, Any], index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame(
        {name: pd.Series(column["values"], index=index, dtype=column["dtype"]) for name, column in columns.items()},
        index=index,
    )

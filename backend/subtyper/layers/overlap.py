"""Which samples each layer holds, once their ids are matched."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import Dataset, match_samples
from subtyper.formats.options import Reading
from subtyper.layers.info import MOST_LAYERS, LayerSize, Overlap, Pattern
from subtyper.prepare.selection import level_names

# With fewer samples in common, nothing ties a layer's neighbours to those of the others.
_FEWEST_SHARED = 3


def overlap(layers: Mapping[str, Dataset]) -> Overlap:
    """How the samples of several layers match. It reads no values.

    Args:
        layers: A Dataset for each layer, by name.

    Example:
        >>> overlap(examples.load("adrenocortical")).words
    """
    held = holdings(with_common_ids(layers))
    patterns = [Pattern(list(held.columns[list(has)]), int(count)) for has, count in held.value_counts().items()]  # type: ignore[call-overload]
    shared = held[held.sum(axis=1) > 1].sum()
    sizes = [LayerSize(name, *dataset.matrix.shape, int(shared[name])) for name, dataset in layers.items()]
    return Overlap(len(held), sizes, patterns, overlap_in_words(held), unconnected(held))


def with_common_ids(layers: Mapping[str, Dataset]) -> dict[str, Dataset]:
    if not 1 <= len(layers) <= MOST_LAYERS:
        raise InputError(f"There are {len(layers):,} layers. Give from 1 to {MOST_LAYERS}.", "bad_layers")
    if bad := [repr(name) for name in layers if not isinstance(name, str) or not name.strip() or ":" in name]:
        raise InputError(f"A layer's name must be some text without a colon, unlike {listed(bad)}.", "bad_layers")
    return {name: _renamed(layers[name], ids) for name, ids in match_samples(layers).items()}


def holdings(layers: Mapping[str, Dataset]) -> pd.DataFrame:
    """Samples x layers: whether the layer has the sample. Samples are in the order in which they first appear."""
    ids = pd.unique(np.concatenate([dataset.matrix.index.to_numpy(dtype=object) for dataset in layers.values()]))
    samples = pd.Index(ids, dtype=object, name="sample")
    return pd.DataFrame({name: samples.isin(dataset.matrix.index) for name, dataset in layers.items()}, samples)


def roster(layers: Mapping[str, Dataset]) -> Dataset:
    """The holdings as a Dataset, with the annotations of all the layers."""
    held = holdings(layers)
    names = pd.Index(held.columns, dtype=object, name="feature")
    return Dataset.of(
        held.to_numpy(dtype=float),
        _joint_annotations(layers, held.index),
        pd.DataFrame(index=names),
        feature_names=names.to_series(),
        controls=[],
        reading=joint_reading(layers),
    )


def joint_reading(layers: Mapping[str, Dataset]) -> Reading:
    files = dict.fromkeys(dataset.reading.file or name for name, dataset in layers.items())
    return Reading(file=listed(files, MOST_LAYERS), layout=f"{len(layers)} layers", cue="each layer has its own")


def overlap_in_words(held: pd.DataFrame) -> str:
    n_complete = int(held.all(axis=1).sum())
    if n_complete == len(held):
        return f"All {len(held):,} samples have every layer."
    lacking = (f"{count:,} lack{'s' * (count == 1)} {name}" for name, count in (~held).sum().items() if count)
    return f"{n_complete:,} of the {len(held):,} samples have every layer; {listed(lacking, MOST_LAYERS)}."


def unconnected(held: pd.DataFrame) -> str | None:
    """Why some layers cannot be tied to the others, if that is so."""
    tied = held.columns == held.sum().idxmax()
    for _ in held.columns:
        tied |= held[held.loc[:, tied].any(axis=1)].sum().to_numpy() >= _FEWEST_SHARED
    if tied.all():
        return None
    loose, first = held.columns[~tied][0], held.columns[tied][0]
    return (
        f"The layer {loose} shares fewer than {_FEWEST_SHARED} samples with {listed(held.columns[tied])}. Its ids are "
        f"like {listed(held.index[held[loose]][:3])}, and those of {first} like {listed(held.index[held[first]][:3])}. "
        "Give a sample the same id in every layer, and check that each was read the right way round."
    )


def _renamed(dataset: Dataset, ids: Mapping[str, str]) -> Dataset:
    if all(own == common for own, common in ids.items()):
        return dataset
    samples = pd.Index([ids[name] for name in dataset.matrix.index], dtype=object, name="sample")
    return replace(
        dataset,
        matrix=dataset.matrix.set_axis(samples),
        annotations=dataset.annotations.set_axis(samples),
        controls=[ids[name] for name in dataset.controls if name in ids],
    )


def _joint_annotations(layers: Mapping[str, Dataset], samples: pd.Index) -> pd.DataFrame:
    """Columns of one name become one, unless the layers disagree, as they do on each one's own batch."""
    columns: dict[str, pd.Series] = {}
    for name in dict.fromkeys(name for dataset in layers.values() for name in dataset.annotations.columns):
        each = {layer: dataset.annotations[name] for layer, dataset in layers.items() if name in dataset.annotations}
        known = pd.concat([column.dropna() for column in each.values()])
        is_first = ~known.index.duplicated()
        if len(set(zip(known.index, level_names(known), strict=True))) == is_first.sum():
            is_mixed = len({pd.api.types.is_numeric_dtype(column) for column in each.values()}) > 1
            columns[name] = (level_names(known) if is_mixed else known)[is_first]
        else:
            columns |= {f"{name} ({layer})": column for layer, column in each.items()}
    return pd.DataFrame({name: _over(column, samples) for name, column in columns.items()}, samples)


def _over(column: pd.Series, samples: pd.Index) -> pd.Series:
    column = column.reindex(samples)
    return column if pd.api.types.is_numeric_dtype(column) else column.astype(object).where(column.notna(), None)

"""Assigns new samples to the groups of a finished analysis."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subtyper.cluster.distances import Space
from subtyper.errors import InputError, Notice, listed
from subtyper.findings import Findings
from subtyper.formats import Dataset, read
from subtyper.numerics.arrays import Bools, Floats
from subtyper.numerics.threads import slices
from subtyper.predict.assignment import fit_assigner
from subtyper.predict.matching import count_known
from subtyper.predict.placement import Placed, Reference, place

SAMPLES_AT_ONCE = 1000
MOSTLY_SHARED = 0.8
"""An algorithm's own rule needs every feature, so it serves only while few have to be filled in."""


def predict(result: Findings, new: Any, k: int | None = None) -> pd.DataFrame:
    """cluster, confidence and unlike_any for each new sample, with `k` and `warnings` in `.attrs`."""
    k, dataset = result.checked_k(k), read_new(result, new)
    return assign(result, k, dataset, place(reference_of(result, k), dataset))


def reference_of(result: Findings, k: int) -> Reference:
    chosen = result.representatives
    return Reference(result.prepared, result.metric, result.matrix.iloc[chosen], result.grouping(k).labels[chosen])


def assign(result: Findings, k: int, dataset: Dataset, placed: Placed) -> pd.DataFrame:
    """The table of `predict`."""
    shares, unlike = chances(reference_of(result, k), placed)
    if (
        placed.shared.mean() >= MOSTLY_SHARED
        and (own := result.solution.assign(k, placed.values, result.metric)) is not None
    ):
        shares = own
    # Filled in from the analysis, a sample without values would look typical.
    unlike |= placed.missing[:, placed.shared].mean(axis=1) > max(0.5, result.recipe.max_missing)
    confidence = shares.max(axis=1) * (1 if placed.sureness is None else placed.sureness)
    return assignments(result, k, dataset.matrix.index, shares, confidence, unlike, placed.notices)


def chances(reference: Reference, placed: Placed) -> tuple[Floats, Bools]:
    """(n_new, n_groups) probabilities, and which samples are unlike any."""
    known, shared = reference.matrix.to_numpy(), placed.shared
    metric = reference.metric if shared.all() else reference.metric.take(shared, known)
    space, old = Space.of(np.vstack([known, placed.values])[:, shared], metric), slice(0, len(known))
    assigner = fit_assigner(space.between(old, old), reference.labels)
    shares, gaps = [], []
    for part in slices(len(placed.values), SAMPLES_AT_ONCE):
        distances = space.between(slice(len(known) + part.start, len(known) + part.stop), old)
        shares.append(assigner.probabilities(distances))
        gaps.append(distances.min(axis=1))
    return np.vstack(shares), assigner.unlike_any(np.concatenate(gaps), aligned=placed.sureness is not None)


def assignments(
    result: Findings,
    k: int,
    samples: pd.Index,
    shares: Floats,
    confidence: Floats,
    unlike: Bools,
    notices: list[Notice],
) -> pd.DataFrame:
    """Like an outlier of the analysis, a sample that is unlike any has a confidence of 0."""
    columns = {
        "cluster": shares.argmax(axis=1) + 1,
        "confidence": np.where(unlike, 0, confidence),
        "unlike_any": unlike,
    }
    table, notices = pd.DataFrame(columns, samples.rename("sample")), list(notices)
    if unlike.any():
        message = f"Unlike every group, or mostly missing: {listed(samples[unlike])}. Do not rely on their groups, "
        notices.append(Notice("unlike_any", message + "and check that the values are in the same units."))
    if result.k == 1:
        notices.append(Notice("no_groups", f"The analysis found no evidence of groups. These are its split into {k}."))
    table.attrs = {"k": k, "warnings": notices}
    return table


def read_new(result: Findings, source: Any, **options: Any) -> Dataset:
    """Unless told otherwise, reads a file the way round in which its features are those of the analysis."""
    if isinstance(source, Dataset):
        if options.get("annotations") is not None:
            raise InputError("A Dataset has been read already. Give the annotations to subtyper.read.")
        return source
    if not isinstance(source, str | Path | list) or options.get("samples_in"):
        return read(source, **options)
    before = result.provenance["reading"]
    options = {name: value for name in ("rank", "missing") if (value := before["options"][name])} | options
    dataset = read(source, **options | {"samples_in": before["samples_in"]})
    as_samples, as_features = (count_known(result.prepared, names) for names in dataset.matrix.axes)
    if as_samples > as_features:
        return read(source, **options | {"samples_in": "rows" if before["samples_in"] == "columns" else "columns"})
    return dataset

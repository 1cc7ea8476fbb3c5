"""Assigns new samples to the groups of a finished analysis."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subtyper.cluster.distances import Space
from subtyper.errors import InputError, Notice, listed
from subtyper.findings import Findings
from subtyper.formats import Dataset, read
from subtyper.numerics.threads import slices
from subtyper.predict.assignment import fit_assigner

SAMPLES_AT_ONCE = 1000


def predict(result: Findings, new: str | Path | Dataset | pd.DataFrame, k: int | None = None) -> pd.DataFrame:
    """cluster, confidence and unlike_any for each new sample, with notices in `.attrs["warnings"]`.

    The values must be raw, as those of the analysis were. By default k is that of the strongest split.
    """
    k = result.checked_k(k)
    dataset = new if isinstance(new, Dataset) else read_new(result, new)
    raw, unknown, notices = _matched(result, dataset)
    prepared = result.prepare(raw, dataset.annotations)
    measured, chosen = ~prepared.columns.isin(unknown), result.representatives
    known = result.matrix.to_numpy()[chosen]
    x = np.where(measured, prepared.to_numpy(), known.mean(axis=0))

    metric = result.metric if measured.all() else result.metric.take(measured, result.matrix.to_numpy())
    space = Space.of(np.vstack([known, x])[:, measured], metric)
    old = slice(0, len(known))
    assigner = fit_assigner(space.between(old, old), result.grouping(k).labels[chosen])
    shares, unlike = [], []
    for part in slices(len(x), SAMPLES_AT_ONCE):
        distances = space.between(np.arange(len(x))[part] + len(known), old)
        own = result.solution.assign(k, x[part], result.metric)
        shares.append(assigner.probabilities(distances) if own is None else own)
        unlike.append(assigner.unlike_any(distances))
    # Filled in from the analysis, a sample without values would look typical.
    empty = (raw[prepared.columns[measured]].isna().mean(axis=1) > max(0.5, result.recipe.max_missing)).to_numpy()
    table = pd.DataFrame(
        {
            "cluster": np.vstack(shares).argmax(axis=1) + 1,
            "confidence": np.vstack(shares).max(axis=1),
            "unlike_any": np.concatenate(unlike) | empty,
        },
        index=prepared.index.rename("sample"),
    )
    if table["unlike_any"].any():
        message = f"Unlike every group, or mostly missing: {listed(table.index[table['unlike_any']])}. Do not rely on "
        notices.append(Notice("unlike_any", message + "their groups, and check that the values are in the same units."))
    if result.k == 1:
        notices.append(Notice("no_groups", f"The analysis found no evidence of groups. These are its split into {k}."))
    table.attrs["warnings"] = notices
    return table


def read_new(result: Findings, source: str | Path | pd.DataFrame, **options: Any) -> Dataset:
    """Unless told otherwise, reads a file the way round in which its features are those of the analysis."""
    if isinstance(source, pd.DataFrame) or options.get("samples_in"):
        return read(source, **options)
    before = result.provenance["reading"]
    options = {name: value for name in ("rank", "missing") if (value := before["options"][name])} | options
    dataset = read(source, **options | {"samples_in": before["samples_in"]})
    if (
        dataset.matrix.index.isin(result.input_features).sum()
        > dataset.matrix.columns.isin(result.input_features).sum()
    ):
        return read(source, **options | {"samples_in": "rows" if before["samples_in"] == "columns" else "columns"})
    return dataset


def _matched(result: Findings, dataset: Dataset) -> tuple[pd.DataFrame, pd.Index, list[Notice]]:
    """The new values under the analysis's features, and the features that nothing is known about."""
    wanted = result.input_features
    # The reader sets aside a column such as "age", which the analysis may have been told to cluster on.
    aside = dataset.annotations.select_dtypes("number")
    values = dataset.matrix.join(aside[aside.columns.intersection(wanted).difference(dataset.matrix.columns)])
    given = values.columns
    absent = wanted.difference(given, sort=False)
    # A list of mutations names only the genes that were hit, and a table of counts often omits what was never seen.
    zeros = absent[:0]
    if dataset.reading.layout in ("MAF", "cBioPortal study"):
        zeros = absent
    elif result.kind in ("counts", "proportions"):
        zeros = absent[result.detected[absent].mean() < 0.5]
    unknown = absent.difference(zeros, sort=False)
    lost = result.variance_shares[result.matrix.columns.isin(unknown)].sum()
    if lost > 0.5 or len(absent) == len(wanted):
        raise InputError(
            f"The new samples lack {len(absent):,} of the {len(wanted):,} features of the analysis, and with them most "
            f"of what it clustered on: {listed(absent)}. Their features are {listed(given)}. Use the same names.",
            "features_unmatched",
        )
    notices = [
        Notice("features_absent", f"The new samples lack {len(names):,} of the features, {treated}: {listed(names)}.")
        for names, treated in ((unknown, "which did not count"), (zeros, "taken as zero"))
        if len(names)
    ]
    raw = values.reindex(columns=wanted)
    raw[zeros] = 0.0
    return raw, unknown, [*(each for each in dataset.reading.notices if each.code != "numeric_annotations"), *notices]

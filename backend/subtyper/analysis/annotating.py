"""Writes the groups into a user's own table of samples, such as an AnnData's obs."""

import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.findings import Findings
from subtyper.formats.matching import matches


def write_groups(result: Findings, samples: pd.DataFrame, key: str, k: int) -> None:
    labels, ids = result.labels(k), samples.index.astype(str)
    # A replicate is in the group of its specimen.
    owners = result.replicates.distances["specimen"] if result.replicates else labels.index.to_series()
    analysed = owners.reindex(ids.map(matches(ids, owners.index)))
    if analysed.isna().all():
        message = f"No id matches the analysis. These are {listed(ids, 3)}, and its own are {listed(owners.index, 3)}."
        raise InputError(message, "annotations_unmatched")
    codes = labels.reindex(analysed).fillna(0).to_numpy(dtype=int) - 1
    samples[key] = pd.Categorical.from_codes(codes, pd.Index(result.display.group_titles(k)))
    samples[f"{key}_confidence"] = result.confidence(k).reindex(analysed).to_numpy() if k > 1 else float("nan")

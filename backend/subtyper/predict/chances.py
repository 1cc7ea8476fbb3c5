"""Each new sample's chances of being in each group, and the table that is made of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.cluster.distances import Space
from subtyper.errors import Notice, listed
from subtyper.findings import Findings
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Bools, Floats
from subtyper.numerics.threads import slices
from subtyper.predict.assignment import fit_assigner
from subtyper.predict.placement import Placed, Reference

SAMPLES_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Assigned:
    """New samples beside the known ones."""

    new: Dataset
    reference: Reference
    placed: Placed
    table: pd.DataFrame
    """As `predict` gives it."""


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

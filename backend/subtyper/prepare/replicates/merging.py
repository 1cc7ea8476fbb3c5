"""Replicates reduced to one profile for each specimen."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from subtyper.errors import InputError, Notice, listed
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.threads import parallel
from subtyper.options.spec import Spec, named
from subtyper.prepare.replicates.reduction import GRAPH_REDUCTIONS, MAX_GRAPH_FEATURES, reduce
from subtyper.prepare.replicates.specimens import FEWEST_HINTED, Specimens
from subtyper.steps import Step

FORMAT = 1
FAR = 3.0  # times the median distance of a replicate from its specimen
_FEWEST_TO_OUTVOTE = 3  # replicates; of two, no median can tell which is the bad one

REDUCTION_NAMES = {
    "geometric-median": "geometric median",
    "pca": "first principal component",
    "cmds": "classical scaling",
    "laplacian": "Laplacian eigenmap",
    "lle": "locally linear embedding",
}


@dataclass(frozen=True)
class Replicates:
    """How the samples were merged. `distances` has a row for each: its specimen, its distance from it, and `far`."""

    distances: pd.DataFrame

    def store(self, folder: Path) -> None:
        record = {
            "format": FORMAT,
            "distances": self.distances.reset_index().to_dict("list"),
        }
        (folder / "replicates.json").write_text(json.dumps(record), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path) -> "Replicates":
        record = json.loads((folder / "replicates.json").read_text(encoding="utf-8"))
        return Replicates(pd.DataFrame(record["distances"]).set_index("sample"))


@dataclass(frozen=True)
class Reduced(Replicates):
    """With the specimens' profiles and annotations, which a Result keeps as its own."""

    profiles: pd.DataFrame
    annotations: pd.DataFrame
    steps: list[Step]
    notices: list[Notice]


def mask_dropouts(values: Floats, specimens: Specimens) -> Floats:
    """Raw values (n, d), with NaN for a zero where at least half of the specimen's replicates detect the feature.

    On a log scale such a zero is a gross error. Scattered over most replicates, they defeat even the geometric median.
    """
    if (values < 0).any() or not ((values > 0) & (values != 1)).any():
        return values
    masked = values.copy()
    for rows in _members(specimens.by_sample).values():
        block = values[rows]
        masked[rows] = np.where((block == 0) & (2 * (block > 0).sum(axis=0) >= len(rows)), np.nan, block)
    return masked


def reduce_replicates(
    profiles: pd.DataFrame, missing: Bools, annotations: pd.DataFrame, specimens: Specimens, spec: Spec
) -> Reduced:
    """Merge prepared profiles. `missing` marks the cells that were imputed. Specimens come in order of appearance."""
    if spec.reduction in GRAPH_REDUCTIONS and profiles.shape[1] > MAX_GRAPH_FEATURES:
        raise InputError(
            f"The {spec.reduction} reduction takes at most {MAX_GRAPH_FEATURES:,} features, and there are "
            f"{profiles.shape[1]:,}. Choose another reduction, or fewer features with {named('keep_features')}.",
            "too_large",
        )
    by_sample = specimens.by_sample.loc[profiles.index]
    members, values, by_name = _members(by_sample), profiles.to_numpy(), profiles.columns.argsort()
    reduced, distances = np.empty((len(members), values.shape[1])), np.empty(len(values))

    def merge(item: tuple[int, Ints]) -> None:
        position, rows = item
        cells = np.ix_(rows, by_name)
        block = _filled(values[cells].astype(np.float64), missing[cells])
        reduced[position, by_name] = profile = reduce(block, spec.reduction)
        distances[rows] = np.linalg.norm(block - profile, axis=1)

    parallel(merge, enumerate(members.values()))
    sizes = by_sample.map(by_sample.value_counts()).to_numpy()
    usual = np.median(distances[sizes > 1]) if sizes.max() > 1 else 0.0
    far = (distances > FAR * usual) & (usual > 0)
    table = pd.DataFrame({"specimen": by_sample, "distance": distances, "far": far}).rename_axis("sample")

    names = pd.Index(list(members), dtype=object, name=profiles.index.name)
    grouped = annotations.loc[profiles.index].groupby(by_sample)
    shared = [column for column in annotations.columns if grouped[column].nunique().max() <= 1]
    return Reduced(
        distances=table,
        steps=_steps(specimens, spec, len(members), sizes, bool(missing.any())),
        notices=_notices(specimens, spec, table, sizes),
        profiles=pd.DataFrame(reduced, index=names, columns=profiles.columns),
        annotations=grouped[shared].first().reindex(names),
    )


def _members(by_sample: "pd.Series[str]") -> dict[str, Ints]:
    """Each specimen's rows, sorted by name so that the order in the file changes no rounding."""
    rows: dict[str, list[int]] = {specimen: [] for specimen in by_sample}
    specimens = by_sample.to_numpy()
    for row in by_sample.index.argsort().tolist():
        rows[specimens[row]].append(row)
    return {specimen: np.array(each) for specimen, each in rows.items()}


def _filled(block: Floats, missing: Bools) -> Floats:
    """Where at least half of the replicates have a value, their median is a better guess than any imputation."""
    gaps = missing.sum(axis=0)
    mend = (gaps > 0) & (2 * gaps <= len(block))
    if mend.any():
        medians = np.nanmedian(np.where(missing[:, mend], np.nan, block[:, mend]), axis=0)
        block[:, mend] = np.where(missing[:, mend], medians, block[:, mend])
    return block


def _steps(specimens: Specimens, spec: Spec, count: int, sizes: Ints, gaps: bool) -> list[Step]:
    each = f"{sizes.min()} to {sizes.max()}" if sizes.min() < sizes.max() else f"{sizes.max()}"
    words = (
        f"Merged the {len(sizes):,} samples into {count:,} specimens, taking those that share {specimens.source} as "
        f"replicates ({each} each), by their {REDUCTION_NAMES.get(spec.reduction, spec.reduction)}."
    )
    steps = [Step("replicates", words, ("mwa",))]
    if gaps:
        words = "Filled a specimen's gaps with its replicates' median, where at least half of them had a value."
        steps.append(Step("replicates", words))
    if (sizes < _FEWEST_TO_OUTVOTE).any():
        steps.append(Step("reason", "A specimen with fewer than three replicates has no protection against a bad one."))
    return steps


def _notices(specimens: Specimens, spec: Spec, table: pd.DataFrame, sizes: Ints) -> list[Notice]:
    notices = []
    few = spec.method == spec.replicates == "auto" and table["specimen"].nunique() < FEWEST_HINTED
    if few or not specimens.stated:
        first = table["specimen"][sizes > 1].min()
        example = listed(sorted(table.index[table["specimen"] == first]))
        message = (
            f"Samples that share {specimens.source}, such as {example}, "
            "resemble each other, and were merged as replicates. If they are separate samples, set replicates to none."
        )
        notices.append(Notice("replicates_guessed", message))
    if sizes.max() == 1:
        notices.append(Notice("no_replicates", f"No two samples share {specimens.source}, so none were merged."))
    if table["far"].any():
        robust = spec.reduction in ("geometric-median", "median")
        message = (
            f"Replicates that lie far from their specimen: {listed(sorted(table.index[table['far']]))}. "
            + ("The median resists them unless half of a specimen's replicates are bad. " if robust else "")
            + f"To leave them out, list them under {named('drop_samples')}."
        )
        notices.append(Notice("far_replicates", message))
    return notices

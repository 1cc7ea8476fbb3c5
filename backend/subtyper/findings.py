"""A finished analysis. Everything at every k is in it, or follows from it without a new run."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from subtyper.cluster.consensus.scan import Consensus, clustering_of
from subtyper.cluster.fuzzy.scan import FuzzyScan
from subtyper.cluster.hierarchical.trees import sample_tree
from subtyper.cluster.indices import silhouettes_from
from subtyper.cluster.ordination import Ordination, principal_components, principal_coordinates
from subtyper.cluster.scores import WeightingComparison
from subtyper.describe.grouping import Cohort, Grouping
from subtyper.errors import InputError, Notice
from subtyper.evidence.nuisances import nuisance_notices
from subtyper.numerics.arrays import Floats, Ints
from subtyper.options.kinds import Kind
from subtyper.options.recipe import gaps_are_unknown
from subtyper.options.spec import Spec
from subtyper.prepare.prepared import Profiles
from subtyper.prepare.replicates.merging import Replicates

FORMAT = 1
MOST_SAMPLES_DRAWN = 3000
_MOST_LEAVES = 20_000


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """Samples are in the order of the input. Without a k, `labels` uses `k` and everything else `best_k`."""

    spec: Spec
    k: int
    """The number of groups: 1 where the data show none, unless the spec fixed it."""
    best_k: int
    """The strongest split into two or more, whatever the verdict."""
    p_value: float | None
    verdict: str
    supported: list[int]
    outliers: list[str]
    table: pd.DataFrame
    steps: list[str]
    warnings: list[Notice]
    provenance: dict[str, Any]
    effective_features: float
    weighting_comparison: WeightingComparison | None
    prepared: Profiles
    scan: Consensus | FuzzyScan

    @property
    def ks(self) -> list[int]:
        return self.table.index.tolist()

    @property
    def recipe(self) -> Spec:
        """The spec with every automatic choice made."""
        return self.prepared.preparation.recipe

    @property
    def kind(self) -> Kind:
        return self.prepared.preparation.kind

    @property
    def is_fuzzy(self) -> bool:
        return self.fuzzy is not None

    @property
    def fuzzy(self) -> FuzzyScan | None:
        return self.scan if isinstance(self.scan, FuzzyScan) else None

    @property
    def replicates(self) -> Replicates | None:
        return self.prepared.replicates

    @property
    def profiles(self) -> pd.DataFrame:
        """The prepared values of every feature that passed the filters."""
        return self.prepared.data.matrix

    @cached_property
    def matrix(self) -> pd.DataFrame:
        """What was clustered, before weighting."""
        clustered = self.feature_weights.index
        return self.profiles if len(clustered) == self.profiles.shape[1] else self.profiles[clustered]

    @property
    def feature_weights(self) -> "pd.Series[float]":
        return self.prepared.weights

    @property
    def input_features(self) -> pd.Index:
        return self.profiles.columns

    @property
    def feature_names(self) -> "pd.Series[str]":
        return self.prepared.data.feature_names

    @property
    def annotations(self) -> pd.DataFrame:
        return self.prepared.data.annotations

    @property
    def detected(self) -> pd.DataFrame:
        """Where the input was neither zero nor missing."""
        return pd.DataFrame(self.prepared.detected, self.profiles.index, self.profiles.columns, copy=False)

    @property
    def depth(self) -> "pd.Series[float]":
        return self._by_sample(self.prepared.depth, "depth")

    def labels(self, k: int | None = None) -> "pd.Series[int]":
        """Each sample's cluster; 1 is the largest."""
        k = self.k if k is None else k
        if k == 1:
            return self._by_sample(np.ones(len(self.profiles), np.int64), "cluster")
        if isinstance(self.scan, FuzzyScan):
            return self._by_sample(self.scan.fits[self.checked_k(k)].labels + 1, "cluster")
        return self._by_sample(
            self.scan.at(self.checked_k(k))["labels"][self.scan.point_of_sample].astype(int) + 1, "cluster"
        )

    def memberships(self, k: int | None = None) -> pd.DataFrame:
        """Samples x clusters, each row summing to 1. For a consensus, the item consensus as shares."""
        k = self.checked_k(k)
        if isinstance(self.scan, FuzzyScan):
            return self._by_cluster(self.scan.fits[k].memberships)
        own = self.labels(k).to_numpy()[:, None] == np.arange(1, k + 1)
        shares = self.item_consensus(k).to_numpy(copy=True)
        shares[np.isnan(shares)] = 1 - np.nanmax(shares, axis=1)[np.isnan(shares).any(axis=1)]
        shares[own & ~shares.any(axis=1, keepdims=True)] = 1
        return self._by_cluster(shares / shares.sum(axis=1, keepdims=True))

    def confidence(self, k: int | None = None) -> "pd.Series[float]":
        """From 0 to 1: a sample's membership of, or mean consensus with, its own cluster. An outlier has 0."""
        k = self.checked_k(k)
        scores = self.memberships(k) if self.is_fuzzy else self.item_consensus(k)
        own = np.nan_to_num(scores.to_numpy()[np.arange(len(scores)), self.labels(k).to_numpy() - 1])
        return self._by_sample(np.where(scores.index.isin(self.outliers), 0, own), "confidence")

    def consensus(self, k: int | None = None) -> pd.DataFrame:
        """Samples x samples: the share of their common draws in which two samples were clustered together."""
        everyone, names = np.arange(len(self.profiles)), self.profiles.index
        return pd.DataFrame(self.consensus_window(k, everyone, everyone), names, names, copy=False)

    def consensus_window(self, k: int | None, rows: Ints, columns: Ints) -> Floats:
        scan = self._consensus()
        return scan.votes.consensus(self.checked_k(k), scan.point_of_sample[rows], scan.point_of_sample[columns])

    def cdf(self, k: int | None = None) -> "pd.Series[float]":
        shares = self._consensus().at(self.checked_k(k))["cdf"]
        return pd.Series(shares, pd.Index(np.arange(len(shares)) / (len(shares) - 1), name="consensus"), name="cdf")

    def item_consensus(self, k: int | None = None) -> pd.DataFrame:
        """Samples x clusters: the mean consensus with the cluster's other members; NaN where there are none."""
        k, scan = self.checked_k(k), self._consensus()
        return self._by_cluster(scan.at(k)["item"][scan.point_of_sample, :k].astype(np.float64))

    def cluster_consensus(self, k: int | None = None) -> "pd.Series[float]":
        """The mean consensus inside each cluster; NaN for a singleton."""
        item = self.item_consensus(k)
        own = self.labels(self.checked_k(k)).to_numpy()[:, None] == item.columns.to_numpy()
        return item.where(own).mean().rename("consensus")

    def tree(self, k: int | None = None) -> Floats | None:
        """SciPy's linkage matrix for the average-linkage tree of 1 - consensus."""
        k = self.checked_k(k)
        if isinstance(self.scan, FuzzyScan) or len(self.profiles) > _MOST_LEAVES:
            return None
        return sample_tree(self.scan.at(k)["merges"], self.scan.at(k)["heights"], self.scan.point_of_sample)

    def order(self, k: int | None = None) -> Ints:
        """Positions of the samples for a heatmap, with each cluster in one piece."""
        from scipy.cluster.hierarchy import leaves_list

        k = self.checked_k(k)
        if (tree := self.tree(k)) is None:
            return np.lexsort([-self.confidence(k).to_numpy(), self.labels(k).to_numpy()])
        return leaves_list(tree).astype(np.int64)

    def prepare(self, frame: pd.DataFrame, annotations: pd.DataFrame | None = None) -> pd.DataFrame:
        """New samples, as read, prepared as the analysed ones were. Absent features count as missing."""
        features, preparation = self.input_features[self.prepared.columns], self.prepared.preparation
        x = np.array(frame.reindex(columns=features), dtype=np.float64, order="C")
        preparation.transform(x, pd.DataFrame(index=frame.index) if annotations is None else annotations)
        preparation.scale(x)
        return pd.DataFrame(x, frame.index, features)[self.matrix.columns]

    @cached_property
    def cohort(self) -> Cohort:
        data, binary = self.prepared.data, self.kind == "binary" or self.recipe.transform == "presence"
        unmeasured = self.prepared.missing if gaps_are_unknown(self.recipe) else None
        units = np.arange(len(data.matrix))
        return Cohort(
            data.matrix,
            data.annotations,
            data.feature_names,
            data.features,
            self.prepared.detected,
            unmeasured,
            binary,
            units,
        )

    def grouping(self, k: int | None = None) -> Grouping:
        return self._groupings[self.checked_k(k)]

    @cached_property
    def _groupings(self) -> dict[int, Grouping]:
        return {k: Grouping(self.cohort, self.labels(k).to_numpy(dtype=int) - 1) for k in self.ks}

    def nuisances(self, k: int | None = None) -> list[Notice]:
        return nuisance_notices(self.grouping(k), self.recipe, self.kind, self.depth)

    @cached_property
    def representatives(self) -> Ints:
        """Positions of all the samples or, in a large cohort, of an even spread with some of each group at each k."""
        if len(self.profiles) <= MOST_SAMPLES_DRAWN:
            return np.arange(len(self.profiles))
        order = self.order(self.best_k)
        firsts = [np.unique(self.grouping(k).labels[order], return_index=True)[1] for k in self.ks]
        return np.unique(
            order[np.concatenate([np.linspace(0, len(order) - 1, MOST_SAMPLES_DRAWN).astype(int), *firsts])]
        )

    @cached_property
    def ordination(self) -> Ordination:
        """Of the representatives."""
        x, weights = self.matrix.to_numpy()[self.representatives], self.feature_weights.to_numpy()
        if self.recipe.distance == "euclidean":
            return principal_components(x * weights)
        return principal_coordinates(clustering_of(self.recipe).space(x, weights).pairwise())

    @cached_property
    def silhouette_widths(self) -> dict[int, Floats]:
        """For each k, of the representatives."""
        chosen = self.representatives
        labelings = np.array([self.grouping(k).labels[chosen] for k in self.ks])
        distances = clustering_of(self.recipe).space(self.matrix.to_numpy()[chosen], None).pairwise()
        return dict(zip(self.ks, silhouettes_from(distances.__getitem__, labelings), strict=True))

    @cached_property
    def variance_shares(self) -> Floats:
        """Each clustered feature's share of the weighted variance."""
        weights = self.feature_weights.to_numpy() ** (1 if self.recipe.algorithm == "fcm" else 2)
        variances: Floats = self.matrix.to_numpy().var(axis=0) * weights
        return variances / float(variances.sum())

    def summary(self) -> dict[str, Any]:
        """The contents of result.json."""
        names = "k", "best_k", "p_value", "verdict", "supported", "outliers", "ks", "steps", "kind", "is_fuzzy"
        return {
            "format": FORMAT,
            **{name: getattr(self, name) for name in names},
            "n_samples": len(self.profiles),
            "n_features": len(self.feature_weights),
            "effective_features": self.effective_features,
            "sizes": {str(k): np.bincount(self.labels(k), minlength=k + 1)[1:].tolist() for k in self.ks},
            "table": json_rows(self.table),
            "warnings": [asdict(warning) for warning in self.warnings],
            "spec": self.spec.model_dump(mode="json"),
            "recipe": self.recipe.model_dump(mode="json"),
            "provenance": self.provenance,
        }

    def checked_k(self, k: int | None) -> int:
        """k, or `best_k` for None; an InputError if the analysis did not cover it."""
        if k is not None and k not in self.ks:
            span = f"{self.ks[0]} to {self.ks[-1]}" if len(self.ks) > 1 else f"only {self.ks[0]}"
            raise InputError(f"k is {k}, but this analysis has k = {span}.", "bad_k")
        return self.best_k if k is None else int(k)

    def _consensus(self) -> Consensus:
        if isinstance(self.scan, FuzzyScan):
            raise InputError("A fuzzy analysis has memberships, and no consensus matrix.", "not_found")
        return self.scan

    def _by_sample(self, values: Any, name: str) -> "pd.Series[Any]":
        return pd.Series(values, self.profiles.index, name=name)

    def _by_cluster(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self.profiles.index, pd.RangeIndex(1, values.shape[1] + 1, name="cluster"))


def json_rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """For JSON, which has null where a value is undefined."""
    rows = table.reset_index().to_dict("records")
    return [{name: value if np.isfinite(value) else None for name, value in row.items()} for row in rows]

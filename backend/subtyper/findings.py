"""A finished analysis. Everything at every k is in it, or follows from it without a new run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from subtyper.cluster.agreement import MethodAgreement
from subtyper.cluster.consensus.scan import Consensus
from subtyper.cluster.distances import Space
from subtyper.cluster.fuzzy.scan import FuzzyScan
from subtyper.cluster.indices import silhouettes_from
from subtyper.cluster.metric import Metric
from subtyper.cluster.ordination import Ordination, principal_components, principal_coordinates
from subtyper.cluster.scores import WeightingComparison
from subtyper.cluster.solution import Solution
from subtyper.describe.grouping import Cohort, Grouping
from subtyper.describe.identifiers import find_identifiers
from subtyper.describe.validation import Validation
from subtyper.errors import InputError, Notice
from subtyper.evidence.judgement import Judgement, Outcome
from subtyper.evidence.nuisances import nuisance_notices
from subtyper.layers.contributions import contributions
from subtyper.layers.fusion import Fusion
from subtyper.layers.joint import fusion_of
from subtyper.layers.overlap import holdings
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.blocks import dense
from subtyper.options.display import Display
from subtyper.options.kinds import Kind
from subtyper.options.recipe import Recipe
from subtyper.options.spec import Spec
from subtyper.prepare.prepared import Prepared
from subtyper.prepare.replicates.merging import Replicates
from subtyper.prepare.weights.frequency import effective_features
from subtyper.steps import Step

FORMAT = 2
MOST_SAMPLES_DRAWN = 3000
_SUMMARISED = "outcome", "k", "best_k", "p_value", "verdict", "supported", "outliers", "ks", "steps", "kind", "is_fuzzy"


@dataclass(frozen=True, eq=False, repr=False)
class Findings:
    """Samples are in the order of the input. Without a k, `labels` uses `k` and everything else `best_k`."""

    spec: Spec
    """The options that were asked for."""
    k: int
    """The number of groups: 1 where the data show none, unless the spec fixed it."""
    best_k: int
    """The strongest split into two or more, whatever the verdict."""
    p_value: float | None
    """Of the test against data without groups; None if it was skipped."""
    verdict: str
    """The answer, in a sentence or two."""
    supported: list[int]
    """The numbers of groups that are well supported."""
    outliers: list[str]
    """The samples that were set aside from the test, as unlike all the others."""
    table: pd.DataFrame
    """A row of scores and evidence for each k."""
    record: list[Step]
    warnings: list[Notice]
    """What deserves a second look. Each has a `code` and a `message`."""
    provenance: dict[str, Any]
    """The versions, the seed, and the input's hash and reading."""
    weighting_comparison: WeightingComparison | None
    prepared: Prepared
    solution: Solution
    judgement: Judgement = field(default_factory=Judgement)
    display: Display = field(default_factory=Display)
    agreement: MethodAgreement | None = None
    """What other methods found, once `with_agreement` has asked them."""
    validations: Mapping[str, Validation] = field(default_factory=dict)
    """The second cohorts that `with_validations` added, by name."""
    predictions: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    """The new samples that `with_predictions` added, by name."""

    def displayed(self, display: Display | None = None, **changes: Any) -> Self:
        """The same analysis, shown another way in every figure, table and file.

        Args:
            display: A whole `Display`, in place of this result's.
            **changes: Its fields: `hidden`, `identifiers`, `names`, `survival`, `adjust_for` and `gene_sets`.

        Returns:
            A result with that display. This one is unchanged.

        Example:
            >>> result.displayed(hidden=["diagnosis"], adjust_for=["age"]).save("to-share")
        """
        shown = replace(self, display=(display or self.display).changed(**changes))
        if changes.get("hidden") or changes.get("identifiers"):
            shown.display.check_annotations(self.annotation_names)
        kept = {
            "coordinates",
            "metric",
            "representatives",
            "ordination",
            "silhouette_widths",
            "variance_shares",
        }
        if dict(shown.display) | {"names": None} == dict(self.display) | {"names": None}:
            kept |= {"cohort", "_groupings"}
        vars(shown).update({name: value for name, value in vars(self).items() if name in kept})
        return shown

    @property
    def annotation_names(self) -> list[str]:
        """Of every annotation that a file could carry."""
        elsewhere = [name for check in self.validations.values() for name in check.annotations.columns]
        return [*self.annotations.columns, *elsewhere, *self.spec.keep_where, *self.spec.drop_where]

    @property
    def outcome(self) -> Outcome:
        """One of "groups", "continuum", "confounded" (the groups follow something technical) and "none"."""
        return self.judgement.outcome

    @property
    def gradient(self) -> "pd.Series[float] | None":
        """Each sample's place along the gradient, from 0 to 1, if there is one."""
        found = self.judgement.gradient
        return None if found is None else self._by_sample(found.places, "gradient")

    def evidence_at(self, k: int | None = None) -> str:
        """That k's own evidence, in words."""
        return self.judgement.by_k.get(self.checked_k(k), "")

    def p_value_at(self, k: int | None = None) -> float | None:
        """That k's own p-value; None if it was not tested."""
        p_value = self.table["p_value"][self.checked_k(k)] if "p_value" in self.table else np.nan
        return None if np.isnan(p_value) else float(p_value)

    @property
    def steps(self) -> list[str]:
        """What was chosen, done and why."""
        return [step.words for step in self.record]

    @property
    def ks(self) -> list[int]:
        """The numbers of groups that were tried."""
        return self.table.index.tolist()

    @property
    def recipe(self) -> Recipe:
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
        return self.solution if isinstance(self.solution, FuzzyScan) else None

    @property
    def replicates(self) -> Replicates | None:
        return self.prepared.replicates

    @property
    def profiles(self) -> pd.DataFrame:
        """The prepared values of every feature that passed the filters."""
        return self.prepared.data.matrix

    @property
    def matrix(self) -> pd.DataFrame:
        """What was clustered, before weighting."""
        return self.prepared.matrix

    @cached_property
    def coordinates(self) -> Floats:
        """The rows that `metric` is between: those of `matrix` or, for layers, of their fusion."""
        if self.fusion is None:
            return self.matrix.to_numpy()
        return self.fusion.coordinates[self.fusion.samples.get_indexer(self.profiles.index)]

    @property
    def fusion(self) -> Fusion | None:
        return fusion_of(self.prepared)

    @property
    def layers(self) -> pd.DataFrame:
        """What each layer adds to the groups at `best_k`: see `layers_at`."""
        return self.layers_at(None)

    def layers_at(self, k: int | None) -> pd.DataFrame:
        """What each layer adds to the joint groups.

        Args:
            k: The number of groups.

        Returns:
            A row for each layer, and none for a single table. It has the samples, the features that were clustered, its
            share of the joint distance, the agreement of its own groups with the joint ones, the same for the groups
            without it, how much of it the joint groups have explained, and whether it carries them.

        Example:
            >>> result.layers_at(2)
        """
        return contributions(self.fusion, self.labels(self.checked_k(k)) - 1)

    @property
    def holdings(self) -> pd.DataFrame:
        """Samples x layers: whether the layer has the sample."""
        layers = {name: layer.prepared.data for name, layer in self.fusion.layers.items()} if self.fusion else {}
        return holdings(layers) if layers else self.profiles[[]]

    @property
    def feature_weights(self) -> "pd.Series[float]":
        """The weight of each clustered feature."""
        return self.prepared.weights

    @property
    def input_features(self) -> pd.Index:
        return self.profiles.columns

    @property
    def feature_names(self) -> "pd.Series[str]":
        return self.prepared.data.feature_names

    @property
    def annotations(self) -> pd.DataFrame:
        """A row for each analysed sample."""
        return self.prepared.data.annotations

    @property
    def detected(self) -> pd.DataFrame:
        """Where the input was neither zero nor missing."""
        return pd.DataFrame(dense(self.prepared.detected), self.profiles.index, self.profiles.columns, copy=False)

    @property
    def depth(self) -> "pd.Series[float]":
        return self._by_sample(self.prepared.depth, "depth")

    def labels(self, k: int | None = None) -> "pd.Series[int]":
        """Each sample's cluster; 1 is the largest."""
        k = self.k if k is None else k
        if k == 1:
            return self._by_sample(np.ones(len(self.profiles), np.int64), "cluster")
        return self._by_sample(self.solution.labels(self.checked_k(k)) + 1, "cluster")

    def memberships(self, k: int | None = None) -> pd.DataFrame:
        """Samples x clusters, each row summing to 1. For a consensus, the item consensus as shares."""
        return self._by_cluster(self.solution.memberships(self.checked_k(k)))

    def confidence(self, k: int | None = None) -> "pd.Series[float]":
        """From 0 to 1: a sample's membership of, or mean consensus with, its own cluster. An outlier has 0."""
        own = self.solution.confidence(self.checked_k(k))
        return self._by_sample(np.where(self.profiles.index.isin(self.outliers), 0, own), "confidence")

    def consensus(self, k: int | None = None) -> pd.DataFrame:
        """Samples x samples: the share of their common draws in which two samples were clustered together."""
        everyone, names = np.arange(len(self.profiles)), self.profiles.index
        return pd.DataFrame(self.consensus_window(k, everyone, everyone), names, names, copy=False)

    def consensus_window(self, k: int | None, rows: Ints, columns: Ints) -> Floats:
        return self._consensus().window(self.checked_k(k), rows, columns)

    def cdf(self, k: int | None = None) -> "pd.Series[float]":
        """The share of pairs of samples at or below each consensus."""
        shares = self._consensus().at(self.checked_k(k))["cdf"]
        return pd.Series(shares, pd.Index(np.arange(len(shares)) / (len(shares) - 1), name="consensus"), name="cdf")

    def item_consensus(self, k: int | None = None) -> pd.DataFrame:
        """Samples x clusters: the mean consensus with the cluster's other members; NaN where there are none."""
        return self._by_cluster(self._consensus().item_consensus(self.checked_k(k)))

    def cluster_consensus(self, k: int | None = None) -> "pd.Series[float]":
        """The mean consensus inside each cluster; NaN for a singleton."""
        item = self.item_consensus(k)
        own = self.labels(self.checked_k(k)).to_numpy()[:, None] == item.columns.to_numpy()
        return item.where(own).mean().rename("consensus")

    def tree(self, k: int | None = None) -> Floats | None:
        """SciPy's linkage matrix for the average-linkage tree of 1 - consensus."""
        return self.solution.tree(self.checked_k(k))

    def order(self, k: int | None = None) -> Ints:
        """Positions of the samples for a heatmap, with each cluster in one piece."""
        from scipy.cluster.hierarchy import leaves_list

        k = self.checked_k(k)
        if (tree := self.tree(k)) is None:
            return np.lexsort([-self.confidence(k).to_numpy(), self.labels(k).to_numpy()])
        return leaves_list(tree).astype(np.int64)

    def prepare(self, frame: pd.DataFrame, annotations: pd.DataFrame | None = None) -> pd.DataFrame:
        """New samples, as read, prepared as the analysed ones were. Absent features count as missing."""
        if self.fusion:
            raise InputError("Each layer is prepared on its own. To assign new samples, use predict.", "bad_layers")
        annotations = pd.DataFrame(index=frame.index) if annotations is None else annotations
        x = self.prepared.preparation.apply(frame.reindex(columns=self.input_features).to_numpy(float), annotations)
        return pd.DataFrame(x, frame.index, self.input_features)[self.matrix.columns]

    @cached_property
    def metric(self) -> Metric:
        weights = None if self.recipe.weights == "none" else self.feature_weights.to_numpy()
        return Metric.fit(self.coordinates, self.recipe, weights)

    @cached_property
    def cohort(self) -> Cohort:
        data, binary = self.prepared.data, self.kind == "binary" or self.recipe.transform == "presence"
        withheld = {*find_identifiers(data.annotations)} - {*self.display.identifiers} | {*self.display.hidden}
        return Cohort(
            data.matrix,
            data.annotations.drop(columns=list(withheld), errors="ignore"),
            data.feature_names,
            data.features,
            self.prepared.detected,
            self.prepared.unmeasured,
            binary,
            self.prepared.units,
            choices=self.display,
            sparse=data.values if data.is_sparse else None,
        )

    @cached_property
    def shown_validations(self) -> dict[str, Validation]:
        return {name: check.shown(self.display) for name, check in self.validations.items()}

    def grouping(self, k: int | None = None) -> Grouping:
        return self._groupings[self.checked_k(k)]

    @cached_property
    def _groupings(self) -> dict[int, Grouping]:
        return {k: Grouping(self.cohort, self.solution.labels(k).astype(int)) for k in self.ks}

    def nuisances(self, k: int | None = None) -> list[Notice]:
        return nuisance_notices(self.grouping(k), self.prepared)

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
        x = self.coordinates[self.representatives]
        if self.metric.is_euclidean:
            return principal_components(self.metric.embed(x))
        return principal_coordinates(Space.of(x, self.metric).pairwise())

    @cached_property
    def silhouette_widths(self) -> dict[int, Floats]:
        """For each k, of the representatives."""
        chosen = self.representatives
        labelings = np.array([self.grouping(k).labels[chosen] for k in self.ks])
        distances = Space.of(self.coordinates[chosen], self.metric).pairwise()
        return dict(zip(self.ks, silhouettes_from(distances.__getitem__, labelings), strict=True))

    @cached_property
    def variance_shares(self) -> Floats:
        """Each clustered feature's share of the weighted variance."""
        return self.metric.variance_shares(self.fusion.side_by_side() if self.fusion else self.coordinates)

    @property
    def effective_features(self) -> float:
        """How many equal features would carry the same variance."""
        return effective_features(self.variance_shares)

    def summary(self) -> dict[str, Any]:
        """The contents of result.json."""
        return {
            "format": FORMAT,
            **{name: getattr(self, name) for name in _SUMMARISED},
            "n_samples": len(self.profiles),
            "n_features": len(self.feature_weights),
            "layers": list(self.fusion.layers) if self.fusion else [],
            "effective_features": self.effective_features,
            "sizes": {str(k): np.bincount(self.labels(k), minlength=k + 1)[1:].tolist() for k in self.ks},
            "evidence": {str(k): self.evidence_at(k) for k in self.ks},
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
        if not isinstance(self.solution, Consensus):
            raise InputError("A fuzzy analysis has memberships, and no consensus matrix.", "not_found")
        return self.solution

    def _by_sample(self, values: Any, name: str) -> "pd.Series[Any]":
        return pd.Series(values, self.profiles.index, name=name)

    def _by_cluster(self, values: Floats) -> pd.DataFrame:
        return pd.DataFrame(values, self.profiles.index, pd.RangeIndex(1, values.shape[1] + 1, name="cluster"))


def json_rows(table: pd.DataFrame) -> list[dict[Any, Any]]:
    """For JSON, which has null where a value is undefined."""
    rows = table.reset_index().to_dict("records")
    return [{name: value if np.isfinite(value) else None for name, value in row.items()} for row in rows]

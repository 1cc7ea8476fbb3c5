"""Prepared data together with the evidence for groups in them."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.evidence.continuum.gradients import is_shared
from subtyper.evidence.judgement import Gradient
from subtyper.evidence.technical.batches import Confounding, strongest_technical
from subtyper.evidence.test import Evidence
from subtyper.layers.fusion import Fusion
from subtyper.layers.joint import fusion_of
from subtyper.numerics.arrays import Floats, Ints
from subtyper.prepare.prepared import Arranged, Prepared

_MANY_FEATURES = 40


def _nobody() -> Ints:
    return np.zeros(0, np.int64)


@dataclass(frozen=True, eq=False)
class Look:
    """Samples are given by their rows in `arranged.x`."""

    prepared: Prepared
    arranged: Arranged
    x: Floats
    """What is clustered: `arranged.x` or, for layers, their fusion."""
    metric: Metric
    points: Points
    ks: range
    rows: Ints = field(default_factory=_nobody)
    """The samples that were tested."""
    outliers: Ints = field(default_factory=_nobody)
    off_scale: Ints = field(default_factory=_nobody)
    """The outliers that seem to be on another scale."""
    evidence: Evidence | None = None
    """None if no test was asked for, or there are too few independent samples for one."""
    confounding: Confounding | None = None
    """The technical annotation that the samples follow."""
    corrected: tuple[Confounding, ...] = ()
    """Those that they followed before these were taken out."""
    removed: Gradient | None = None
    """The gradient that was taken out."""

    @property
    def fusion(self) -> Fusion | None:
        return fusion_of(self.prepared)

    @property
    def is_linear(self) -> bool:
        """Whether the distances are those between the rows of x, so that a direction can be taken out of them."""
        return self.metric.distance == "euclidean" and self.metric.factors is None and not self.fusion

    def embedded(self) -> Floats:
        """The samples in the space of the evidence's components."""
        return np.hstack(list(self.fusion.linear.values())) if self.fusion else self.metric.embed(self.x)

    @property
    def n_clusters(self) -> int:
        labels = self.evidence.labels if self.evidence else None
        return 1 if labels is None else int(labels.max()) + 1

    @property
    def has_groups(self) -> bool:
        return self.n_clusters > 1

    def has_firm_groups(self, least_crispness: float) -> bool:
        """Whether there are groups with so crisp a consensus, none of which rests on one or two of many features."""
        evidence, x = self.evidence, self.arranged.x[self.rows]
        if not evidence or (labels := evidence.labels) is None:
            return False
        is_marked = x.shape[1] < _MANY_FEATURES or all(
            is_shared(1.0 * (labels == each), x) for each in np.unique(labels)
        )
        return is_marked and bool(evidence.ranking.crisp()[evidence.ranking.best(evidence.allowed)] > least_crispness)

    @property
    def is_confounded(self) -> bool:
        found = self.confounding
        return self.has_groups and found is not None and (found.decides or found.groups_within == 1)

    def technical(self) -> Confounding | None:
        annotations = self.prepared.data.annotations.iloc[self.arranged.rows[self.rows]]
        return strongest_technical(self.evidence, annotations, self.prepared.recipe.batch) if self.evidence else None

    def beside(self, confounding: Confounding | None) -> Self:
        return replace(self, confounding=confounding)

    def sample_names(self, rows: Ints) -> list[str]:
        return sorted(self.prepared.data.matrix.index[self.arranged.rows[rows]])

"""Given the same draws, a consensus is that of ConsensusClusterPlus."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from subtyper import examples
from subtyper.cluster.consensus import resampling
from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.summaries import summarise
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.options.recipe import Recipe
from tests.tables import same_partition

KS, N_DRAWS = range(2, 6), 50
# Its trees use no random numbers, so the same seed gives its draws again.
THEIRS = """
rownames(x) <- seq_len(n <- nrow(x)); pdf(NULL)
found <- ConsensusClusterPlus::ConsensusClusterPlus(t(x), maxK = 5, reps = 50, seed = 1, {options})
scores <- ConsensusClusterPlus::calcICL(found)$itemConsensus
own <- function(level) with(scores[scores$k == level, ], itemConsensus[match(
  paste(1:n, found[[level]]$consensusClass), paste(item, cluster))])
set.seed(1)
c(replicate(50, 1:n %in% sample(n, floor(0.8 * n))),
  sapply(2:5, function(k) c(found[[k]]$consensusMatrix, found[[k]]$consensusClass, own(k))))
"""


@pytest.mark.parametrize(("distance", "linkage"), [("euclidean", "ward"), ("pearson", "average")])
def test_matrices_classes_and_item_consensus_are_the_same(r, monkeypatch, distance, linkage):
    wine = examples.load("wine").matrix.iloc[::3]
    x, everyone = ((wine - wine.mean()) / wine.std()).to_numpy(), np.arange(n_samples := len(wine))
    options = f"distance = '{distance}', innerLinkage = '{linkage.replace('ward', 'ward.D2')}'"
    taken, results = np.split(r(THEIRS.format(options=options), x=x), [N_DRAWS * n_samples])
    weights = taken.reshape(N_DRAWS, n_samples).astype(np.int32)
    monkeypatch.setattr(resampling, "draw_points", lambda points, fraction, seed, indices: (weights[indices],) * 2)
    points = Points.distinct(x)
    votes = Resampler(points, Metric(distance), Recipe(distance=distance, linkage=linkage), KS).votes(range(N_DRAWS))
    for k, (*matrix, classes, item) in zip(KS, results.reshape(len(KS), -1, n_samples), strict=True):
        assert_allclose(votes.consensus(k, everyone, everyone), matrix, atol=1e-9)
        summary = summarise(votes, votes.pairs_drawn(), points.counts, k)
        assert same_partition(summary["labels"], classes)
        assert_allclose(summary["item"][everyone, summary["labels"]], item, atol=1e-6)

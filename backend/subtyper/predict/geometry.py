"""Where the samples lie in the space that was clustered: the map and the silhouettes."""

from typing import TYPE_CHECKING

import numpy as np

from subtyper.cluster.consensus.scan import clustering_of
from subtyper.cluster.indices import silhouettes_from
from subtyper.cluster.ordination import Ordination, principal_components, principal_coordinates
from subtyper.describe.markers import groups
from subtyper.describe.memo import remembered
from subtyper.numerics.arrays import Floats, Ints

if TYPE_CHECKING:
    from subtyper.analysis.result import Result

MOST_SAMPLES = 3000


@remembered
def representatives(result: "Result") -> Ints:
    """The positions of all the samples or, in a large cohort, of an even spread with some of each group at each k."""
    order = result.order(result.best_k)
    if len(order) <= MOST_SAMPLES:
        return np.arange(len(order))
    firsts = [np.unique(groups(result, k)[order], return_index=True)[1] for k in result.ks]
    return np.unique(order[np.concatenate([np.linspace(0, len(order) - 1, MOST_SAMPLES).astype(int), *firsts])])


@remembered
def ordination(result: "Result") -> Ordination:
    """Of the representatives."""
    x, weights = result.matrix.to_numpy()[representatives(result)], result.feature_weights.to_numpy()
    if result.recipe.distance == "euclidean":
        return principal_components(x * weights)
    return principal_coordinates(clustering_of(result.recipe).space(x, weights).pairwise())


@remembered
def silhouette_widths(result: "Result") -> dict[int, Floats]:
    """For each k, of the representatives. Unweighted, as in the table of indices."""
    chosen = representatives(result)
    labelings = np.array([groups(result, k)[chosen] for k in result.ks])
    distances = clustering_of(result.recipe).space(result.matrix.to_numpy()[chosen], None).pairwise()
    return dict(zip(result.ks, silhouettes_from(distances.__getitem__, labelings), strict=True))

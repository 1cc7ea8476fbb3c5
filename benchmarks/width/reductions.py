"""Each way of merging replicates, for all the specimens of a table."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import get_args

import numpy as np
from sklearn.decomposition import PCA
from sklearn.manifold import LocallyLinearEmbedding, SpectralEmbedding

from benchmarks import r_peers
from benchmarks.common import once, seconds
from benchmarks.width.cells import cell, cells
from benchmarks.width.inputs import Input
from subtyper.numerics.arrays import Floats
from subtyper.numerics.threads import parallel
from subtyper.options.spec import Reduction
from subtyper.prepare.replicates.reduction import GRAPH_REDUCTIONS, MAX_GRAPH_FEATURES, reduce

SPECIMENS_FOR_A_PEER = 20
EMBEDDINGS: dict[str, Callable[[Floats], Floats]] = {
    "pca": lambda points: PCA(1).fit_transform(points),
    "cmds": lambda points: PCA(1).fit_transform(points),
    "laplacian": lambda points: SpectralEmbedding(1, n_neighbors=len(points) // 3).fit_transform(points),
    "lle": lambda points: LocallyLinearEmbedding(n_components=1, n_neighbors=len(points) // 2).fit_transform(points),
}


def rows() -> Iterator[list[str]]:
    yield ["**Merging replicates**"]
    for name in get_args(Reduction):
        peer = "pcaPP" if name == "geometric-median" else "scikit-learn" if name in EMBEDDINGS else ""
        yield [name, peer, *cells(partial(_reduction, name))]


def _reduction(name: str, each: Input) -> str:
    x = np.log1p(each.replicated.to_numpy())
    blocks = x[: len(x) // 3 * 3].reshape(-1, 3, x.shape[1])
    if name in GRAPH_REDUCTIONS and x.shape[1] > MAX_GRAPH_FEATURES:
        return "refused"
    own, some = seconds(partial(parallel, partial(reduce, reduction=name), blocks), 3, 1), blocks[:SPECIMENS_FOR_A_PEER]
    if name == "geometric-median":
        return cell(own, r_peers.l1median(blocks))
    if name not in EMBEDDINGS:
        return cell(own)
    return cell(own, once(lambda: [EMBEDDINGS[name](block.T) for block in some]) * len(blocks) / len(some))

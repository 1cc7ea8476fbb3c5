"""Short ways to fit, and the classic tables that scikit-learn ships."""

import numpy as np
from sklearn.datasets import load_iris

from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy.iteration import Stop, iterate
from subtyper.cluster.fuzzy.scan import scan_fuzzy
from subtyper.cluster.fuzzy.space import FuzzySpace, Metric
from subtyper.cluster.fuzzy.starts import paper_memberships
from subtyper.numerics.work import Work
from subtyper.options.spec import Spec

SPECIES = load_iris().target


def iris(variant="uci"):
    x = load_iris().data
    if variant == "uci":
        x[[34, 37]] = 4.9, 3.1, 1.5, 0.1
    return x


def from_paper_start(x, c, distance="euclidean", weights=None, m=2.0, tolerance=1e-10):
    space = FuzzySpace(x, Metric.of(x, distance, weights))
    start = space.means(paper_memberships(x, c) ** m)
    return fuzzy.finish(space, iterate(space, start, m, Stop(tolerance)))


def scan(x, ks, w=None, **options):
    recipe = Spec(**{"distance": "euclidean", "start": "kmeans++"} | options)
    return scan_fuzzy(x, np.ones(x.shape[1]) if w is None else w, ks, recipe, Work())


def codes(notices):
    return {notice.code for notice in notices}

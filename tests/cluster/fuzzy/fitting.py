"""Short ways to fit, and the classic tables that scikit-learn ships."""

from types import SimpleNamespace

from sklearn.datasets import load_iris

from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy.iteration import Stop, iterate
from subtyper.cluster.fuzzy.scan import scan_fuzzy
from subtyper.cluster.fuzzy.space import FuzzySpace
from subtyper.cluster.fuzzy.starts import paper_memberships
from subtyper.cluster.metric import Metric
from subtyper.numerics.work import Work
from subtyper.options.recipe import Recipe

SPECIES = load_iris().target


def iris(variant="uci"):
    x = load_iris().data
    if variant == "uci":
        x[[34, 37]] = 4.9, 3.1, 1.5, 0.1
    return x


def metric_of(x, distance="euclidean", weights=None):
    return Metric.fit(x, Recipe(algorithm="fcm", distance=distance), weights)


def from_paper_start(x, c, distance="euclidean", weights=None, m=2.0, tolerance=1e-10):
    space = FuzzySpace(x, metric_of(x, distance, weights))
    start = space.means(paper_memberships(x, c) ** m)
    return fuzzy.finish(space, iterate(space, start, m, Stop(tolerance)))


def scan(x, ks, w=None, **options):
    """The scan's fields, with its metric and what it tells the user."""
    recipe = Recipe(method="fcm", algorithm="fcm", **options)
    metric = Metric.fit(x, recipe, w)
    found = scan_fuzzy(x, metric, range(min(ks), max(ks) + 1), recipe, Work(), (0, 1))
    steps, notices = found.describe(x, metric, recipe)
    return SimpleNamespace(**vars(found), store=found.store, metric=metric, steps=steps, notices=notices)


def codes(notices):
    return {notice.code for notice in notices}

"""Each configuration of a consensus, and each method, beside its peer."""

from collections.abc import Iterator
from functools import partial
from typing import Any, get_args

import numpy as np

import subtyper
from benchmarks import peers, r_peers
from benchmarks.common import BARE, extended, once, rounded, seconds
from benchmarks.width.cells import cell, cells
from benchmarks.width.inputs import INPUTS, Input
from subtyper.options.algorithms import ALGORITHMS
from subtyper.options.spec import Distance

CONFIGURATIONS: list[dict[str, Any]] = [
    *({"linkage": name} for name in ("ward", "average", "complete")),
    *({"distance": name} for name in get_args(Distance) if name not in ("auto", "euclidean")),
    *({"algorithm": name} for name in ("kmeans", "pam", "fcm")),
]
PEERS = {"kmeans": "scikit-learn", "pam": "kmedoids", "fcm": "scikit-fuzzy"}


def consensus_rows() -> Iterator[list[str]]:
    for fraction, title in (1, "Consensus"), (0.8, "Consensus, 80% of features in a draw"):
        yield [f"**{title}**"]
        for configuration in CONFIGURATIONS:
            (name,) = configuration.values()
            options, own = configuration | {"feature_fraction": fraction}, {}
            row = cells(partial(_consensus, options, own))
            yield [name, PEERS.get(name, "fastcluster"), *row, _over_r(options, own[INPUTS[0].title])]


def _for_peer(each: Input, options: dict[str, Any]) -> dict[str, Any]:
    """A peer cannot choose a fuzzifier, so it is given ours."""
    if options.get("algorithm") != "fcm":
        return options
    return options | {"m": subtyper.run(each.frame, **BARE | {"method": "fcm", "k": 5}).table["fuzzifier"].item()}


def _consensus(options: dict[str, Any], own: dict[str, float], each: Input) -> str:
    def ours(resamples: int) -> float:
        return seconds(partial(subtyper.run, each.frame, **BARE, **options, resamples=resamples), 3, 0.5)

    ours(2)  # compiles
    own[each.title], x, theirs = extended(ours, 16, 0.5), each.frame.to_numpy(), _for_peer(each, options)
    script = extended(lambda resamples: once(partial(peers.script, x, resamples, **theirs)), 1, 0.6)
    return cell(own[each.title], script)


def _over_r(options: dict[str, Any], own: float) -> str:
    if options == {"algorithm": "kmeans", "feature_fraction": 0.8}:
        return "it fails"
    peer = partial(r_peers.consensus_cluster_plus, INPUTS[0].frame.to_numpy(), **_for_peer(INPUTS[0], options))
    return f"{rounded(extended(peer, 6, 0.8) / own)}x"


def method_rows() -> Iterator[list[str]]:
    yield ["**Methods, with `nulls=0`**"]
    for method in "auto", "pwsc":
        yield [method, "fastcluster", *cells(partial(_by_consensus, method))]
    for method in "fcm", "cwfcm", "mwa":
        yield [method, "scikit-fuzzy, e1071", *cells(partial(_by_fuzzy, {"method": method}))]
    for distance in ALGORITHMS["fcm"].distances[1:]:
        yield [f"fcm, {distance}", "the same", *cells(partial(_by_fuzzy, {"method": "fcm", "distance": distance}))]


def _by_consensus(method: str, each: Input) -> str:
    """The peer starts from our prepared matrix. For PWSC it clusters twice, as we do: weighted, and not."""
    run = partial(subtyper.run, each.frame, method=method, k=BARE["k"], nulls=0)
    result = run()
    x, recipe = result.matrix.to_numpy(), result.recipe

    def peer(resamples: int) -> float:
        tables = [x, x * result.feature_weights.to_numpy()] if method == "pwsc" else [x]
        return sum(once(partial(peers.script, table, resamples, recipe.distance)) for table in tables)

    return cell(seconds(run, 3, 1), extended(peer, 1, 0.6))


def _by_fuzzy(options: dict[str, Any], each: Input) -> str:
    """The peer starts from our prepared matrix and fuzzifiers, and each start takes as many iterations as our fit."""
    run = partial(subtyper.run, each.replicated if options["method"] == "mwa" else each.frame, **options, nulls=0)
    result = run()
    x, recipe, fuzzifiers = result.matrix.to_numpy(), result.recipe, result.table["fuzzifier"].to_dict()
    each_iteration = np.array([peers.fuzzy_iteration(x, k, m, recipe.distance) for k, m in fuzzifiers.items()])
    if recipe.distance in ("euclidean", "manhattan"):
        each_iteration = np.minimum(each_iteration, r_peers.fuzzy_iterations(x, fuzzifiers, recipe.distance))
    starts = 1 if recipe.start == "paper" else recipe.restarts
    return cell(seconds(run, 3, 1), starts * each_iteration @ result.table["iterations"].to_numpy())

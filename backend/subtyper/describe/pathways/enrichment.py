"""Each group against each set, and each set's score in each sample."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from subtyper.describe.grouping import LAYER, Cohort, Grouping
from subtyper.describe.markers import SIGNIFICANT
from subtyper.describe.memo import remembered
from subtyper.describe.pathways.camera import SetTests, camera
from subtyper.describe.pathways.membership import Collection, collections
from subtyper.describe.statistics.markers import standardised
from subtyper.describe.statistics.repeated import summing
from subtyper.numerics.arrays import Bools, Floats
from subtyper.numerics.blocks import dense

GENES_NAMED, BEST_SETS, SETS_ON_A_CARD = 10, 6, 3
MOST_SAMPLES_TESTED = 2000
"""Of a larger cohort each group gives an even share, since the genes' statistics have long settled by then."""
MOST_OVERLAP = 0.5
"""A set is passed over in a summary if this share of it, or of a better set, is in both."""
COLUMNS = ["cluster", "gene_set", "direction", "score", "p_value", "fdr", "n_genes", "genes", "collection", "same_as"]


def has_gene_sets(cohort: Cohort) -> bool:
    return bool(collections(cohort))


@remembered
def set_tests(grouping: Grouping, collection: Collection) -> SetTests | None:
    """None where there are too few subjects or groups. A subject's samples in a group are averaged."""
    cohort, n_groups = grouping.cohort, grouping.labels.max() + 1
    rows = np.flatnonzero(_has_layer(cohort, collection))
    if len(rows) > MOST_SAMPLES_TESTED:
        shuffled = pd.Series(grouping.labels[rows], rows).sample(frac=1, random_state=0)
        rows = np.sort(shuffled.groupby(shuffled).head(MOST_SAMPLES_TESTED // n_groups).index)
    groups, labels = np.unique(grouping.labels[rows], return_inverse=True)
    if not 1 < len(groups) < len(np.unique(units := cohort.units[rows])):
        return None
    x = cohort.array if len(rows) == len(cohort.units) else cohort.array[rows]
    x = dense(x if len(collection.features) == x.shape[1] else x[:, collection.features])
    if cohort.subjects is not None:
        (_, labels), cells, sizes = np.unique([units, labels], axis=1, return_inverse=True, return_counts=True)
        x = summing(cells) @ x / sizes[:, None]
    return camera(x, labels, collection.members).among(groups, n_groups)


def _has_layer(cohort: Cohort, collection: Collection) -> Bools:
    if cohort.unmeasured is None or len(cohort.layers) == 1:
        return np.ones(len(cohort.units), bool)
    return np.asarray(cohort.measured(collection.features).any(axis=1))


@remembered
def all_enrichment(grouping: Grouping) -> pd.DataFrame:
    return enrichment(grouping, collections(grouping.cohort))


def enrichment(grouping: Grouping, chosen: Sequence[Collection]) -> pd.DataFrame:
    """A row for each group and set, by group and then by p-value. False discovery rates are within a collection."""
    parts = [_rows(grouping, collection) for collection in chosen if set_tests(grouping, collection)]
    if not parts:
        return pd.DataFrame(columns=COLUMNS)
    return pd.concat(parts).sort_values(["cluster", "p_value"], kind="stable", ignore_index=True)


def _rows(grouping: Grouping, collection: Collection) -> pd.DataFrame:
    tests = set_tests(grouping, collection)
    assert tests is not None
    n_groups, n_sets = tests.shifts.shape
    columns = {
        "cluster": np.arange(1, n_groups + 1).repeat(n_sets),
        "gene_set": np.tile(collection.names, n_groups),
        "direction": np.where(tests.shifts.ravel() > 0, "up", "down").astype(object),
        "score": tests.shifts.ravel(),
        "p_value": tests.p_values.ravel(),
        "fdr": tests.rates.ravel(),
        "n_genes": np.tile(np.diff(collection.members.indptr), n_groups),
        "genes": [text for group in range(n_groups) for text in _leading(grouping.cohort, collection, tests, group)],
        "collection": collection.name,
        "same_as": np.tile(collection.twins, n_groups),
    }
    return pd.DataFrame(columns | ({LAYER: collection.layer} if len(grouping.cohort.layers) > 1 else {}))


def _leading(cohort: Cohort, collection: Collection, tests: SetTests, group: int) -> list[str]:
    """For each set, the names of the features that go furthest in its direction."""
    order = np.argsort(-tests.gene_scores[group], kind="stable")
    ranked = collection.members.tocsc()[:, order].tocsr()  # in which each row's columns come out sorted
    steps, up = np.arange(GENES_NAMED), tests.shifts[group][:, None] > 0
    places = np.where(up, ranked.indptr[:-1, None] + steps, ranked.indptr[1:, None] - 1 - steps)
    names = cohort.names[collection.features[order]][ranked.indices.take(places, mode="clip")].tolist()
    return [", ".join(row[:size]) for row, size in zip(names, np.diff(ranked.indptr).tolist(), strict=True)]


@remembered
def best_sets(grouping: Grouping, collection: Collection) -> list[list[int]]:
    """For each group, the positions of its most raised sets, passing over those that repeat a better one.

    Significant sets come first, by their shift over its standard error for independent genes. By p-value, a vague set
    of unrelated genes would come before the programme that it overlaps.
    """
    best: list[list[int]] = [[] for _ in range(grouping.labels.max() + 1)]
    if (tests := set_tests(grouping, collection)) is None:
        return best
    starts, members = collection.members.indptr, collection.members.indices
    strengths = np.where(tests.rates < SIGNIFICANT, tests.shifts * np.sqrt(np.diff(starts)), -tests.p_values)
    # Where a group has less of everything, a set that merely falls less is not raised.
    raised = (tests.shifts > 0) & ((collection.members @ tests.gene_scores.T).T > 0)
    for chosen, is_raised, order in zip(best, raised, np.argsort(-strengths, kind="stable"), strict=True):
        seen: list[set[int]] = []
        for place in order[is_raised[order]]:
            own = set(members[starts[place] : starts[place + 1]].tolist())
            if all(len(own & other) < MOST_OVERLAP * min(len(own), len(other)) for other in seen):
                chosen.append(int(place))
                seen.append(own)
            if len(chosen) == BEST_SETS:
                break
    return best


def top_processes(grouping: Grouping) -> list[str]:
    """For each group, the names of its most raised sets, as one text. Only those that are significant count."""
    found: list[list[tuple[int, str]]] = [[] for _ in range(grouping.labels.max() + 1)]
    for collection in collections(grouping.cohort):
        if tests := set_tests(grouping, collection):
            for group, places in enumerate(best_sets(grouping, collection)):
                found[group] += enumerate(
                    collection.names[[at for at in places if tests.rates[group, at] < SIGNIFICANT]]
                )
    # Each collection's best, then each one's second, and so on.
    named = [dict.fromkeys(name for _, name in sorted(each, key=lambda pair: pair[0])) for each in found]
    return ["; ".join(list(names)[:SETS_ON_A_CARD]) for names in named]


def summary_sets(grouping: Grouping, most: int) -> list[tuple[Collection, int]]:
    """About so many sets, each as its collection and position there: the best of each group in turn."""
    every = collections(grouping.cohort)
    share = max(1, most // len(every) // (grouping.labels.max() + 1))
    chosen = [
        (collection, place)
        for group in range(grouping.labels.max() + 1)
        for collection in every
        for place in best_sets(grouping, collection)[group][:share]
    ]
    return list(dict.fromkeys(chosen))


def set_scores(cohort: Cohort, collection: Collection, place: int) -> Floats:
    """For each sample, the mean z-score of the set's features; NaN for one that lacks their layer."""
    members, rows = collection.members, _has_layer(cohort, collection)
    x = cohort.values(collection.features[members.indices[slice(*members.indptr[place : place + 2])]])[rows]
    scores = np.full(len(rows), np.nan)
    scores[rows] = standardised(x).mean(axis=1)
    return scores

"""Which of a cohort's features are in each set."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from subtyper.describe.grouping import Cohort
from subtyper.describe.memo import remembered
from subtyper.describe.pathways.overlap_kernels import find_twins
from subtyper.errors import InputError, listed
from subtyper.genes.gene_sets import GENE_ONTOLOGY, processes, read_gmt
from subtyper.genes.mapping import NO_GENE, look_up
from subtyper.numerics.arrays import Array, Ints

GeneSets: TypeAlias = str | Path | Mapping[str, Sequence[str]]
"""A GMT file, or the members of each set."""

LEAST_GENES_IN_A_PROCESS, LEAST_MEMBERS = 5, 2
NEARLY_THE_SAME = 0.9
"""The Jaccard index, over measured features, from which two sets are tested as one."""


@dataclass(frozen=True, eq=False)
class Collection:
    """Sets from one source, in one layer."""

    name: str
    layer: str
    features: Ints
    """The layer's features, which are all that a set is compared with."""
    names: Array
    members: sparse.csr_array
    """(n_sets, len(features))."""
    twins: Array
    """For each set, the names of those that it stands for."""


@remembered
def collections(cohort: Cohort) -> list[Collection]:
    """The user's, and then the Gene Ontology, as far as they match the features."""
    given = [each for name, sets in cohort.choices.gene_sets.items() for each in matched(cohort, name, sets)]
    return [*given, *_built_in(cohort)]


def asked_collections(cohort: Cohort, gene_sets: GeneSets | Sequence[GeneSets] | None) -> list[Collection]:
    """Those given or, by default, all that the cohort has. Having none is an InputError."""
    found: list[Collection] = collections(cohort) if gene_sets is None else []
    for source in [gene_sets] if isinstance(gene_sets, str | Path | Mapping) else gene_sets or ():
        if isinstance(source, Mapping):
            found += matched(cohort, "Given", source)
        else:
            found += matched(cohort, Path(source).name, read_gmt(Path(source)))
    if not found:
        raise InputError(
            f"No set has enough members among the features, which are {listed(cohort.names, 3)}. The built-in sets "
            "are of human genes. For anything else, give a GMT file that uses the features' names.",
            "no_gene_sets",
        )
    return found


def matched(cohort: Cohort, name: str, sets: Mapping[str, Sequence[str]]) -> list[Collection]:
    """A member is a feature's id or name in any letter case or, for genes, any name of the same gene."""
    codes, members = pd.factorize(np.array([str(member) for each in sets.values() for member in each], dtype=object))
    incidence = _incidence(
        np.repeat(np.arange(len(sets)), [len(each) for each in sets.values()]), codes, (len(sets), len(members))
    )
    found = []
    for layer, features in cohort.layers.items():
        by_id, by_name = (_links(_folded(members), _folded(each[features])) for each in (cohort.ids, cohort.names))
        links = by_id + by_name
        if (cohort.genes[features] != NO_GENE).any():
            # A member that is some feature's own name is not also taken for an alias.
            links = links + _links(np.where(links.sum(axis=1) > 0, NO_GENE, look_up(members)), cohort.genes[features])
        found += _collection(name, layer, features, np.array(list(sets), dtype=object), incidence @ links)
    return found


def _built_in(cohort: Cohort) -> list[Collection]:
    """In the layer that has the most genes."""
    is_gene = cohort.genes != NO_GENE
    if not is_gene.any():
        return []
    layer, features = max(cohort.layers.items(), key=lambda each: np.count_nonzero(is_gene[each[1]]))
    (names, sizes, members), genes = processes(), cohort.genes[features]
    n_genes = max(members.max(), genes.max()) + 1
    sets = sparse.csr_array((np.ones(len(members)), members, np.r_[0, sizes.cumsum()]), (len(names), n_genes))
    links = _links(np.arange(n_genes), genes)
    enough = sets @ (links.sum(axis=1) > 0) >= LEAST_GENES_IN_A_PROCESS
    return _collection(GENE_ONTOLOGY, layer, features, names[enough], sets[enough] @ links)


def _collection(name: str, layer: str, features: Ints, names: Array, members: sparse.csr_array) -> list[Collection]:
    """Nothing, if no set can be tested."""
    sizes = np.diff(members.indptr)
    order = np.argsort(-sizes, kind="stable")
    order = order[(sizes[order] >= LEAST_MEMBERS) & (sizes[order] <= len(features) - LEAST_MEMBERS)]
    if not len(order):
        return []
    members, names, twin = members[order].sorted_indices(), names[order], np.arange(len(order))
    members.data = np.ones(members.nnz, np.float32)
    find_twins(members.indptr.astype(np.int64), members.indices.astype(np.int64), NEARLY_THE_SAME, twin)
    # Of twins, the one with the shortest name stands for all.
    shortest_first = np.argsort([len(each) for each in names], kind="stable")
    _, first, family = np.unique(twin[shortest_first], return_index=True, return_inverse=True)
    twins = np.full(len(first), "", dtype=object)
    for place in np.setdiff1d(np.arange(len(names)), first):
        twins[family[place]] += "; " * bool(twins[family[place]]) + names[shortest_first[place]]
    kept = shortest_first[first]
    return [Collection(name, layer, features, names[kept], members[kept], twins)]


def _folded(names: "Array | pd.Index") -> Array:
    return np.array([str(name).strip().casefold() for name in names], dtype=object)


def _links(rows: Array, columns: Array) -> sparse.csr_array:
    """(len(rows), len(columns)): where the two are equal, and not NO_GENE."""
    left, right = (pd.Series(keys, name="key").reset_index() for keys in (rows, columns))
    pairs = left[left["key"] != NO_GENE].merge(right, on="key")
    return _incidence(pairs["index_x"].to_numpy(), pairs["index_y"].to_numpy(), (len(rows), len(columns)))


def _incidence(rows: Ints, columns: Ints, shape: tuple[int, int]) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape)

"""Which human gene a feature is, from its symbol, alias, Entrez, Ensembl or UniProt id.

Letter case is ignored, so a mouse or rat symbol is taken for the human gene of the same name.
"""

from collections.abc import Collection
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from subtyper.numerics.arrays import Array, Bools, Ints

DATA = Path(__file__).parent / "data"
NO_GENE = -1
# Some names of metabolites and taxa are also those of genes. In a table of genes, far more are.
LEAST_SHARE = 0.2
NAMES_SAMPLED = 2000
_VERSION = r"^(ENSG\d+)\.\d+$|^([A-Z]\d[A-Z0-9]{3}\d)-\d+$"
# The id in "TP53|7157", "TP53 (7157)", "P04637;Q53GA5", "ENSG00000141510_TP53" and "sp|P04637|P53_HUMAN".
_FIRST_PART = r"^(?:SP\||TR\|)?(ENSG\d+|[^|;,/ ]+).*$"
_NUMBERED = r"^[A-Z]{1,2}\d{1,3}$"  # F2 and C3 are genes, but are likelier to be numbered columns


@cache
def read_table(name: str) -> Any:
    """One of the files that scripts/build_gene_sets.py writes, as an Arrow table."""
    from pyarrow.parquet import ParquetFile

    return ParquetFile(DATA / f"{name}.parquet").read(use_threads=False)


def match_genes(ids: Collection[str], names: Collection[str] | None = None) -> Ints:
    """For each feature, a number that stands for its gene, or NO_GENE. The id is tried first, and then the name.

    Ids or names that are not those of genes as a whole match nothing, whatever a few of them look like.

    >>> symbols(match_genes(["ENSG00000141510.18", "ERBB2", "HER2", "unknown"])).tolist()
    ['TP53', 'ERBB2', 'ERBB2', '']
    """
    genes = np.full(len(ids), NO_GENE)
    for naming in [ids] if names is None else [ids, names]:
        texts, left = np.asarray(naming, dtype=object), genes == NO_GENE
        if left.any() and _are_genes(texts[:: 1 + len(texts) // NAMES_SAMPLED]):
            genes[left] = look_up(texts[left])
    return genes


def look_up(names: Collection[str]) -> Ints:
    """The gene of each name, for names that are known to be those of genes."""
    keys = _keys(names)
    genes, _ = _named(keys)
    return np.where(genes == NO_GENE, _by_entrez(_numbers(keys)), genes)


def symbols(genes: Ints) -> Array:
    """The official symbol of each gene, or the empty text."""
    return _column("symbol", genes)


def chromosomes(ids: Collection[str], names: Collection[str] | None = None) -> Array:
    """Each feature's chromosome, such as "1", "X", "Y" or "MT"; or the empty text."""
    return _column("chromosome", match_genes(ids, names))


def is_accession(names: Collection[str]) -> Bools:
    """Which names are Entrez, Ensembl or UniProt ids, and so mean nothing to a reader."""
    pattern = r"^(\d+$|ENSG\d|(SP\||TR\|)?([OPQ]\d[A-Z0-9]{3}\d|[A-NR-Z]\d([A-Z][A-Z0-9]{2}\d){1,2})($|[-;|]))"
    return np.asarray(pc.match_substring_regex(_keys(names), pattern))


def _column(name: str, genes: Ints) -> Array:
    if (genes == NO_GENE).all():
        return np.full(len(genes), "", dtype=object)
    return np.asarray(read_table("genes")[name].take(pa.array(genes, mask=genes == NO_GENE)).fill_null(""))


def _keys(names: Collection[str]) -> Any:
    return pc.utf8_upper(pc.utf8_trim_whitespace(pa.array(map(str, names), pa.string(), size=len(names))))


def _named(keys: Any) -> tuple[Ints, Bools]:
    """The genes, and which were found by a name that is no alias."""
    table = read_table("names")
    parts = pc.replace_substring_regex(pc.replace_substring_regex(keys, _FIRST_PART, r"\1"), _VERSION, r"\1\2")
    both = pa.concat_arrays([keys, parts])
    table = table.filter(pc.is_in(table["name"], both))  # hashing the few names asked for is quicker than hashing all
    rows = np.asarray(pc.index_in(both, table["name"]).fill_null(-1)).reshape(2, -1)
    genes = np.append(table["gene"], NO_GENE)[rows]
    official = np.append(pc.not_equal(table["kind"].cast(pa.string()), "alias"), False)[rows]
    # The first word of a description is too often some gene's alias.
    return np.where(official[0] | ~official[1], genes[0], genes[1]), official[0] | official[1]


def _numbers(keys: Any) -> Ints:
    return np.asarray(pc.if_else(pc.match_substring_regex(keys, r"^[0-9]{1,9}$"), keys, "0").cast(pa.int64()))


def _by_entrez(numbers: Ints) -> Ints:
    known = read_table("genes")["entrez"].to_numpy()
    places = np.searchsorted(known, numbers).clip(max=len(known) - 1)
    return np.where(known[places] == numbers, places, NO_GENE)


def _are_genes(names: Array) -> bool:
    keys = _keys(names)
    if np.mean((numbers := _numbers(keys)) > 0) > 0.5:
        return _are_entrez_ids(numbers[numbers > 0])
    telling = ~np.asarray(pc.match_substring_regex(keys, _NUMBERED))
    return bool(telling.mean() >= LEAST_SHARE and np.mean(_named(keys)[1] & telling) >= LEAST_SHARE)


def _are_entrez_ids(numbers: Ints) -> bool:
    """Most small numbers are some gene's id, so these must miss far less often than the numbers round them do."""
    nearby = numbers[:, None] + np.array([-21, -13, -8, -5, 5, 8, 13, 21])
    by_chance = np.mean(_by_entrez(nearby) == NO_GENE) * len(numbers)
    return bool(np.sum(_by_entrez(numbers) == NO_GENE) < by_chance / 2 - np.sqrt(by_chance))

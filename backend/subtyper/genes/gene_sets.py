"""Sets of genes, or of any other features: the built-in processes, and users' GMT files."""

import json
from functools import cache
from pathlib import Path

import numpy as np

from subtyper.errors import InputError
from subtyper.genes.mapping import DATA, read_table
from subtyper.numerics.arrays import Array, Ints

GENE_ONTOLOGY = "Gene Ontology"


@cache
def processes() -> tuple[Array, Ints, Ints]:
    """The names of the Gene Ontology's processes, their sizes, and their genes one set after another."""
    table = read_table("processes")
    genes = table["genes"].combine_chunks()
    return np.asarray(table["term"]), np.asarray(genes.value_lengths()), np.asarray(genes.flatten())


def ontology_date() -> str:
    """The release of the Gene Ontology that is built in."""
    return str(json.loads((DATA / "sources.json").read_text(encoding="utf-8"))["processes"]["gene_ontology"])


def read_gmt(path: Path) -> dict[str, list[str]]:
    try:
        return parse_gmt(path.read_text(encoding="utf-8", errors="replace"))
    except OSError as error:
        raise InputError(f"The gene sets in '{path}' cannot be read: {error.strerror}.", "bad_gene_sets") from None


def parse_gmt(text: str) -> dict[str, list[str]]:
    """The members of each set in a GMT file: a line for each, with a name, a description and members, between tabs."""
    sets: dict[str, list[str]] = {}
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        if not line.strip() or line.startswith("#"):
            continue
        name, *rest = (cell.strip() for cell in line.split("\t"))
        if not name or not rest:
            raise InputError(
                f"Line {number} of the gene sets is not in the GMT format. Each line needs a name, a description and "
                "then the members, with tabs between them.",
                "bad_gene_sets",
            )
        if name in sets:
            raise InputError(f"Line {number} of the gene sets repeats the name '{name}'. Rename it.", "bad_gene_sets")
        sets[name] = list(dict.fromkeys(filter(None, rest[1:])))
    if not any(sets.values()):
        raise InputError("The file of gene sets holds no set with members. Give a GMT file.", "bad_gene_sets")
    return sets

"""Rebuilds the table of human genes and the Gene Ontology processes from Bioconductor's org.Hs.eg.db and GO.db.

    python scripts/build_gene_sets.py [R_LIBRARY]

It reads the packages' SQLite files, and does not run R. On Debian: apt-get install r-bioc-org.hs.eg.db r-bioc-go.db
"""

import json
import re
import sqlite3
import sys
from pathlib import Path

import pandas as pd

from subtyper.genes.mapping import DATA

LIBRARY = Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/lib/R/site-library")
# A smaller process says little, and a larger one, such as "metabolic process", names no biology.
LEAST_GENES, MOST_GENES = 10, 500


def query(package: str, sql: str) -> pd.DataFrame:
    (file,) = (LIBRARY / package / "extdata").glob("*.sqlite")
    return pd.read_sql(sql, sqlite3.connect(f"file:{file}?mode=ro", uri=True))


def genes() -> pd.DataFrame:
    """By Entrez id. A gene of the region that X and Y share is put on X."""
    sql = """select _id, cast(gene_id as integer) as entrez, symbol, coalesce(min(chromosome), '') as chromosome,
        gene_type = 'protein-coding' as coding
        from genes join gene_info using (_id) join genetype using (_id) left join chromosomes using (_id)
        where gene_type != 'biological-region' group by _id order by entrez"""
    return query("org.Hs.eg.db", sql).rename_axis("gene").reset_index()


def names(table: pd.DataFrame) -> pd.DataFrame:
    """Each name once, in capitals. An alias that could mean two genes means neither."""
    sources = {
        "symbol": "select _id, symbol as name from gene_info",
        "ensembl": "select _id, ensembl_id as name from ensembl",
        "uniprot": "select _id, uniprot_id as name from uniprot",
        "alias": "select _id, alias_symbol as name from alias",
    }
    parts = []
    for kind, sql in sources.items():
        part = query("org.Hs.eg.db", sql).merge(table).sort_values(["coding", "gene"], ascending=[False, True])
        part = part.assign(name=part["name"].str.upper(), kind=kind).drop_duplicates(["name", "gene"])
        if kind == "alias":
            part = part[part["coding"] == part.groupby("name")["coding"].transform("max")]
            part = part[~part["name"].str.isdecimal()].drop_duplicates("name", keep=False)
        parts.append(part)
    found = pd.concat(parts).drop_duplicates("name").sort_values("name")
    return found[["name", "gene", "kind"]].astype({"gene": "int32", "kind": "category"})


def processes(table: pd.DataFrame) -> pd.DataFrame:
    members = query("org.Hs.eg.db", "select distinct _id, go_id from go_bp_all").merge(table).sort_values("gene")
    sets = members.astype({"gene": "int32"}).groupby("go_id")["gene"].agg(list).rename("genes").reset_index()
    sets = sets[sets["genes"].map(len).between(LEAST_GENES, MOST_GENES)]
    return query("GO.db", "select go_id, term from go_term order by go_id").merge(sets)


def source(package: str) -> dict[str, str]:
    fields = dict(re.findall(r"^(\w+): (.*)$", (LIBRARY / package / "DESCRIPTION").read_text(), re.MULTILINE))
    dates = query(package, "select name, value from metadata").set_index("name")["value"]
    return {
        "package": f"Bioconductor {package}",
        "version": fields["Version"],
        "licence": fields["License"],
        "gene_ontology": dates["GOSOURCEDATE"],
        "entrez_gene": dates["GOEGSOURCEDATE"],
    }


if __name__ == "__main__":
    table = genes()
    frames = {"genes": table[["entrez", "symbol", "chromosome"]], "names": names(table), "processes": processes(table)}
    for name, frame in frames.items():
        frame.to_parquet(DATA / f"{name}.parquet", index=False, compression="zstd", compression_level=19)
    sources = {
        "genes": source("org.Hs.eg.db"),
        "processes": source("GO.db"),
        "credit": "The Gene Ontology is by the Gene Ontology Consortium, under CC BY 4.0. These files are extracts.",
    }
    (DATA / "sources.json").write_text(json.dumps(sources, indent=2) + "\n")

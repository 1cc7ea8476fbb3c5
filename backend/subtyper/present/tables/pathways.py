"""Sets of genes across the groups."""

import pandas as pd

from subtyper.describe.markers import SIGNIFICANT
from subtyper.describe.pathways.enrichment import all_enrichment, best_sets, has_gene_sets, set_scores, summary_sets
from subtyper.describe.pathways.membership import collections
from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.genes.gene_sets import GENE_ONTOLOGY, ontology_date
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.figures.pathways import GENE_SET, MOST_ROWS, chosen_set, title_of
from subtyper.steps import Step


def _scores(result: Findings, k: int, view: View) -> pd.DataFrame:
    asked = [chosen_set(result, k, view)] if view.one(GENE_SET.name) else []
    sets = [*asked, *summary_sets(result.grouping(k), MOST_ROWS)]
    first = {"sample": result.cohort.profiles.index, "cluster": result.grouping(k).labels + 1}
    return pd.DataFrame(first | {title_of(*each): set_scores(result.cohort, *each) for each in sets} | first)


def _raised(result: Findings, rows: pd.DataFrame) -> pd.DataFrame:
    """The sets of the dot plot, in the groups that they mark."""
    if not rows.empty:
        grouping = result.grouping(int(rows["cluster"].max()))
        best = [
            (group, collection.name, collection.names[place])
            for collection in collections(result.cohort)
            for group, places in enumerate(best_sets(grouping, collection), 1)
            for place in places
        ]
        rows = rows[rows["fdr"] < SIGNIFICANT]
        rows = rows[pd.MultiIndex.from_frame(rows[["cluster", "collection", "gene_set"]]).isin(best)]
    return rows.drop(columns=["direction", "collection", "same_as"])


def _method(result: Findings) -> Step:
    names = dict.fromkeys(collection.name for collection in collections(result.cohort))
    built_in = f"the Gene Ontology's biological processes (release of {ontology_date()})"
    sources = listed((built_in if name == GENE_ONTOLOGY else f"the sets in {name}" for name in names), len(names))
    if len(result.cohort.layers) > 1:
        layers = dict.fromkeys(f"'{collection.layer}'" for collection in collections(result.cohort))
        sources += f", in {listed(layers, len(layers))},"
    words = (
        f"Tested {sources} against the other measured features by the camera test, with a correlation between genes "
        "estimated for each set from the residuals, in proportion to the share of noise in the genes' statistics."
    )
    return Step("enrichment", words, ("gene-ontology", "camera") if GENE_ONTOLOGY in names else ("camera",))


TABLES = [
    TableEntry(
        "enrichment",
        "Gene sets",
        "Each set in each group, against the other measured features. The score is the shift in its genes' z-scores. "
        "The data that made the groups also test them, so the p-values only describe.",
        "pathways",
        lambda result, k, view: all_enrichment(result.grouping(k)),
        lambda result: has_gene_sets(result.cohort),
        order=10,
        excerpt=_raised,
        method=_method,
    ),
    TableEntry(
        "gene_set_scores",
        "Gene-set scores",
        "Each sample's mean z-score over the features of each set in the dot plot, and of the set that you find.",
        "pathways",
        _scores,
        lambda result: has_gene_sets(result.cohort),
        controls=(GENE_SET,),
        place="detail",
        excerpt=None,
    ),
]

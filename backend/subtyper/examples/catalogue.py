"""What each example is, where it comes from, and what its preset shows."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Example:
    name: str
    title: str
    description: str
    expect: str
    source: str
    licence: str
    spec: dict[str, Any]
    simulated: bool = False
    layers: tuple[str, ...] = ()
    """The names of its tables, if it has several."""


_UCI = "UCI Machine Learning Repository, through scikit-learn"

_ALL = [
    Example(
        name="leukaemia",
        title="Acute leukaemias",
        description="Expression of 3,051 genes in 38 patients with ALL or AML.",
        expect="Three clear groups: one holds every AML patient, and two divide ALL.",
        source="Golub et al., Science 1999, 286:531; from the Bioconductor package multtest 2.54",
        licence="LGPL",
        spec={},
    ),
    Example(
        name="adrenocortical",
        title="Adrenocortical carcinomas, in five layers",
        description="mRNA, miRNA, protein, copy number and mutations of 92 patients, with survival.",
        expect="Three joint groups that shade into each other, and differ in survival.",
        source="Zheng et al., Cancer Cell 2016, 29:723; from the Bioconductor package MultiAssayExperiment 1.24",
        licence="Artistic-2.0",
        spec={},
        layers=("mrna", "mirna", "protein", "copy_number", "mutations"),
    ),
    Example(
        name="lung",
        title="Lung adenocarcinoma alterations",
        description="Whether each of 26 Ras-Raf-MEK-JNK pathway genes is mutated, amplified or deleted in 172 tumours.",
        expect="PWSC sorts the tumours by their commonest alterations, KRAS first. Independent genes would split as "
        "stably, so these are not subtypes.",
        source="The Cancer Genome Atlas; from the Bioconductor package ComplexHeatmap 2.14",
        licence="MIT",
        spec={"method": "pwsc"},
    ),
    Example(
        name="twins",
        title="Gut microbiomes of twins",
        description="Counts of 130 bacterial genera in 278 stool samples of 154 people, most sampled twice.",
        expect="No distinct groups: communities shade from rich in Bacteroides to poor in it.",
        source="The twins study of the Bioconductor package DirichletMultinomial 1.40",
        licence="LGPL-3",
        spec={},
    ),
    Example(
        name="arabidopsis",
        title="Arabidopsis under cold stress",
        description="154 metabolites at 7 times in the cold, with 6 to 8 replicates of each.",
        expect="The replicates become one profile for each time. The best split is up to 4 hours against 12 hours and "
        "more, but 7 points of a time course are no evidence of groups.",
        source="Scholz et al., Bioinformatics 2005, 21:3887; from the Bioconductor package pcaMethods 1.90",
        licence="GPL-3 or later",
        spec={"method": "mwa", "replicates": "time", "transform": "none"},
    ),
    Example(
        name="cloves",
        title="Clove buds (simulated)",
        description="47 simulated metabolites: 4 origins, 3 regions in each, and 6 to 8 replicates, a few of them bad.",
        expect="The replicates become 12 regions, which fall into the 4 origins.",
        source="Simulated by Subtyper after the design of the MWA paper, whose data are not public",
        licence="MIT",
        spec={"method": "mwa"},
        simulated=True,
    ),
    Example(
        name="serum",
        title="Serum metabolites in batches (simulated)",
        description="150 simulated peaks of 108 people and 21 quality controls, run in 3 batches that drift.",
        expect="The batches are the strongest groups. Beneath them lie the 3 planted subtypes.",
        source="Simulated by Subtyper",
        licence="MIT",
        spec={},
        simulated=True,
    ),
    Example(
        name="iris",
        title="Iris flowers",
        description="4 measurements of 150 flowers of three species, in the UCI variant that the CWFCM paper used.",
        expect="CWFCM puts all but 4 flowers with their species.",
        source=f"Fisher 1936; {_UCI}",
        licence="BSD-3-Clause (scikit-learn)",
        spec={"method": "cwfcm", "k": 3},
    ),
    Example(
        name="wine",
        title="Wines",
        description="13 chemical measurements of 178 wines from three cultivars.",
        expect="Three fuzzy groups that follow the cultivars.",
        source=f"Forina et al., PARVUS; {_UCI}",
        licence="BSD-3-Clause (scikit-learn)",
        spec={"method": "fcm"},
    ),
    Example(
        name="wdbc",
        title="Breast tumour cell nuclei",
        description="30 measurements of cell nuclei in 569 benign or malignant breast masses (WDBC).",
        expect="Two fuzzy groups, one mostly benign and one mostly malignant.",
        source=f"Wolberg, Street and Mangasarian; {_UCI}",
        licence="BSD-3-Clause (scikit-learn)",
        spec={"method": "fcm"},
    ),
]
EXAMPLES = {example.name: example for example in _ALL}

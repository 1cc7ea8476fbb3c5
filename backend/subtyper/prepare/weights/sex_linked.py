"""Features that tell males from females, and so would make the same two groups in any cohort."""

import numpy as np
import pandas as pd

from subtyper.formats import Dataset
from subtyper.genes.mapping import NO_GENE, match_genes, read_table
from subtyper.numerics.arrays import Bools
from subtyper.options.kinds import Kind
from subtyper.prepare.annotation_names import letters_of

# The strongest are known by name even among names that are not of human genes. Eif2s3y is the mouse's.
_BY_NAME = (
    "XIST", "TSIX", "RPS4Y1", "RPS4Y2", "DDX3Y", "KDM5D", "JARID1D", "UTY", "EIF1AY", "USP9Y", "ZFY", "NLGN4Y",
    "TXLNGY", "PRKY", "TMSB4Y", "TTTY14", "TTTY15", "SRY", "EIF2S3Y",
)  # fmt: skip
_CHROMOSOME_COLUMNS = {"chr", "chrom", "chromosome", "chromosomename", "seqname", "seqnames", "cpgchrm", "chrhg"}


def sex_linked(dataset: Dataset, kind: Kind) -> Bools:
    """Genes on Y, and XIST. In methylation all of X too, one copy of which is silenced in females."""
    linked = np.zeros(dataset.matrix.shape[1], np.bool_)
    for name, column in dataset.features.items():
        if letters_of(name) in _CHROMOSOME_COLUMNS:
            linked |= _matches(column, rf"(chr)?{'[xy]' if kind == 'betas' else 'y'}(;.*)?")
    ids, names = dataset.matrix.columns.to_numpy(), dataset.feature_names.to_numpy()
    if (found := (genes := match_genes(ids, names)) != NO_GENE).any():
        table = read_table("genes").take(genes[found]).to_pandas()
        linked[found] |= table["chromosome"].isin(["X", "Y"] if kind == "betas" else ["Y"]).to_numpy()
        linked[found] |= table["symbol"].isin(_BY_NAME).to_numpy()
    return linked | _matches(dataset.feature_names, rf"({'|'.join(_BY_NAME)})([|_ ].*)?")


def _matches(texts: pd.Series, pattern: str) -> Bools:
    matches = texts.astype("string[pyarrow]").str.fullmatch(pattern, case=False)
    return matches.to_numpy(dtype=bool, na_value=False)

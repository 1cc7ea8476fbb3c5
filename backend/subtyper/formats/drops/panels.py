"""Gene panels. A gene that a sample was not tested for is missing, not unaltered."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from subtyper.errors import listed
from subtyper.formats.parts import Context, Mask, Parts

# Where this many alterations were to be expected, none at all has a chance below 1%.
_LEAST_EXPECTED = 5


def untested(parts: Parts, panels: Sequence[str], genes: Mapping[str, Sequence[str]], context: Context) -> Mask:
    """Samples x genes. `panels` names each sample's panel, and `genes` lists those panels that the study defines."""
    found = np.zeros(parts.values.shape, dtype=bool)
    features, altered = pd.Index(parts.features), np.nan_to_num(parts.values) != 0
    inferred = []
    for panel in sorted(set(panels) - {"", "NA", "WXS", "WGS", "WES", "WXS/WGS"}):
        uses = np.array(panels) == panel
        if panel in genes:
            found[uses] = ~features.isin(genes[panel])
        elif not uses.all():
            found[uses] = ~altered[uses].any(axis=0) & (altered[~uses].mean(axis=0) * uses.sum() >= _LEAST_EXPECTED)
            inferred.append(panel)
    if inferred:
        context.note(
            "panels_unknown",
            f"The study does not list the genes of the panels {listed(inferred)}. A gene that is often altered on "
            "other panels and never on one was taken not to be on it. Put the panels' files in the folder to be exact.",
        )
    return np.asarray(found & ~altered)


def with_gaps(parts: Parts, is_untested: Mask, panels: Sequence[str], context: Context) -> Parts:
    if len(set(panels)) > 1:
        parts.of_samples.append(("gene_panel", list(panels)))
    if is_untested.any():
        parts.values[is_untested] = np.nan
        context.found["gaps_are_untested"] = True
        n_genes = int(is_untested.any(axis=0).sum())
        context.note("gene_panels", f"{n_genes:,} genes are not on every panel, and are missing where not tested.")
    return parts

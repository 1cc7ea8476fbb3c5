"""Joins matrices that have different samples and more or less the same features."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from subtyper.formats import limits
from subtyper.formats.containers.arrays import array_parts, is_sparse
from subtyper.formats.ids import told_apart
from subtyper.formats.parts import Parts


def stack(pieces: Iterable[tuple[str, Parts]], layout: str) -> Parts:
    """Each piece comes with the name of its file, which becomes an annotation if it has several samples."""
    features: pd.Index = pd.Index([], dtype=object)
    blocks, sample_tables, feature_tables, last_ids = [], [], [], None
    for name, piece in pieces:
        if piece.features != last_ids:
            last_ids, own = piece.features, told_apart(piece.features, "feature", [])
            is_new = ~own.isin(features)
            feature_tables.append(pd.DataFrame(dict(piece.of_features), index=own, dtype=object)[is_new])
            features = features.append(own[is_new])
            places = features.get_indexer(own)
        about = dict(piece.of_samples) | ({"file": [name] * len(piece.samples)} if len(piece.samples) > 1 else {})
        sample_tables.append(pd.DataFrame(about, index=piece.samples, dtype=object))
        blocks.append((places, piece.values))
        limits.check(len(features) * len(blocks), limits.MAX_CELLS, "cells")
    samples = pd.concat(sample_tables)
    if not samples.index.is_unique and "file" in samples:
        samples.index = pd.Index([f"{file} {name}" for name, file in samples["file"].items()])
    if any(is_sparse(values) for _, values in blocks):
        from scipy import sparse

        rows = ((places, sparse.csr_array(values)) for places, values in blocks)
        spread = [
            sparse.csr_array((block.data, places[block.indices], block.indptr), (block.shape[0], len(features)))
            for places, block in rows
        ]
        return array_parts(layout, sparse.vstack(spread).T, pd.concat(feature_tables), samples, "columns")
    limits.check_shape(len(samples), len(features))
    values, start = np.full((len(samples), len(features)), np.nan), 0
    for places, block in blocks:
        values[start : start + len(block), places] = block
        start += len(block)
    parts = array_parts(layout, values.T, pd.concat(feature_tables), samples, "columns")
    parts.gaps_are_blank = not any(np.isnan(block).any() for _, block in blocks)
    return parts

"""Options that the data cannot meet, and prepared values that cannot be clustered."""

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Floats
from subtyper.numerics.blocks import variances
from subtyper.options.recipe import Recipe
from subtyper.options.spec import Spec, named
from subtyper.prepare.distances import check_distance_options
from subtyper.prepare.replicates.specimens import NAME_PARTS
from subtyper.prepare.selection import require_annotation, selection

# Distances are float32, and their squares must neither overflow nor vanish.
_SMALLEST, _LARGEST = 1e-12, 1e14


def check_options(dataset: Dataset, spec: Spec) -> tuple[int, int]:
    """How many samples and features are selected, or an InputError for an option that cannot be met. It is quick."""
    check_dataset(dataset, spec)
    selected = selection(dataset, spec)
    return int(selected.samples.sum()), int(selected.features.sum())


def check_dataset(dataset: Dataset, spec: Spec) -> None:
    check_annotations(dataset.annotations, spec)
    if dataset.reading.is_distances:
        check_distance_options(spec)


def check_annotations(annotations: pd.DataFrame, spec: Spec) -> None:
    wanted = [
        ("batch", spec.batch, ("none",)),
        ("subject", spec.subject, ("auto", "none")),
        ("replicates", spec.replicates, ("auto", "none", *NAME_PARTS)),
        ("run_order", spec.run_order, ()),
        *(("protect", name, ()) for name in spec.protect),
    ]
    for option, name, others in wanted:
        if name is not None:
            require_annotation(annotations, option, name, others)
    if spec.batch in spec.protect:
        raise InputError(f"'{spec.batch}' is the batch, so it cannot be listed under {named('protect')}.", "bad_option")
    if spec.run_order and not pd.api.types.is_numeric_dtype(annotations[spec.run_order]):
        message = f"{named('run_order')} is '{spec.run_order}', which holds text. It must number the runs in order."
        raise InputError(message, "bad_option")


def check_clusterable(x: Floats, samples: pd.Index, recipe: Recipe) -> None:
    largest_sd = np.sqrt(variances(x).max())
    if largest_sd == 0:
        raise InputError(
            "After preparation all the samples are identical, so there is nothing to cluster.", "no_variation"
        )
    if not _SMALLEST < largest_sd < _LARGEST:
        raise InputError(
            f"The values spread by about {largest_sd:.1g}, outside the range that distances can hold ({_SMALLEST:g} to "
            f"{_LARGEST:g}). Change their unit, or use transform log or scale z-score.",
            "out_of_range",
        )
    if recipe.distance in ("pearson", "spearman") and (flat := np.ptp(x, axis=1) == 0).any():
        raise InputError(
            f"The {recipe.distance} distance is undefined for a sample whose values are all the same, as are those of "
            f"{listed(sorted(samples[flat]))}. List them under {named('drop_samples')}, or choose another distance.",
            "constant_sample",
        )

"""What can be refused without looking at the values."""

import pandas as pd

from subtyper.errors import InputError
from subtyper.formats import Dataset
from subtyper.options.spec import Spec, named
from subtyper.prepare.replicates.specimens import NAME_PARTS
from subtyper.prepare.selection import require_annotation, selection


def check_options(dataset: Dataset, spec: Spec) -> tuple[int, int]:
    """How many samples and features are selected, or an InputError for an option that cannot be met."""
    check_annotations(dataset.annotations, spec)
    selected = selection(dataset, spec)
    return int(selected.samples.sum()), int(selected.features.sum())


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

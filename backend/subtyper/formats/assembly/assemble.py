"""From a layout's parts to a Dataset: annotations joined, ids told apart, names and controls found."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import limits
from subtyper.formats.assembly import gaps, lineage, totals
from subtyper.formats.assembly.annotations import typed_frame
from subtyper.formats.assembly.controls import find_controls
from subtyper.formats.assembly.joins import join
from subtyper.formats.assembly.late_choices import with_choices
from subtyper.formats.assembly.names import display_names, given_names
from subtyper.formats.containers.arrays import is_sparse
from subtyper.formats.dataset import Dataset
from subtyper.formats.ids import told_apart
from subtyper.formats.inference.distances import as_distances
from subtyper.formats.options import Reading, named
from subtyper.formats.parts import Context, Parts

_MONTHS = "Jan|Feb|Mar|Apr|Sep|Oct|Nov|Dec"
_DATE = re.compile(rf"\n(\d\d?-(?:{_MONTHS})|(?:{_MONTHS})-\d\d|\d{{4}}-\d\d-\d\d)(?=\n)")


def assemble(parts: Parts, context: Context) -> Dataset:
    options = context.options
    limits.check_samples(len(parts.samples), parts.samples_in)
    parts = _with_values_settled(parts, context)
    join(parts, context)
    if context.found.get("is_distances"):
        names = [""] * len(parts.features)
    else:
        parts, names = _with_features_settled(parts, context)
    parts, names = with_choices(parts, names, context)
    if not is_sparse(parts.values) and parts.values.size <= limits.LARGEST_COPIED_CELLS:
        parts.values = np.ascontiguousarray(parts.values, dtype=float)

    index = told_apart(parts.samples, "sample", context.notices)
    columns = told_apart(parts.features, "feature", context.notices)
    annotations = typed_frame(parts.of_samples, index, options.decimal)
    controls, blanks = find_controls(annotations, parts.values)
    used = options.model_copy(update={**context.used, "samples_in": parts.samples_in})
    about = {"layout": parts.layout, "samples_in": parts.samples_in, "cue": parts.cue, "notices": context.notices}
    return Dataset.of(
        parts.values,
        annotations,
        typed_frame(parts.of_features, columns, options.decimal),
        feature_names=pd.Series(display_names(names, columns.tolist()), index=columns, dtype=object),
        controls=controls,
        blanks=blanks,
        reading=Reading(**context.found, **about, options=options, used=used),
        picture=parts.picture,
    )


def _with_values_settled(parts: Parts, context: Context) -> Parts:
    if is_sparse(parts.values):
        return parts
    if (distances := as_distances(parts.values, parts.samples, parts.features)) is not None:
        context.found["is_distances"] = True
        context.note(
            "distances",
            "The table holds distances between samples, and they are clustered as they are. Without features there are "
            "no markers, heatmap or pathways, and new samples cannot be assigned.",
        )
        return replace(parts, values=distances, features=list(parts.samples), of_features=[], layout="distance matrix")
    return gaps.without_empty_samples(gaps.with_missing(gaps.with_blanks_as_zeros(parts, context), context), context)


def _with_features_settled(parts: Parts, context: Context) -> tuple[Parts, list[str]]:
    """The features to cluster on, and the name that each was given."""
    parts = totals.without_controls(totals.without_strata(parts, context), context)
    if not is_sparse(parts.values) and (lineages := lineage.find_lineages(parts)):
        parts, lineages = lineage.at_one_rank(parts, lineages, context)
        return parts, [lineage.last_name(each) for each in lineages]
    if context.options.rank:
        raise InputError(f"{named('rank')} is set, but the features have no taxonomic lineages.", "bad_option")
    dates = _DATE.findall("\n".join(["", *parts.features, ""]))
    if dates and len(dates) * 2 < len(parts.features):
        context.note("genes_as_dates", f"A spreadsheet seems to have turned some names into dates: {listed(dates)}.")
    return parts, given_names(parts)

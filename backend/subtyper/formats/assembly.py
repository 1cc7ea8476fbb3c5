"""From a layout's parts to a Dataset: annotations joined, ids told apart, names and controls found."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import limits, lineage, vocabulary
from subtyper.formats.annotations import Described, join
from subtyper.formats.dataset import Dataset
from subtyper.formats.ids import told_apart
from subtyper.formats.options import Rank, Reading
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.numbers import ABSENT

# Some programs write the largest float for infinity. No measurement comes near this, and its square overflows.
_LARGEST = 1e100
_NAME_COLUMNS = (
    r"(pr|hugo|hgnc)?(gene)?symbols?|(external|pg)?genenames?|(pg)?genes?",
    r"(metabolite|compound|biochemical|protein|feature|chemical)(names?)?|metaboliteidentification|label",
    r"names?|description",
)
_CONTROL = r"(pool(ed)?[-_ ]?)?qcs?([-_ ]?pool)?|quality[-_ ]control|((solvent|extraction|process)[-_ ]?)?blanks?|ntc"
_CONTROL_VALUE = re.compile(rf"({_CONTROL})([-_ ]?(sample|\d+))?")
_CONTROL_ID = re.compile(rf"(^|[-_. ])({_CONTROL})\d*($|[-_. ])")
_MONTHS = "Jan|Feb|Mar|Apr|Sep|Oct|Nov|Dec"
_DATE = re.compile(rf"\d\d?-({_MONTHS})|({_MONTHS})-\d\d|\d{{4}}-\d\d-\d\d")


def assemble(parts: Parts, context: Context, reading: Reading) -> Dataset:
    options = context.options
    limits.check(len(parts.samples), limits.MAX_SAMPLES, f"samples (they were read as being in {parts.samples_in})")
    parts = _without_empty_samples(_with_missing(parts, context), context)
    samples = Described("sample", parts.samples, parts.of_samples)
    features = Described("feature", parts.features, parts.of_features)
    join(samples, features, context)

    ranks: list[Rank] = []
    if lineages := lineage.find_lineages(features):
        parts, features, lineages, ranks = lineage.at_one_rank(parts, features, lineages, context)
        names = [lineage.last_name(each) for each in lineages]
        present = {vocabulary.key(name) for name, _ in features.columns}
        for depth, rank in enumerate(lineage.RANKS):
            if rank not in present and any(texts := ["".join(each[depth : depth + 1]) for each in lineages]):
                features.columns.append((rank, texts))
    elif options.rank:
        raise InputError("rank is set, but the features have no taxonomic lineages.", "bad_option")
    else:
        names = _given_names(features)
    dates = [name for name in features.ids if _DATE.fullmatch(name)]
    if dates and len(dates) * 2 < len(features.ids):
        context.note("genes_as_dates", f"A spreadsheet seems to have turned some names into dates: {listed(dates)}.")

    index = told_apart(samples.ids, "sample", context.notices)
    columns = told_apart(features.ids, "feature", context.notices)
    annotations = samples.frame(index, options.decimal)
    used = options.model_copy(update={**context.used, "samples_in": parts.samples_in})
    found = {"layout": parts.layout, "samples_in": parts.samples_in, "cue": parts.cue, "ranks": ranks}
    return Dataset(
        matrix=pd.DataFrame(parts.values, index=index, columns=columns, copy=False),
        annotations=annotations,
        features=features.frame(columns, options.decimal),
        feature_names=_display_names(names, columns),
        controls=_controls(annotations),
        reading=reading.model_copy(update={**found, "options": options, "used": used, "notices": context.notices}),
    )


def _with_missing(parts: Parts, context: Context) -> Parts:
    """Infinite values, and numbers that the user says stand for none, become missing."""
    if not context.options.missing and parts.values.min() > -_LARGEST and parts.values.max() < _LARGEST:
        return parts
    gone = (parts.values > _LARGEST) | (parts.values < -_LARGEST)
    if count := np.count_nonzero(gone):
        row, column = np.unravel_index(gone.argmax(), gone.shape)
        where = f"{parts.features[column]} in {parts.samples[row]}"
        context.note("infinite_values", f"Infinite values were read as missing: {count:,}, such as {where}.")
    for code in pd.to_numeric(pd.Series(context.options.missing, dtype=object), errors="coerce").dropna():
        gone |= parts.values == code
    return replace(parts, values=np.where(gone, np.nan, parts.values)) if gone.any() else parts


def _without_empty_samples(parts: Parts, context: Context) -> Parts:
    suspects = np.flatnonzero(np.isnan(parts.values[:, 0]))
    empty = [row for row in suspects if np.isnan(parts.values[row]).all()]
    if not empty:
        return parts
    if len(empty) == len(parts.samples):
        raise InputError("Every value in the table is missing.", "no_numbers")
    context.note(
        "empty_samples", f"Samples with no values were left out: {listed(parts.samples[row] for row in empty)}."
    )
    kept = np.setdiff1d(np.arange(len(parts.samples)), empty)
    return replace(
        parts,
        values=parts.values[kept],
        samples=[parts.samples[row] for row in kept],
        of_samples=[(name, [texts[row] for row in kept]) for name, texts in parts.of_samples],
    )


def _given_names(features: Described) -> list[str]:
    for pattern in _NAME_COLUMNS:
        for name, texts in features.columns:
            if re.fullmatch(pattern, vocabulary.key(name)) and len(set(texts)) * 4 > len(texts):
                return texts
    return [""] * len(features.ids)


def _display_names(names: list[str], ids: pd.Index) -> "pd.Series[str]":
    """Each feature's name, with its id where the name is shared, or its id alone where it has no name."""
    counts = Counter(names)
    shown = [
        key if name.lower() in ABSENT or name == "---" else name if counts[name] == 1 else f"{name} ({key})"
        for name, key in zip(names, ids.tolist(), strict=True)
    ]
    return pd.Series(shown, index=ids, dtype=object)


def _controls(annotations: pd.DataFrame) -> list[str]:
    """Quality controls and blanks. A "control" is a subject like any other, and QC is also Quebec."""
    marked = np.array([bool(_CONTROL_ID.search(name.lower())) for name in annotations.index], dtype=bool)
    if marked.mean() > 0.5:
        marked[:] = False
    for name, column in annotations.items():
        if column.dtype == object and not re.search("province|state|region|site|location|origin", str(name).lower()):
            levels = [level for level in column.dropna().unique() if _CONTROL_VALUE.fullmatch(level.lower())]
            if not (is_control := column.isin(levels).to_numpy()).all():
                marked |= is_control
    return annotations.index[marked].tolist()

"""Takes the lines of numbers that are no data out of it."""

import numpy as np

from subtyper.errors import InputError, listed
from subtyper.formats import measures
from subtyper.formats.inference.checks.families import mark_families
from subtyper.formats.inference.checks.numeric_annotations import mark_numeric_annotations
from subtyper.formats.inference.checks.odd_features import mark_odd_features
from subtyper.formats.inference.checks.strangers import mark_strangers
from subtyper.formats.inference.choices import require_data
from subtyper.formats.inference.roles import SEEN, Lines
from subtyper.formats.options import named
from subtyper.formats.parts import Context, picked

_TEST_STATISTICS = ("t", "z")
_KEY_COLUMNS = 3


def run_checks(samples: Lines, features: Lines, context: Context) -> dict[int, str]:
    """Returns each sample's name without its quantity, if the samples have several."""
    is_text = samples.table.index is None
    stems = {} if samples.are_rows else mark_families(samples, features, context, are_samples=True)
    _mark_by_stack(features if samples.are_rows else samples, context)
    samples.vouched = {*stems, *_listed_in_annotations(samples, context)}
    require_data(samples, features)
    mark_numeric_annotations(samples, features, context)
    require_data(samples, features)
    # Whoever passes a data frame has said that its rows are samples.
    if not stems and (is_text or not samples.are_rows):
        mark_strangers(samples, features, context)
    _require_samples(samples)
    if not stems and is_text:
        mark_families(features, samples, context, are_samples=False)
    mark_odd_features(features, samples, context)
    return stems


def _listed_in_annotations(samples: Lines, context: Context) -> list[int]:
    tables = (table.texts.iloc[:, :_KEY_COLUMNS] for table in context.side_tables if table.is_given)
    for ids in (set(column) for texts in tables for _, column in texts.items()):
        if len(found := [at for at, name in enumerate(samples.names) if name in ids]) * 2 > samples.is_data.sum():
            return found
    return []


def _require_samples(samples: Lines) -> None:
    names = samples.named(samples.is_data)
    if samples.are_rows or samples.chosen or not any(map(measures.is_quantity, samples.names[:SEEN])):
        return
    are_words = (measures.is_only_quantity(name) or name in _TEST_STATISTICS for name in names)
    if all(are_words) and not measures.name_groups(names):
        raise InputError(
            f"The table has no samples: {listed(names)} are quantities or statistics. If it is the file of one sample, "
            f"give the files of all samples together. If these are samples, name them in {named('as_data')}.",
            "no_samples",
        )


def _mark_by_stack(columns: Lines, context: Context) -> None:
    """Columns under a heading such as 'Average' or 'Fold change' hold statistics, whatever their own names."""
    for _, texts in columns.table.stacked:
        cells = picked(texts, columns.places)
        statistics = {cell for cell in set(cells) if measures.is_plainly_statistic(cell)}
        under = np.array([cell in statistics for cell in cells]) & columns.is_data
        if under.any() and (columns.is_data & ~under).any() and len(set(cells)) * 2 <= len(cells) + 2:
            taken = columns.mark(np.flatnonzero(under), "its heading names a statistic", set_aside=True)
            message = f"{len(taken):,} columns under {listed(sorted(statistics))} were set aside as statistics."
            context.note("not_samples", f"{message} To keep one, name it in {named('as_data')}.")

"""The user's choice of roles, for what is named as the preview shows it: by a display name, or in any layout."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from subtyper.errors import InputError, listed
from subtyper.formats.assembly.names import display_names
from subtyper.formats.containers.arrays import dense, is_sparse
from subtyper.formats.ids import as_texts, told_apart
from subtyper.formats.numbers import decimal_mark, parse
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Parts, picked


def with_choices(parts: Parts, names: list[str], context: Context) -> tuple[Parts, list[str]]:
    """`names` are those that the features were given, and are returned for those that remain."""
    options = context.options
    wanted = {*options.as_annotation, *options.set_aside, *options.as_data} - context.placed
    if not wanted:
        return parts, names
    samples, features = (told_apart(ids, "", []).tolist() for ids in (parts.samples, parts.features))
    shown = display_names(names, features)
    if absent := wanted.difference(samples, features, shown, dict(parts.of_samples), dict(parts.of_features)):
        raise InputError(f"The table has no row or column named {listed(sorted(absent))}.", "bad_option")
    gone = wanted.difference(options.as_data)
    is_gone = np.array([name in gone or other in gone for name, other in zip(features, shown, strict=True)])
    is_kept = np.array([name not in gone for name in samples])
    is_gone = ~is_kept if context.found.get("is_distances") else is_gone
    if is_gone.all() or not is_kept.any():
        raise InputError("Nothing is left as data.", "no_numbers")
    for place in np.flatnonzero(is_gone).tolist():
        if {features[place], shown[place]}.intersection(options.as_annotation):
            parts.of_samples.append((shown[place], as_texts(dense(parts.values[:, [place]])[:, 0])))
    for described in parts.of_samples, parts.of_features:
        described[:] = [column for column in described if column[0] not in options.set_aside]
    parts = parts.with_samples(np.flatnonzero(is_kept)).without_features(is_gone, "your choice")
    if picture := parts.picture:
        moved = {name for name, other in zip(features, shown, strict=True) if other in options.as_annotation}
        parts.picture = picture.without(options.set_aside, "set_aside", "your choice").without(
            moved, "annotation", "your choice"
        )
    names = picked(names, np.flatnonzero(~is_gone))
    for name in options.as_data:
        if name in wanted.difference(samples, features, shown):
            parts, names = _with_feature(parts, name), [*names, ""]
    return parts, names


def _with_feature(parts: Parts, name: str) -> Parts:
    """With one of the samples' annotations as a feature."""
    texts = dict(parts.of_samples).get(name, ["no sample's"])
    values, wordy = parse(pa.array(texts, pa.string()), decimal_mark(texts))
    if wordy.any() or is_sparse(parts.values):
        raise InputError(
            f"'{name}' has no number for each sample, so it cannot be in {named('as_data')}.", "bad_option"
        )
    return replace(
        parts,
        values=np.column_stack([parts.values, values]),
        features=[*parts.features, name],
        of_samples=[column for column in parts.of_samples if column[0] != name],
        of_features=[(title, [*cells, ""]) for title, cells in parts.of_features],
        picture=parts.picture and parts.picture.without([name], "data", "your choice"),
    )

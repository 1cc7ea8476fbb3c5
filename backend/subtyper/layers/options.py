"""Which of an analysis's options go to each layer, and which to the joint clustering."""

from collections.abc import Collection, Mapping
from typing import Any

import pandas as pd

from subtyper.errors import InputError, listed
from subtyper.formats import Dataset
from subtyper.options.algorithms import find_algorithm
from subtyper.options.effort import effort
from subtyper.options.recipe import Recipe
from subtyper.options.spec import LAYER_OPTIONS, Spec, named
from subtyper.prepare.selection import selection

_OF_SAMPLES = ("keep_samples", "drop_samples", "keep_where", "drop_where")
_OF_EACH_LAYER = {*LAYER_OPTIONS, "replicates"} - {"batch"}
_NAME_FEATURES = ("keep_features", "drop_features", "weights")


def check_layer_names(layers: Collection[str], spec: Spec) -> None:
    for option in "layer_weights", "layer_options":
        if unknown := [name for name in getattr(spec, option) if name not in layers]:
            known = f"the layers are {listed(layers, 20)}" if layers else "the data are a single table"
            raise InputError(f"{named(option)} names {listed(unknown)}, but {known}.", "bad_option")


def check_layer_options(layers: Mapping[str, Dataset], spec: Spec) -> None:
    check_layer_names(layers, spec)
    if spec.fits_once or (spec.algorithm != "auto" and find_algorithm(spec.algorithm).needs_features):
        raise InputError(
            f"{spec.method if spec.fits_once else spec.algorithm} describes each group by the features of one table, "
            f"so it cannot cluster layers. Set {named('method')} to auto, with another algorithm such as fcm.",
            "bad_option",
        )
    if spec.feature_fraction < 1:
        raise InputError(
            f"Layers are clustered on all their features. Leave {named('feature_fraction')} at 1.", "bad_option"
        )
    for option in (*_NAME_FEATURES, "features_where"):
        is_given = getattr(spec, option) and not isinstance(getattr(spec, option), str)
        if is_given and not any(_about(name, dataset, spec).get(option) for name, dataset in layers.items()):
            raise InputError(
                f"{named(option)} lists {listed(getattr(spec, option))}, which no layer has.", "bad_option"
            )


def selected_samples(roster: Dataset, spec: Spec) -> pd.Index:
    return roster.matrix.index[selection(roster, Spec(**{name: getattr(spec, name) for name in _OF_SAMPLES})).samples]


def layer_spec(name: str, dataset: Dataset, spec: Spec, samples: pd.Index) -> Spec:
    """How one layer is prepared and measured. Subjects are found later, from all the layers."""
    ids, shared = dataset.matrix.index, (*LAYER_OPTIONS, "method", "seed", "keep_controls", "replicates", "reduction")
    options = {option: getattr(spec, option) for option in shared} | _about(name, dataset, spec)
    options |= {"subject": "none", "keep_samples": None if ids.isin(samples).all() else list(ids[ids.isin(samples)])}
    return Spec.parse(options | spec.layer_options.get(name, {}))


def joint_recipe(spec: Spec, n_samples: int) -> Recipe:
    """Its gaps are absent layers, which say nothing about a sample: hence the median."""
    asked = {option: value for option, value in spec if option not in _OF_EACH_LAYER}
    chosen = {option: value for option, value in effort(spec, n_samples).items() if asked.get(option) is None}
    return Recipe(**asked | chosen | {"impute": "median", "batch": None if spec.batch == "none" else spec.batch})


def _about(name: str, dataset: Dataset, spec: Spec) -> dict[str, Any]:
    """The options that name features, cut to this layer's. A layer that a list does not touch is left whole."""
    found: dict[str, Any] = {}
    for option in _NAME_FEATURES:
        if (given := getattr(spec, option)) and not isinstance(given, str):
            known = {*dataset.matrix.columns, *dataset.feature_names}
            own = {plain: each for each in given if (plain := each.removeprefix(f"{name}:")) in known}
            cut = {plain: given[each] for plain, each in own.items()} if isinstance(given, dict) else list(own)
            found[option] = cut or Spec.model_fields[option].default
    found["features_where"] = {key: values for key, values in spec.features_where.items() if key in dataset.features}
    return found

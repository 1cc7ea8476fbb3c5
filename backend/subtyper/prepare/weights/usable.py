"""Features that are described, but would make groups of the wrong sort if they were clustered."""

import numpy as np

from subtyper.errors import InputError, Notice, listed
from subtyper.numerics.arrays import Bools
from subtyper.options.spec import Spec, named
from subtyper.prepare.screening import Screened
from subtyper.prepare.weights.sex_linked import sex_linked
from subtyper.steps import Step

# Fewer shared features than this are no basis for comparing samples.
_FEWEST_SHARED = 5


def usable_features(screened: Screened, spec: Spec, steps: list[Step], notices: list[Notice]) -> Bools:
    usable = _shared(screened, steps, notices) & ~screened.too_empty
    is_as_asked = spec.keep_sex_linked or spec.keep_features is not None or spec.transform == "none"
    # Whether a gene is mutated says little of the sex.
    if is_as_asked or screened.kind in ("binary", "distances", "mixed-units"):
        return usable
    linked = usable & sex_linked(screened.dataset, screened.kind)
    if not 0 < linked.sum() < usable.sum() / 2:  # a table of them was meant to be clustered
        return usable
    highest_first = screened.census.columns[linked[screened.census.columns]][::-1]
    names = listed(screened.dataset.feature_names.iloc[highest_first], 3)
    steps.append(Step("features", f"Left {linked.sum():,} sex-linked features out of the clustering ({names})."))
    return usable & ~linked


def _shared(screened: Screened, steps: list[Step], notices: list[Notice]) -> Bools:
    shared = ~screened.gaps.untested | screened.too_empty
    if shared.all():
        return shared
    remedy = f"To use the others too, analyse the samples of one panel with {named('keep_where')}."
    if shared.sum() < _FEWEST_SHARED:
        if not screened.dataset.reading.gaps_are_untested:
            return np.ones_like(shared)
        raise InputError(f"Only {shared.sum()} genes are on every sample's panel. {remedy}", "no_features")
    words = (
        f"Compared the samples on {shared.sum():,} of {len(shared):,} features, without those that whole sets of "
        "samples were not measured for."
    )
    steps.append(Step("features", words))
    if screened.dataset.reading.gaps_are_untested:
        message = f"The samples are on different gene panels, so only {shared.sum():,} shared genes were clustered. "
        notices.append(Notice("different_panels", message + remedy))
    return shared

"""What every stage is made of."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias

import pandas as pd

from subtyper.formats import Dataset
from subtyper.numerics.arrays import Array, Bools
from subtyper.numerics.blocks import Matrix
from subtyper.options.census import Census
from subtyper.options.kinds import Kind
from subtyper.options.recipe import Recipe
from subtyper.steps import Step

Learnt: TypeAlias = Mapping[str, Array]
Fitted: TypeAlias = tuple[dict[str, Array], str | None]
"""A stage's parameters, and the words for what it does with them, if it does anything."""


@dataclass(frozen=True)
class Context:
    """What is known of the samples in hand."""

    recipe: Recipe
    kind: Kind
    annotations: pd.DataFrame
    gaps: Bools | None
    """The cells that had no value, if there were any."""


@dataclass(frozen=True)
class Training(Context):
    """And what is known only of the samples that the stages are fitted to."""

    census: Census = field(kw_only=True)
    """Of the values as read."""
    undetected: Bools = field(kw_only=True)
    """The features whose gaps stand for too little to detect."""
    controls: Dataset | None = field(kw_only=True)
    """The quality controls, if they are needed."""


@dataclass(frozen=True)
class Stage:
    """`apply` changes x, (n_samples, n_features) with NaN for a missing value, in place."""

    name: str
    fit: Callable[[Matrix, Training], Fitted]
    apply: Callable[[Matrix, Context, Learnt], None]
    cites: Callable[[Recipe], tuple[str, ...]] = lambda _: ()


def fit_stages(stages: Iterable[Stage], x: Matrix, training: Training, learnt: dict[str, Array]) -> list[Step]:
    """Fit each stage to x, add its parameters to `learnt`, and apply it in place."""
    steps = []
    for stage in stages:
        parameters, words = stage.fit(x, training)
        learnt |= parameters
        stage.apply(x, training, learnt)
        steps += [Step(stage.name, words, stage.cites(training.recipe))] if words else []
    return steps

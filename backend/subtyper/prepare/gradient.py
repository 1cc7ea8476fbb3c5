"""Takes a gradient out of prepared data, so that the groups across it can be clustered."""

from dataclasses import replace

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.steps import Step


def without_gradient(prepared: Prepared, arranged: Arranged, axis: Floats) -> tuple[Prepared, Arranged]:
    """`axis` is a unit vector over the columns of `arranged.x`. New samples will lose the same direction."""
    centre = arranged.x.mean(axis=0)
    arranged = replace(arranged, x=arranged.x - np.outer((arranged.x - centre) @ axis, axis))
    learnt = np.zeros((2, prepared.data.matrix.shape[1]))
    learnt[:, arranged.columns] = axis, centre
    preparation = prepared.preparation
    step = Step("gradient", "Projected out the main direction of variation within the groups, a gradient across them.")
    changed = replace(
        prepared,
        adjusted=arranged.in_file_order(),
        preparation=replace(
            preparation, learnt=preparation.learnt | {"gradient_axis": learnt[0], "gradient_centre": learnt[1]}
        ),
        steps=[*prepared.steps, step],
    )
    return changed, arranged

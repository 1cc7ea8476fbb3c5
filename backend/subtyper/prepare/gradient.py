"""Takes a gradient out of prepared data, so that the groups across it can be clustered."""

from dataclasses import replace

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Floats
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.steps import Step


def without_gradient(prepared: Prepared, arranged: Arranged, axis: Floats) -> tuple[Prepared, Arranged]:
    """`axis` is a unit vector over the columns of `arranged.x`. New samples will lose the same direction."""
    centre, matrix = arranged.x.mean(axis=0), prepared.data.matrix
    x = arranged.x - np.outer((arranged.x - centre) @ axis, axis)
    values = matrix.to_numpy(copy=True)
    values[np.ix_(arranged.rows, arranged.columns)] = x
    learnt = np.zeros((2, values.shape[1]))
    learnt[:, arranged.columns] = axis, centre
    preparation = prepared.preparation
    step = Step("gradient", "Projected out the main direction of variation within the groups, a gradient across them.")
    changed = replace(
        prepared,
        data=replace(prepared.data, matrix=pd.DataFrame(values, matrix.index, matrix.columns, copy=False)),
        preparation=replace(
            preparation, learnt=preparation.learnt | {"gradient_axis": learnt[0], "gradient_centre": learnt[1]}
        ),
        steps=[*prepared.steps, step],
    )
    return changed, replace(arranged, x=x)

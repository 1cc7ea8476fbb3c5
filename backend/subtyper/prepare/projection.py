"""Takes a few directions out of prepared data, such as a gradient or a drift, so that what they hid can be seen."""

from dataclasses import replace

import numpy as np

from subtyper.numerics.arrays import Floats
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.steps import Step


def without_directions(
    prepared: Prepared, arranged: Arranged, directions: Floats, what: str
) -> tuple[Prepared, Arranged]:
    """`directions` are rows over the columns of `arranged.x`. New samples will lose the same ones."""
    centre, axes, preparation = arranged.x.mean(axis=0), np.linalg.qr(directions.T)[0].T, prepared.preparation
    arranged = replace(arranged, x=arranged.x - (arranged.x - centre) @ axes.T @ axes)
    placed = np.zeros((1 + len(axes), prepared.data.matrix.shape[1]))
    placed[:, arranged.columns] = np.vstack([centre, axes])
    # Directions of data that have lost earlier ones are at right angles to those, so all can go at once.
    earlier = preparation.learnt.get("removed_axes", placed[:0])
    learnt = {"removed_centre": placed[0], "removed_axes": np.vstack([earlier, placed[1:]])}
    count = "the direction" if len(axes) == 1 else f"the {len(axes)} directions"
    changed = replace(
        prepared,
        adjusted=arranged.in_file_order(),
        preparation=replace(preparation, learnt={**preparation.learnt, **learnt}),
        steps=[*prepared.steps, Step("projection", f"Projected out {count} {what}.")],
    )
    return changed, arranged

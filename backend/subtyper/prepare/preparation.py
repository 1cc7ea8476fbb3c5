"""From values as read to values that can be clustered, in steps that can be repeated on new samples."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from subtyper.cluster.indices import centres
from subtyper.errors import InputError
from subtyper.numerics.arrays import Array, Floats
from subtyper.options.kinds import Kind
from subtyper.options.spec import Spec
from subtyper.prepare import transforms
from subtyper.prepare.selection import level_names

_TRANSFORMS = {
    "asinh": "Took a generalised logarithm (base 2), which is linear near zero and allows negative values.",
    "proportions": "Turned each sample into proportions of its total.",
    "hellinger": "Took the square roots of each sample's proportions (the Hellinger transform).",
    "presence": "Kept only whether each value is non-zero.",
}


@dataclass
class Preparation:
    """The first call of each step learns its parameters and notes what it did. Later calls reuse them."""

    recipe: Spec
    kind: Kind
    learnt: dict[str, Array] = field(default_factory=dict)
    steps: list[str] = field(default_factory=list)

    def transform(self, x: Floats, annotations: pd.DataFrame, learning: bool = False) -> None:
        """Normalise, impute, transform and remove batches, in place. x is n x d, with NaN for missing values."""
        self._normalise(x)
        self._impute(x, learning)
        self._apply_transform(x, learning)
        if self.recipe.batch is not None:
            self._centre_batches(x, annotations)

    def scale(self, x: Floats) -> None:
        """Centre or z-score each feature, in place."""
        if self.recipe.scale == "none":
            return
        if "centre" not in self.learnt:
            spread = x.std(axis=0, ddof=1) if self.recipe.scale == "z-score" else np.ones(x.shape[1])
            self.learnt |= {"centre": x.mean(axis=0), "spread": np.where(np.ptp(x, axis=0) > 0, spread, 1)}
            verb = "Centred each feature" if self.recipe.scale == "centre" else "Scaled each feature to unit variance"
            self.steps.append(f"{verb}, with mean 0.")
        x -= self.learnt["centre"]
        x /= self.learnt["spread"]

    def _normalise(self, x: Floats) -> None:
        if self.recipe.normalize == "total":
            if "total" not in self.learnt:
                totals = np.nansum(x, axis=1)
                self.learnt["total"] = np.array(np.median(totals[totals > 0]) if totals.any() else 1.0)
                self.steps.append(f"Scaled each sample to the median total, {self.learnt['total']:,.6g}.")
            transforms.close(x, float(self.learnt["total"]))
        elif self.recipe.normalize == "median-quotient":
            if "reference" not in self.learnt:
                self.learnt["reference"] = transforms.medians(x)
                self.steps.append("Divided each sample by its median ratio to the median profile.")
            x /= transforms.quotients(x, self.learnt["reference"])[:, None]

    def _impute(self, x: Floats, learning: bool) -> None:
        missing = np.isnan(x)
        if learning:
            self.learnt["fill"], words = self._fill(x, missing)
            if count := np.count_nonzero(missing):
                self.steps.append(f"Replaced {count:,} missing values ({count / x.size:.1%}) by {words}.")
        if missing.any():
            np.copyto(x, self.learnt["fill"], where=missing)

    def _fill(self, x: Floats, missing: Array) -> tuple[Floats, str]:
        if self.recipe.impute == "zero":
            return np.zeros(x.shape[1]), "zero"
        if self.recipe.impute == "half-minimum":
            return transforms.half_minimum(x), "half of the feature's smallest positive value"
        # A complete feature needs a value only for new samples, and its mean costs far less than its median.
        fill, gappy = x.mean(axis=0), missing.any(axis=0)
        fill[gappy] = transforms.medians(x[:, gappy])
        return (np.rint(fill) if self.kind == "binary" else fill), "the feature's median"

    def _apply_transform(self, x: Floats, learning: bool) -> None:
        transform = self.recipe.transform
        if learning and transform in _TRANSFORMS:
            self.steps.append(_TRANSFORMS[transform])
        if transform in ("proportions", "hellinger"):
            transforms.close(x)
            if transform == "hellinger":
                np.sqrt(np.maximum(x, 0, out=x), out=x)
        elif transform == "presence":
            x[:] = x != 0
        elif transform == "asinh":
            if learning:
                self.learnt["knee"] = np.array(_knee(x))
            transforms.generalised_logarithm(x, float(self.learnt["knee"]))
        elif transform in ("log", "clr"):
            self._take_logarithm(x, learning)

    def _take_logarithm(self, x: Floats, learning: bool) -> None:
        offset, centred = float(self.kind in ("counts", "binary")), self.recipe.transform == "clr"
        if learning:
            self.learnt["floor"] = transforms.half_minimum(x)
            zeros = "" if offset or x.all() else ", with half of the feature's smallest positive value for a zero"
            mean = ", less the sample's mean (the centred log-ratio)" if centred else ""
            self.steps.append(f"Took log2 of each value{' plus 1' if offset else ''}{zeros}{mean}.")
        transforms.logarithm(x, self.learnt["floor"], offset)
        if centred:
            x -= x.mean(axis=1, keepdims=True)

    def _centre_batches(self, x: Floats, annotations: pd.DataFrame) -> None:
        column = str(self.recipe.batch)
        if column not in annotations:
            raise InputError(f"The analysis was centred within '{column}', so the new samples need that annotation.")
        batches = level_names(annotations[column]).to_numpy(dtype=str)
        if "batches" not in self.learnt:
            names, codes = np.unique(batches, return_inverse=True)
            self.learnt |= {"batches": names, "overall": x.mean(axis=0), "batch_means": centres(x, codes)}
            self.steps.append(f"Gave each feature the same mean in each of the {len(names):,} values of '{column}'.")
        known = self.learnt["batches"].tolist()
        for batch in np.unique(batches):
            rows = batches == batch
            if batch not in known and rows.sum() < 3:
                raise InputError(f"Batch '{batch}' is new, and its {rows.sum()} samples are too few to centre it on.")
            mean = self.learnt["batch_means"][known.index(batch)] if batch in known else x[rows].mean(axis=0)
            x[rows] += self.learnt["overall"] - mean


def _knee(x: Floats) -> float:
    """The level of the background noise: twice the typical negative value, or a low quantile where there are none."""
    negative, positive = x[x < 0], x[x > 0]
    return float(-2 * np.median(negative) if len(negative) else np.quantile(positive, 0.1) if len(positive) else 1)

"""Which annotations say how a sample was handled, and which others they cannot be told apart from."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.numerics.arrays import Floats, Ints
from subtyper.prepare.annotation_names import is_technical, words_of

# These are about the handling unless another word, or the values, show otherwise.
_MAYBE_HANDLING = {
    "site", "hospital", "institution", "study", "dataset", "gse", "shipment", "reagent", "prep", "chemistry", "date",
    "acquisition", "order",
}  # fmt: skip
_ABOUT_THE_PATIENT = {
    "body", "anatomic", "anatomical", "tissue", "tumor", "tumour", "cancer", "primary", "biopsy", "metastatic",
    "metastasis", "metastases", "disease", "lesion", "organ", "recurrence", "relapse", "progression", "birth", "death",
    "diagnosis", "onset", "surgery", "treatment", "therapy", "follow", "followup", "contact", "visit", "arm", "group",
    "day", "days", "week", "germinal", "stay", "differentiated", "subject", "patient",
}  # fmt: skip
_PLACES_IN_THE_BODY = {
    "stool", "feces", "faeces", "gut", "skin", "oral", "tongue", "saliva", "nasal", "nares", "vagina", "vaginal",
    "blood", "marrow", "liver", "lung", "colon", "rectum", "ileum", "brain", "breast", "node", "bone", "kidney",
    "stomach", "left", "right", "proximal", "distal", "primary", "metastasis", "tumor", "tumour",
}  # fmt: skip
_IN_ORDER = {"order", "date", "injection", "acquisition", "run"}
_FEWEST_IN_A_LEVEL, _MOST_LEVELS = 3, 200
# A run is cut into up to this many stretches, of at least so many samples.
_STRETCHES, _STRETCH = 8, 6
_SHUFFLES = 199

NOTABLE = 0.2
"""A share of variance that is worth a word."""


@dataclass(frozen=True)
class Technical:
    name: str
    codes: Ints
    """Each sample's level, or its stretch of an order; -1 where unknown."""
    is_order: bool
    """Whether nearly every sample has a value of its own, as in the order of injection."""


def is_handling(name: str, values: pd.Series) -> bool:
    """Whether its name, or values such as "plate 2", say where, when or how samples were collected or measured."""
    words = set(words_of(name))
    if words & _ABOUT_THE_PATIENT and "source" not in words:
        return False
    levels = [] if pd.api.types.is_numeric_dtype(values) else values.dropna().unique()[:_MOST_LEVELS]
    if "site" in words:
        return _PLACES_IN_THE_BODY.isdisjoint(word for level in levels for word in words_of(level))
    return bool(is_technical(name) or words & _MAYBE_HANDLING or (len(levels) and all(map(is_technical, levels))))


def technical_variables(annotations: pd.DataFrame, batch: str | None = None) -> list[Technical]:
    """Those that vary and that most samples have. `batch` counts whatever its name."""
    found = []
    for name, column in annotations.items():
        if (name == batch or is_handling(str(name), column)) and column.count() > len(column) / 2:
            codes, is_order = _levels(column), False
            if codes is None and (order := _order(str(name), column)) is not None:
                codes, is_order = _stretches(order), True
            if codes is not None and codes.max() > 0:
                found.append(Technical(str(name), codes, is_order))
    return found


def dependence(labels: Ints, codes: Ints) -> tuple[float, float]:
    """How far the codes decide some split of the labels, and how far they decide the labels as a whole.

    These are the largest and the mean squared canonical correlation, less what chance gives: from 0 to 1. Both are 0
    unless the first is significant at 0.01. Samples with a code or label of -1 are left out.
    """
    known = (labels >= 0) & (codes >= 0)
    labels, codes = (np.unique(each[known], return_inverse=True)[1] for each in (labels, codes))
    if not known.any() or not labels.max() or not codes.max():
        return 0.0, 0.0
    shape, rng = (labels.max() + 1, codes.max() + 1), np.random.default_rng(0)
    orders = [codes, *(rng.permutation(codes) for _ in range(_SHUFFLES))]
    tables = np.array([np.bincount(labels * shape[1] + each, minlength=shape[0] * shape[1]) for each in orders])
    scaled = tables.reshape(-1, *shape) / np.sqrt(np.outer(np.bincount(labels), np.bincount(codes)))
    squares = np.square(np.linalg.svd(scaled, compute_uv=False)[:, 1:])
    shares = np.column_stack([squares[:, 0], squares.sum(axis=1) / (shape[0] - 1)])
    if (shares[:, 0] >= shares[0, 0] - 1e-9).mean() > 0.01:
        return 0.0, 0.0
    chance = shares[1:].mean(axis=0)
    largest, whole = np.clip((shares[0] - chance) / (1 - chance), 0, 1).tolist()
    return largest, whole


def erased_shares(codes: Ints, annotations: pd.DataFrame) -> dict[str, float]:
    """The annotations that follow a batch and are not technical, with the share of each that would go with it."""
    shares = {}
    for name, column in annotations.items():
        levels = _levels(column)
        if pd.api.types.is_numeric_dtype(column) and column.nunique() > _STRETCHES:
            levels = _stretches(column.to_numpy(dtype=float, na_value=np.nan), 3)
        if levels is not None and not is_handling(str(name), column):
            shares[str(name)] = dependence(levels, codes)[1]
    return {name: share for name, share in shares.items() if share >= NOTABLE}


def _levels(column: pd.Series) -> Ints | None:
    codes, levels = pd.factorize(column, sort=False)
    return codes if len(levels) <= min(column.count() / _FEWEST_IN_A_LEVEL, _MOST_LEVELS) else None


def _order(name: str, column: pd.Series) -> Floats | None:
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(dtype=float, na_value=np.nan) if _IN_ORDER & {*words_of(name)} else None
    if "date" not in words_of(name):
        return None
    dates = pd.to_datetime(column.astype(str), errors="coerce", format="mixed", utc=True)
    return dates.rank().to_numpy(dtype=float, na_value=np.nan)


def _stretches(order: Floats, most: int = _STRETCHES) -> Ints:
    count = min(most, max(len(order) // _STRETCH, 2))
    shares = pd.Series(order).rank(pct=True).fillna(0).to_numpy()
    return np.asarray(np.ceil(shares * count) - 1, np.int64)

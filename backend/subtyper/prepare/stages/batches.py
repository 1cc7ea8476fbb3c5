"""Removes the differences between batches, and keeps those between the values of protected annotations."""

import numpy as np
import pandas as pd

from subtyper.errors import InputError, Notice, listed
from subtyper.numerics.arrays import Array, Bools, Floats, Ints
from subtyper.numerics.blocks import column_blocks, doubles
from subtyper.numerics.rows import centres
from subtyper.numerics.threads import parallel
from subtyper.options.recipe import Recipe
from subtyper.options.spec import named
from subtyper.prepare.selection import level_names
from subtyper.prepare.stages.combat import combat
from subtyper.prepare.stages.stage import Context, Fitted, Learnt, Stage, Training
from subtyper.prepare.technical import erased_shares

_FEWEST_TO_CENTRE = 3
# A number with more values than this is a quantity, such as age. With fewer it is a code, such as stage.
_MOST_CODES = 6


def batch_codes(annotations: pd.DataFrame, batch: str) -> tuple[Array, Ints]:
    """The names of the batches, and each sample's place among them."""
    if batch not in annotations:
        raise InputError(f"The analysis was corrected for '{batch}', so the new samples need that annotation.")
    return np.unique(level_names(annotations[batch]).to_numpy(dtype=str), return_inverse=True)


def erasure_notices(annotations: pd.DataFrame, recipe: Recipe) -> list[Notice]:
    """Which annotations lose their differences with those of the batch."""
    if recipe.batch is None:
        return []
    others = annotations.drop(columns=[recipe.batch, *recipe.protect])
    if not (erased := erased_shares(batch_codes(annotations, recipe.batch)[1], others)):
        return []
    shares = [f"'{name}' ({erased[name]:.0%})" for name in sorted(erased, key=lambda name: (-erased[name], name))]
    message = (
        f"Correcting for '{recipe.batch}' also erased differences by {listed(shares)}, because the batches differ in "
        f"that too. {named('protect')} keeps such differences, as far as the design tells them from the batch's."
    )
    return [Notice("batch_erases", message)]


def _fit(x: Floats, training: Training) -> Fitted:
    if (batch := (recipe := training.recipe).batch) is None:
        return {}, None
    names, codes = batch_codes(training.annotations, batch)
    sizes, learnt = np.bincount(codes), _protected_terms(training.annotations, recipe.protect)
    covariates = _covariates(training.annotations, learnt)
    members = np.eye(len(names))[codes]
    _check_design(members, covariates, names, recipe)
    solver, firsts = np.linalg.pinv(np.hstack([members, covariates])), members.argmax(axis=0)

    def estimate(columns: slice) -> Floats:
        """Each batch's mean squared residual, which is zero if its values are constant, above the coefficients."""
        block = doubles(x[:, columns])
        if (gaps := _neutral_gaps(training, training.undetected, columns)) is not None:
            block = np.where(gaps, _measured_means(block, gaps, codes)[codes], block)
        coefficients, varies = solver @ block, centres(np.abs(block - block[firsts][codes]), codes) > 0
        block -= coefficients[codes] + covariates @ coefficients[len(names) :]
        return np.vstack([_measured_means(np.square(block), gaps, codes) * varies, coefficients])

    squares, means, effects = np.split(np.hstack(parallel(estimate, column_blocks(x))), [len(names), 2 * len(names)])
    overall = sizes @ means / len(x)
    shifts = np.where(sizes[:, None] > 1, means - overall, 0)
    words = f"Gave each feature the same mean in each of the {len(names):,} values of '{batch}'"
    if recipe.batch_method == "combat":
        shifts, scales = combat(shifts, squares * (sizes / (sizes - 1))[:, None], sizes)
        learnt |= {"batch_scales": scales, "protected_effects": effects}
        words = f"Evened out each feature's mean and variance between the {len(names):,} values of '{batch}' by ComBat"
    words += f", keeping the differences by {listed(map(repr, recipe.protect))}." if recipe.protect else "."
    return learnt | {"batches": names, "overall": overall, "batch_means": overall + shifts}, words


def _apply(x: Floats, context: Context, learnt: Learnt) -> None:
    if "batches" not in learnt:
        return
    names, codes = batch_codes(context.annotations, str(context.recipe.batch))
    places = pd.Index(learnt["batches"]).get_indexer(pd.Index(names))
    for name, size, place in zip(names, np.bincount(codes), places, strict=True):
        if place < 0 and size < _FEWEST_TO_CENTRE:
            raise InputError(f"Batch '{name}' is new, and its {size} samples are too few to centre it on.")
    is_new = places[:, None] < 0
    covariates = _covariates(context.annotations, learnt) if "batch_scales" in learnt else None

    def correct(columns: slice) -> None:
        block, gaps = doubles(x[:, columns]), _neutral_gaps(context, learnt.get("undetected"), columns)
        means = learnt["batch_means"][places, columns]
        block -= (np.where(is_new, _measured_means(block, gaps, codes), means) if is_new.any() else means)[codes]
        if covariates is not None:
            kept = covariates @ learnt["protected_effects"][:, columns]
            block = kept + (block - kept) / np.where(is_new, 1, learnt["batch_scales"][places, columns])[codes]
        # A filled cell had no shift of its batch to lose, and would otherwise gain the opposite one.
        x[:, columns] = learnt["overall"][columns] + (block if gaps is None else np.where(gaps, 0, block))

    parallel(correct, column_blocks(x))


def _neutral_gaps(context: Context, undetected: Bools | None, columns: slice) -> Bools | None:
    if context.gaps is None or undetected is None or context.recipe.impute != "by-pattern":
        return None
    return context.gaps[:, columns] & ~undetected[columns]


def _measured_means(x: Floats, gaps: Bools | None, codes: Ints) -> Floats:
    """(n_batches, n_features). A batch that never measured a feature takes the mean of those that did."""
    if gaps is None:
        return centres(x, codes)
    sums, shares = centres(np.where(gaps, 0, x), codes), centres(1.0 - gaps, codes)
    everywhere = sums.sum(axis=0) / np.where(shares.any(axis=0), shares.sum(axis=0), 1)
    return np.asarray(np.divide(sums, shares, out=np.tile(everywhere, (len(sums), 1)), where=shares > 0))


def _protected_terms(annotations: pd.DataFrame, protect: list[str]) -> dict[str, Array]:
    """A term is an annotation and one of its values, or the empty text if it is a quantity."""
    terms = []
    for name in dict.fromkeys(protect):
        column = annotations[name]
        is_quantity = pd.api.types.is_numeric_dtype(column) and column.nunique() > _MOST_CODES
        terms += [(name, level) for level in ([""] if is_quantity else sorted(set(level_names(column)) - {""})[1:])]
    table = np.array(terms, dtype=str).reshape(-1, 2)
    return {"protected_terms": table, "protected_means": _term_values(annotations, table).mean().to_numpy(dtype=float)}


def _term_values(annotations: pd.DataFrame, terms: Array) -> pd.DataFrame:
    columns = annotations.reindex(columns=list(set(terms[:, 0])))
    values = {
        place: (level_names(columns[name]) == level).astype(float).where(columns[name].notna())
        if level
        else pd.to_numeric(columns[name], errors="coerce")
        for place, (name, level) in enumerate(terms)
    }
    return pd.DataFrame(values, annotations.index, dtype=float)


def _covariates(annotations: pd.DataFrame, learnt: Learnt) -> Floats:
    """(n_samples, n_terms), centred. What is not known of a sample counts as average."""
    values = _term_values(annotations, learnt["protected_terms"]).to_numpy(dtype=float)
    return np.asarray(np.nan_to_num(values - learnt["protected_means"]))


def _check_design(members: Floats, covariates: Floats, names: Array, recipe: Recipe) -> None:
    if recipe.batch_method == "combat" and (alone := members.sum(axis=0) < 2).any():
        raise InputError(
            f"ComBat needs two samples in each batch, and only one has {listed(names[alone])} in '{recipe.batch}'. "
            f"Leave those samples out, or set {named('batch_method')} to centre.",
            "bad_option",
        )
    if not covariates.size:
        return
    rank = np.linalg.matrix_rank(np.hstack([members, covariates]))
    if rank < len(names) + np.linalg.matrix_rank(covariates):
        raise InputError(
            f"The differences by {listed(map(repr, recipe.protect))} cannot be told from those by '{recipe.batch}', so "
            "no correction can remove the one and keep the other. Analyse one batch, or leave the batches as they are.",
            "confounded",
        )


BATCH = Stage("batch", _fit, _apply, lambda recipe: ("combat",) * (recipe.batch_method == "combat"))

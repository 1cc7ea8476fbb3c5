"""What a fuzzy scan tells its user: what was done, and what deserves a second look."""

import numpy as np

from subtyper.cluster.fuzzy import fit as fuzzy
from subtyper.cluster.fuzzy.fit import Fit
from subtyper.cluster.fuzzy.indices import EXACT_SILHOUETTE
from subtyper.cluster.fuzzy.iteration import FINE
from subtyper.cluster.fuzzy.starts import paper_memberships
from subtyper.cluster.metric import Metric
from subtyper.errors import Notice, listed
from subtyper.numerics.arrays import Floats
from subtyper.options.recipe import Recipe
from subtyper.steps import Step

# With this share of the weight, one feature outweighs all the others ninefold.
_DOMINANT = 0.9
INDEX_NAMES = {"silhouette": "silhouette", "tang_sun_sun": "Tang-Sun-Sun index", "xie_beni": "Xie-Beni index"}


def steps(x: Floats, fits: dict[int, Fit], best_k: int, recipe: Recipe) -> list[Step]:
    start = f"the best of {recipe.restarts} {'random' if recipe.start == 'random' else 'k-means++'} starts"
    if recipe.start == "paper" and paper_memberships(x, best_k) is None:
        start += ", because the samples' totals are too alike for CWFCM's start"
    elif recipe.start == "paper":
        start = "CWFCM's deterministic start"
    done = [f"Fitted fuzzy c-means with the {recipe.distance} distance, from {start}."]
    m = fits[best_k].m
    if recipe.fuzzifier is None:
        reason = "the customary value, which suits these data" if m == 2 else "because at 2 the groups would blur"
        done.append(f"Set the fuzzifier to {m:.4g} at k = {best_k}, {reason}.")
    if len(fits) > 1:
        done.append(f"Chose k = {best_k}, which has the best {INDEX_NAMES[recipe.choose_by]}.")
    if len(x) > EXACT_SILHOUETTE:
        done.append(f"Estimated each silhouette from {EXACT_SILHOUETTE:,} of the {len(x):,} samples.")
    cites = ("fcm", "cwfcm") if recipe.start == "paper" else ("fcm",)
    return [Step("cluster", done[0], cites), *(Step("cluster", words) for words in done[1:])]


def on_input(x: Floats, metric: Metric, recipe: Recipe) -> list[Notice]:
    weights = np.ones(x.shape[1]) if metric.factors is None else metric.factors**metric.power
    notices = []
    if recipe.distance == "canberra" and x.min() < 0:
        message = (
            "The Canberra distance needs a true zero, and these values are partly negative, as centred data and log "
            "ratios are. Use the original values, or method fcm."
        )
        notices.append(Notice("canberra_negative", message))
    share = weights.max() / weights.sum()
    if (
        len(weights) > 1
        and share > _DOMINANT
        and recipe.weights in ("variance-mean", "entropy", "mean", "sd", "variance")
    ):
        message = (
            f"One feature holds {share:.0%} of the weight, so it decides the groups nearly alone. These weights depend "
            "on the features' units, and the lowest is always 0. Compare with weights set to none."
        )
        notices.append(Notice("one_feature_dominates", message))
    return notices


def on_fits(fits: dict[int, Fit], picks: dict[str, int], recipe: Recipe) -> list[Notice]:
    collapsed = [k for k, fit in fits.items() if fuzzy.crispness(fit.memberships) < fuzzy.COLLAPSED]
    duplicated = [k for k, fit in fits.items() if k not in collapsed and fuzzy.has_duplicates(fit.memberships)]
    unsettled = [k for k, fit in fits.items() if not fit.converged]
    remedy = "Leave the fuzzifier unset, or lower it." if recipe.fuzzifier else "Try a smaller k, or another distance."
    problems = {
        "collapsed": (
            collapsed,
            "the fit collapsed: every sample belongs equally to every group. Those labels may look plausible, but they "
            f"and the centres mean nothing. {remedy}",
        ),
        "duplicate_clusters": (duplicated, f"two clusters coincide, so there are fewer than asked for. {remedy}"),
        "not_converged": (
            unsettled,
            f"fuzzy c-means went round in a cycle, or did not converge in {FINE.iterations:,} iterations. The "
            "iteration with the lowest objective is shown.",
        ),
    }
    notices = [Notice(code, f"At k = {listed(ks, 10)}, {what}") for code, (ks, what) in problems.items() if ks]
    if len(fits) > 2 and picks[recipe.choose_by] == max(fits):
        message = f"The best k, {max(fits)}, is the largest that was tried. A wider range may hold a better one."
        notices.append(Notice("best_at_range_end", message))
    if len(set(picks.values())) > 1:
        preferences = listed(f"{k} by the {INDEX_NAMES[name]}" for name, k in picks.items())
        notices.append(Notice("indices_disagree", f"The indices disagree on the best k: it is {preferences}."))
    return notices

"""The verdict's sentences. The first one gives the answer."""

from subtyper.errors import Notice, listed
from subtyper.evidence.judgement import ALPHA, Gradient, Outcome
from subtyper.evidence.look import Look
from subtyper.evidence.sampling import MOST_SAMPLES
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.evidence.technical.batches import Confounding
from subtyper.evidence.trials import OUT_OF_REACH, Trial
from subtyper.options.algorithms import find_algorithm
from subtyper.steps import Step

_FEATURES_NAMED = 3


def groups(look: Look, k: int, p_value: float, tied: list[int], rivals: list[int]) -> str:
    sentence = f"{k} groups{', as asked' * isinstance(look.prepared.recipe.k, int)} ({_p(p_value)})"
    if look.corrected:
        sentence += f" within {_quoted([each.variable.name for each in look.corrected])}"
    if look.removed:
        sentence += " across a gradient"
    if tied:
        sentence += f", tied with {listed(tied)}"
    if rivals:
        sentence += f"; {listed(rivals)} {'is' if len(rivals) == 1 else 'are'} also well supported"
    return f"{sentence}."


def shading(sets: list[list[int]], k: int) -> str:
    """The groups in `sets` count from 0."""
    if not sets or len(sets[0]) == k > 2:
        return "They all shade into each other." if sets else ""
    first, *others = [listed((group + 1 for group in each), k) for each in sets]
    return f"Groups {first} shade into each other{''.join(f', as do {each}' for each in others)}."


def beside_groups(look: Look) -> list[str]:
    """What was taken out to find the groups, and what they partly follow."""
    sentences = []
    for corrected in look.corrected:
        name = corrected.variable.name
        sentences.append(f"The samples also differed by '{name}', so those differences were taken out.")
        if corrected.erased:
            sentences.append(f"That also took out some of the differences by {_quoted(list(corrected.erased))}.")
    if look.removed:
        sentences.append(f"The gradient was taken out{_led_by(look, look.removed, '; it is')}.")
    if found := look.confounding:
        within = ", but there are groups within it too" if found.groups_within else ""
        sentences.append(f"The groups partly follow '{found.variable.name}'{within}.")
    return sentences


def confounded(k: int, found: Confounding) -> str:
    name, names = f"'{found.variable.name}'", _quoted([found.variable.name, *found.others])
    if found.groups_within == 1 and not found.inseparable:
        verb = "are" if found.others else "is"
        return f"These {k} groups follow {names}, which {verb} technical. Within {names} there are none."
    sentence = f"These {k} groups cannot be told apart from {name}, which is technical."
    if found.inseparable:
        sentence += f" Taking it out would also erase the differences by {_quoted(found.inseparable)}."
    if found.groups_within:
        within = f"{found.groups_within} groups" if found.groups_within > 1 else "none"
        sentence += f" Within {names} there are {within}."
    return sentence


def continuum(look: Look, k: int, gradient: Gradient) -> str:
    opening = f"{k} groups, as asked, but no" if isinstance(look.prepared.recipe.k, int) else "No"
    sentence = f"{opening} distinct groups: the samples lie along a gradient{_led_by(look, gradient)}."
    if found := look.confounding:
        sentence += f" They differ by '{found.variable.name}', which is technical, and may be its cause."
    return sentence


def stand_in(look: Look) -> str:
    """The name of the algorithm that the test used in place of the recipe's, if it did."""
    tested = look.evidence.recipe if look.evidence else look.prepared.recipe
    if tested.algorithm == look.prepared.recipe.algorithm:
        return ""
    return "Ward's method" if tested.algorithm == "hierarchical" else find_algorithm(tested.algorithm).words


def no_groups(look: Look, k: int, p_value: float, only_tiny: bool) -> str:
    opening = f"{k} groups, as asked, but no" if isinstance(look.prepared.recipe.k, int) else "No"
    if only_tiny:
        return f"{opening} subtypes: each stable split has a group of under {FEWEST_UNITS} independent samples."
    return f"{opening} more stable than chance ({_p(p_value)}); weak groups are not ruled out."


def carriers(features: list[str], found: bool) -> str:
    return f"{'They are' if found else 'The strongest split is'} the carriers of {listed(features)}." * bool(features)


def set_aside(look: Look) -> list[str]:
    off_scale, sentences = look.sample_names(look.off_scale), []
    if off_scale:
        who = f"{off_scale[0]} seems" if len(off_scale) == 1 else f"{len(off_scale):,} samples seem"
        sentences.append(f"{who} to be on another scale, and took no part.")
    if others := sorted(set(look.sample_names(look.outliers)) - set(off_scale)):
        what = "is an outlier, not a subtype" if len(others) == 1 else "are outliers, not subtypes"
        sentences.append(f"{listed(others)} {what}.")
    return sentences


def at_k(k: int, p_value: float | None, is_large: bool, outcome: Outcome, best_k: int, supported: list[int]) -> str:
    """The evidence for one k. It names no annotation, since one may be withheld."""
    if p_value is None:
        return f"{k} groups were not tested against chance."
    answer = {
        "groups": f"The analysis found {best_k}." * (k != best_k),
        "confounded": "The groups follow a technical annotation.",
        "continuum": "The analysis found no distinct groups.",
        "none": "The analysis found no groups.",
    }[outcome]
    if k in supported:
        own = f"{k} groups are well supported ({_p(p_value)})."
    elif p_value > ALPHA:
        why = (
            "no more distinct than the parts of a gradient" if outcome == "continuum" else "no more stable than chance"
        )
        own = f"{k} groups are not well supported: they are {why} ({_p(p_value)})."
    elif not is_large:
        own = f"{k} groups are not well supported: one has under {FEWEST_UNITS} independent samples ({_p(p_value)})."
    else:
        own = f"{k} groups are more stable than chance ({_p(p_value)}), but not well supported as the number."
    return f"{own} {answer}".strip()


def notices(look: Look) -> list[Notice]:
    found, n_nulls = [], look.prepared.recipe.nulls
    if off_scale := look.sample_names(look.off_scale):
        message = f"These seem to be on another scale than the rest: {listed(off_scale, 20)}. Check how they were made."
        found.append(Notice("another_scale", message))
    if outliers := look.sample_names(look.outliers):
        found.append(Notice("outliers", f"Unlike the other samples, and left out of the test: {listed(outliers, 20)}."))
    if n_nulls and (n_nulls + 1) * ALPHA < 1:
        message = f"With {n_nulls} nulls, p cannot reach {ALPHA}. Use at least {round(1 / ALPHA) - 1}."
        found.append(Notice("too_few_nulls", message))
    return found


def steps(look: Look) -> list[Step]:
    if not (evidence := look.evidence):
        return []
    recipe, tested, n_samples = look.prepared.recipe, evidence.recipe, len(look.arranged.x)
    sentences = [f"Tested for groups against {_nulls(evidence.trials)}."]
    if other := stand_in(look):
        own = find_algorithm(recipe.algorithm).words
        sentences.append(f"Let {other} stand in for {own} in the test, so its p-values are the stand-in's.")
    if (tested.sample_fraction, tested.feature_fraction) != (recipe.sample_fraction, recipe.feature_fraction):
        sentences.append(f"Drew {tested.sample_fraction:.0%} of the samples and all the features in the test.")
    if evidence.shape_trials:
        how = "by k-means on the leading principal components"
        sentences.append(f"Tested for a continuum, {how}, against {_nulls(evidence.shape_trials)}.")
    if cut := [trial for trial in (*evidence.trials, *evidence.shape_trials) if trial.is_cut_short]:
        sentences.append(
            f"Stopped after {len(cut[0].nulls)} of {cut[0].planned} nulls where the data lay over {OUT_OF_REACH} "
            "standard deviations beyond them, and took it that none of the rest would have matched the data."
        )
    if len(set(look.prepared.units.tolist())) < n_samples:
        sentences.append("Took one sample of each subject, or of each set of duplicates, for the test.")
    if n_samples > MOST_SAMPLES and len(look.rows) + len(look.outliers) < n_samples:
        sentences.append(f"Used {len(look.rows):,} of the {n_samples:,} samples for the test and the choice of k.")
    return [Step("test", sentence) for sentence in sentences]


def _nulls(trials: list[Trial]) -> str:
    return ", and ".join(f"{len(trial.nulls):,} {trial.words}" for trial in trials)


def _led_by(look: Look, gradient: Gradient, opening: str = ",") -> str:
    names = look.prepared.data.feature_names.loc[list(gradient.features)[:_FEATURES_NAMED]]
    return "" if look.prepared.preparation.kind == "distances" else f"{opening} led by {listed(names)}"


def _quoted(names: list[str]) -> str:
    return listed(f"'{name}'" for name in names)


def _p(p_value: float) -> str:
    return f"p = {p_value:.2g}"

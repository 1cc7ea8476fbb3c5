"""The answer: the outcome, the number of groups, and the evidence for each k."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.cluster.solution import Solution
from subtyper.errors import Notice, listed
from subtyper.evidence import words
from subtyper.evidence.continuum.gradients import describe_gradient, has_gradient, is_shared, places_on_gradient
from subtyper.evidence.continuum.separation import shading_sets
from subtyper.evidence.judgement import ALPHA, Gradient, Judgement, Outcome
from subtyper.evidence.look import Look
from subtyper.evidence.presence import all_zero_groups, carried_features
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.evidence.test import Evidence
from subtyper.numerics.arrays import Bools, Ints

_MOST_RIVALS = 2


@dataclass(frozen=True)
class Verdict:
    k: int
    best_k: int
    p_value: float | None
    words: str
    supported: list[int]
    judgement: Judgement
    notices: list[Notice]


@dataclass(frozen=True)
class _Answer:
    outcome: Outcome
    best_k: int
    p_value: float | None
    words: str
    supported: list[int]
    gradient: Gradient | None = None


def judge(look: Look, solution: Solution) -> Verdict:
    evidence, recipe = look.evidence, look.prepared.recipe
    units = look.prepared.units[look.arranged.rows]
    large = pd.Series([_fewest_units(labels, units) >= FEWEST_UNITS for labels in solution.labelings()], look.ks)
    p_values = pd.Series(evidence.p_values if evidence else [], evidence.ks if evidence else range(0), float)
    if evidence is None:
        answer = _untested(look, solution.preferred_k(None))
    elif (allowed := evidence.allowed & large[p_values.index].to_numpy()).any():
        answer = _groups(look, evidence, solution, allowed)
    else:
        answer = _no_groups(look, evidence, solution, min(p_values[p_values > ALPHA], default=1.0))
    labels = solution.labels(answer.best_k)
    notices = words.notices(look) + all_zero_groups(look.prepared, look.arranged, labels, answer.best_k)
    if carried := carried_features(look.prepared, look.arranged, labels):
        message = f"At k = {answer.best_k}, the groups only say which samples have {listed(carried)}."
        notices.append(Notice("split_by_presence", message))
    found, is_fixed = answer.outcome in ("groups", "confounded"), isinstance(recipe.k, int)
    by_k = {
        k: words.at_k(k, p_values.get(k), bool(large[k]), answer.outcome, answer.best_k, answer.supported)
        for k in look.ks
    }
    sentences = [answer.words, words.carriers(carried, found), *words.set_aside(look)]
    return Verdict(
        k=answer.best_k if found or is_fixed else 1,
        best_k=answer.best_k,
        p_value=answer.p_value,
        words=" ".join(filter(None, sentences)),
        supported=answer.supported,
        judgement=Judgement(outcome=answer.outcome, by_k=by_k, gradient=answer.gradient),
        notices=notices,
    )


def _fewest_units(labels: Ints, units: Ints) -> int:
    n_clusters = int(labels.max()) + 1
    return int(np.bincount(np.unique(units * n_clusters + labels) % n_clusters).min())


def _untested(look: Look, k: int) -> _Answer:
    recipe = look.prepared.recipe
    if recipe.nulls:
        sentence = f"No groups: too few of the samples are independent ({len(look.rows)}) to show any."
        return _Answer("none", look.ks[0], 1.0, sentence, [])
    why = ", as asked" if isinstance(recipe.k, int) else " is the strongest split"
    return _Answer("groups", k, None, f"{k} groups{why}. It was not tested against chance.", [])


def _groups(look: Look, evidence: Evidence, solution: Solution, allowed: Bools) -> _Answer:
    ranking, ks = evidence.ranking, evidence.ks
    tested = ranking.best(allowed)
    k = solution.preferred_k(ks[tested])
    level = ks.index(k) if k in ks and allowed[ks.index(k)] else tested
    tied = [ks[each] for each in ranking.tied(level, allowed)][:_MOST_RIVALS] if level == tested else []
    rivals = [ks[each] for each in dict.fromkeys([tested, *ranking.rivals(tested, allowed)]) if each != level]
    rivals = [each for each in rivals if each not in tied][:_MOST_RIVALS]
    p_value, supported = float(evidence.p_values[level]), sorted([ks[level], *tied, *rivals])
    if look.is_confounded and look.confounding:
        return _Answer("confounded", ks[level], p_value, words.confounded(ks[level], look.confounding), supported)
    stand_in = words.stand_in(look)
    sentences = [
        words.groups(look, ks[level], p_value, tied, rivals),
        f"That evidence is from {stand_in}, which stood in for the test." * bool(stand_in),
        words.shading(shading_sets(evidence.components.signal, solution.labels(ks[level])[look.rows]), ks[level]),
        "Many samples change groups from draw to draw, so the number is uncertain." * ranking.is_blurred(level),
        *words.beside_groups(look),
    ]
    return _Answer("groups", ks[level], p_value, " ".join(filter(None, sentences)), supported, look.removed)


def _no_groups(look: Look, evidence: Evidence, solution: Solution, p_value: float) -> _Answer:
    level = evidence.ranking.crispest(np.array(evidence.ks) * FEWEST_UNITS <= len(look.rows))
    k, components = solution.preferred_k(evidence.ks[level]), evidence.components
    has_features = look.prepared.preparation.kind != "distances"  # without any, only a dominant direction can tell
    if has_gradient(components, evidence.is_like_a_continuum and has_features):
        places = places_on_gradient(look.embedded(), look.rows, components)
        if not has_features or is_shared(places[look.rows], look.arranged.x[look.rows]):
            gradient = describe_gradient(places, look.arranged, look.prepared.data.matrix.columns)
            return _Answer("continuum", k, p_value, words.continuum(look, k, gradient), [], gradient)
    return _Answer("none", k, p_value, words.no_groups(look, k, p_value, evidence.p_values.min() <= ALPHA), [])

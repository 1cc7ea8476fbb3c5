"""Are there groups at all, and how many? The data are set against nulls that go through the same draws."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from subtyper.cluster.consensus.draws import draw_size
from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.summaries import summarise
from subtyper.cluster.consensus.votes import Votes
from subtyper.cluster.points import Points
from subtyper.evidence import structure
from subtyper.evidence.choice import Ranking
from subtyper.evidence.continuum.components import Components
from subtyper.evidence.continuum.shapes import Shape, shapes
from subtyper.evidence.judgement import ALPHA
from subtyper.evidence.null_models import NullModel
from subtyper.evidence.structure import FEWEST_UNITS
from subtyper.evidence.trials import STREAM, Trial, run_trial
from subtyper.numerics.arrays import Bools, Floats, Ints
from subtyper.numerics.threads import parallel
from subtyper.numerics.work import Work
from subtyper.options.effort import tested_with
from subtyper.options.recipe import Recipe

# The progress during the test for a continuum, before the other nulls or after them.
_EARLY, _LATE = (0.05, 0.1), (0.35, 0.4)
# The data get this many times the draws of a null, since the choice of k rests on them.
_REAL_RUNS = 6
_MOST_STRAYS = 0.05
# If every draw took every sample, all would agree, and crispness could not choose k.
_LARGEST_FRACTION = 0.9


@dataclass(frozen=True)
class Evidence:
    recipe: Recipe
    """As it was tested."""
    ks: range
    """Those that the tested samples are enough for, at the start of the range that was asked."""
    labelings: Ints
    """Of the tested samples, at each k."""
    components: Components
    ranking: Ranking
    trials: list[Trial]
    """Against nulls that went through the recipe. The first guides the choice of k."""
    shape_trials: list[Trial]
    """Against continua. There are none if the data failed against the others first, or if those will do."""

    @property
    def is_like_a_continuum(self) -> bool:
        return _fails(self.shape_trials)

    @property
    def p_values(self) -> Floats:
        """Each k's own against every null of the recipe, and no less than that of the whole against any continuum."""
        return np.maximum(_joint(self.trials), max((trial.p_values.min() for trial in self.shape_trials), default=0))

    @property
    def allowed(self) -> Bools:
        """The ks that beat the nulls, with enough samples in each group."""
        return np.asarray((self.p_values <= ALPHA) & _large_enough(self.labelings))

    @property
    def labels(self) -> Ints | None:
        """At the best k, if there are groups."""
        return self.labelings[self.ranking.best(self.allowed)] if self.allowed.any() else None

    def strays(self) -> Bools:
        """The few tested samples, alone or in twos, that keep a far better split from being allowed."""
        significant, support = self.p_values <= ALPHA, self.ranking.support()
        if significant.any():
            labels = self.labelings[best := self.ranking.best(significant)]
            strays = np.bincount(labels)[labels] < FEWEST_UNITS
            is_few = strays.sum() <= max(_MOST_STRAYS * len(labels), FEWEST_UNITS - 1)
            if is_few and support[self.allowed].max(initial=0) < support[best] * 3 / 4:
                return np.asarray(strays)
        return np.zeros(self.labelings.shape[1], np.bool_)

    def table(self) -> pd.DataFrame:
        strengths = max(self.trials, key=lambda trial: trial.p_values.min()).strengths
        low, middle, high = np.quantile(strengths[1:], [0.025, 0.5, 0.975], axis=0)
        columns = {"stability": strengths[0], "null_low": low, "null_median": middle, "null_high": high}
        columns |= {"z": structure.standardised(strengths)[0], "support": self.ranking.support()}
        return pd.DataFrame(columns | {"p_value": self.p_values}, pd.Index(list(self.ks), name="k"))


def testable_ks(ks: range, n_samples: int, recipe: Recipe) -> range:
    """Those that a draw can hold."""
    return range(ks.start, min(ks.stop, draw_size(n_samples, min(recipe.sample_fraction, _LARGEST_FRACTION)) + 1))


def _tested_recipe(recipe: Recipe, x: Floats, ks: range) -> Recipe:
    """The recipe for one data set of the test, as close to the user's as can be repeated a hundred times."""
    algorithm, n_draws = tested_with(recipe.algorithm, len(x), x.shape[1], ks[-1])
    fractions = {"sample_fraction": min(recipe.sample_fraction, _LARGEST_FRACTION), "feature_fraction": 1}
    return recipe.model_copy(update={"algorithm": algorithm, "resamples": n_draws, "seed": STREAM} | fractions)


def weigh_evidence(makers: list[Callable[[], NullModel]], recipe: Recipe, ks: range, work: Work) -> Evidence:
    """Each kind of null in turn, until one is not beaten."""
    guide = makers[0]()
    recipe = _tested_recipe(recipe, guide.real, ks)
    real, labelings = _score_data(guide, recipe, ks)
    components = Components.of(guide.real, guide.metric, guide.basis)
    # A Gaussian cloud is the right continuum for a Gaussian factor, and more tests would only lose weak groups.
    needs_shapes = guide.needs_gaps or not (guide.is_gaussian and components.are_faint_and_gaussian)
    # Where groups must show as gaps, a continuum is likely. That test is quick, and may spare most other nulls.
    by_gaps = needs_shapes and (guide.needs_gaps or components.are_few_and_strong)
    continua = partial(_against_continua, shapes(components, by_gaps), recipe.nulls, work)
    shape_trials = continua(_EARLY) if by_gaps else []
    trials, edges = list[Trial](), np.linspace(_EARLY[1], _LATE[0], len(makers) + 1)

    def is_settled(trial: Trial) -> bool:
        """Whether the answer is beyond doubt: a continuum, or k and its p-value."""
        if _fails(shape_trials):
            return True
        allowed = (_joint([*trials, trial]) <= ALPHA) & _large_enough(labelings)
        ranking = Ranking(real, (trials or [trial])[0].nulls)
        if not allowed.any() or not trial.out_of_reach[ranking.best(allowed)]:
            return False
        return bool(trials) or len(ranking.retrials(allowed)) == 1

    for index, make in enumerate(makers):
        model = make() if index else guide
        scores = (_score_data(model, recipe, ks, labelled=False)[0] if index else real).mean(axis=0)
        score_null, span = partial(_score_null, model, recipe, ks), (edges[index], edges[index + 1])
        trials.append(run_trial(model.words, scores, score_null, is_settled, recipe.nulls, work, span))
        if _joint(trials).min() > ALPHA or _fails(shape_trials):
            break
    else:
        if needs_shapes and not by_gaps:
            shape_trials = continua(_LATE)
    return Evidence(recipe, ks, labelings, components, Ranking(real, trials[0].nulls), trials, shape_trials)


def _fails(trials: list[Trial]) -> bool:
    return any(trial.p_values.min() > ALPHA for trial in trials)


def _joint(trials: list[Trial]) -> Floats:
    return np.asarray(np.max([trial.p_values for trial in trials], axis=0))


def _large_enough(labelings: Ints) -> Bools:
    return np.array([np.bincount(labels).min() >= FEWEST_UNITS for labels in labelings])


def _score_null(model: NullModel, recipe: Recipe, ks: range, rng: Generator) -> Floats:
    null = model.draw(rng)
    resampler = Resampler(Points.distinct(model.clustered(null)), model.metric, recipe, ks)
    basis = model.trends_of(null) if model.trends_of else model.basis
    return structure.scores(resampler, resampler.votes(range(recipe.resamples)), basis)


def _score_data(model: NullModel, recipe: Recipe, ks: range, labelled: bool = True) -> tuple[Floats, Ints]:
    """The scores of several runs, and the labels of their joint consensus."""
    resampler = Resampler(points := Points.distinct(model.clustered(model.real)), model.metric, recipe, ks)
    size = recipe.resamples
    resampler.layout  # noqa: B018 (made once, before the threads need it)
    runs = parallel(lambda run: resampler.votes(range(run * size, (run + 1) * size)), range(_REAL_RUNS))
    scores = np.array(parallel(lambda votes: structure.scores(resampler, votes, model.basis), runs))
    labelings = np.zeros((len(ks), len(points.counts)), np.int64)
    if labelled:
        votes = Votes(ks, np.concatenate([run.planes for run in runs], axis=1))
        pairs = votes.pairs_drawn()
        labelings[:] = parallel(lambda k: summarise(votes, pairs, points.counts, k)["labels"], ks)
    return scores, labelings[:, points.of_sample]


def _against_continua(continua: Iterator[Shape], n_nulls: int, work: Work, span: tuple[float, float]) -> list[Trial]:
    trials = []
    for index, shape in enumerate(continua):
        start, end = np.interp([index, index + 1], [0, 2], span)
        trials.append(
            run_trial(shape.words, shape.real, shape.score_null, _is_out_of_reach, n_nulls, work, (start, end))
        )
        if _fails(trials):
            break
    return trials


def _is_out_of_reach(trial: Trial) -> bool:
    return bool(trial.out_of_reach.any())

"""Are there groups at all, and how many? The data are set against nulls that go through the same draws."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.distances import Space
from subtyper.cluster.metric import Metric
from subtyper.cluster.points import Points
from subtyper.errors import Notice
from subtyper.evidence import structure
from subtyper.evidence.null_models import NullModel, null_models
from subtyper.evidence.outliers import find_outliers
from subtyper.evidence.structure import CRISPNESS, STRENGTH
from subtyper.numerics.arrays import Floats, Ints
from subtyper.numerics.threads import parallel, slices
from subtyper.numerics.work import Work
from subtyper.options.algorithms import find_algorithm
from subtyper.options.recipe import Recipe
from subtyper.prepare.prepared import Arranged, Prepared
from subtyper.steps import Step

ALPHA = 0.05
MOST_SAMPLES = 400
_RUNS_IN_A_BLOCK = 20
_SPAN = (0.05, 0.4)


@dataclass(frozen=True)
class Evidence:
    p_value: float
    best_k: int
    supported: list[int]
    table: pd.DataFrame
    outliers: Ints
    steps: list[Step]
    notices: list[Notice]
    blurred: bool
    """Whether many samples change groups from draw to draw, at `best_k`."""

    @property
    def significant(self) -> bool:
        return self.p_value <= ALPHA


def weigh_evidence(prepared: Prepared, arranged: Arranged, metric: Metric, ks: range, work: Work) -> Evidence:
    n, algorithm = len(arranged.x), prepared.recipe.algorithm
    tested = {
        "algorithm": find_algorithm(algorithm).stand_in or algorithm,
        "sample_fraction": 0.8,
        "feature_fraction": 1,
    }
    recipe = prepared.recipe.model_copy(update=tested | {"feature_fraction": 1})
    rows = np.sort(np.random.default_rng(recipe.seed).permutation(n)[:MOST_SAMPLES])
    outliers: Ints = np.array([], np.int64)
    if prepared.preparation.kind != "binary":
        outliers = find_outliers(Space.of(arranged.x, metric), rows)
    rows = np.setdiff1d(rows, outliers)

    tests, words = [], []
    for index, make in enumerate(makers := null_models(prepared, arranged, rows, metric)):
        span = np.interp([index, index + 1], [0, len(makers)], _SPAN)
        model = make()
        tests.append(_runs(model, recipe, ks, work, index, (span[0], span[1])))
        words.append(f"{len(tests[-1]) - 1:,} {model.words}")
        if structure.p_values(tests[-1][:, STRENGTH]).min() > ALPHA:
            break
    p_values = np.array([structure.p_values(runs[:, STRENGTH]) for runs in tests])
    hardest, support = p_values.min(axis=1).argmax(), structure.support(tests[0])
    p_value, table = float(p_values[hardest].min()), _table(ks, tests[hardest][:, STRENGTH], support)
    best = structure.best_level(tests[0]) if p_value <= ALPHA else structure.crispest_level(tests[0])
    others = [level for level in structure.rival_levels(tests[0], best) if p_values[:, level].max() <= ALPHA]
    supported = sorted(ks[level] for level in [best, *others[:2]])
    steps = [Step("test", f"Tested for groups against {', and '.join(words)}.")]
    notices = []
    if n > MOST_SAMPLES:
        steps.append(
            Step("test", f"Used a random {len(rows):,} of the {n:,} samples for the test and the choice of k.")
        )
    if (recipe.nulls + 1) * ALPHA < 1:
        message = f"With {recipe.nulls} nulls, p cannot reach {ALPHA}. Use at least {round(1 / ALPHA) - 1}."
        notices.append(Notice("too_few_nulls", message))
    blurred = bool(tests[0][0, CRISPNESS, best] < structure.CLEAR)
    return Evidence(p_value, ks[best], supported, table, outliers, steps, notices, blurred)


def _table(ks: range, strength: Floats, support: Floats) -> pd.DataFrame:
    low, middle, high = np.quantile(strength[1:], [0.025, 0.5, 0.975], axis=0)
    columns = {"stability": strength[0], "null_low": low, "null_median": middle, "null_high": high}
    columns |= {"z": structure.standardised(strength)[0], "support": support}
    return pd.DataFrame(columns, pd.Index(list(ks), name="k"))


def _runs(
    model: NullModel,
    recipe: Recipe,
    ks: range,
    work: Work,
    test: int,
    span: tuple[float, float],
) -> Floats:
    """The scores of the real data and then of nulls: runs x 2 x ks. Stops, between blocks, once p is far from ALPHA."""

    def score(run: int) -> Floats:
        x = model.draw(np.random.default_rng([recipe.seed, test, run])) if run else model.real
        return structure.scores(Resampler(Points.distinct(x), model.metric, recipe, ks), model.basis)

    def compute(block: int) -> Floats:
        return np.array(parallel(score, range(recipe.nulls + 1)[blocks[block]]))

    blocks, middle = slices(recipe.nulls + 1, _RUNS_IN_A_BLOCK), span[0] + (span[1] - span[0]) / 5
    step = "Comparing with data that have no groups"
    runs = work.blocks(f"nulls-{test}-first", 1, compute, step, (span[0], middle))
    if len(blocks) > 1 and structure.p_values(runs[0][:, STRENGTH]).min() < 6 * ALPHA:
        runs += work.blocks(
            f"nulls-{test}-rest", len(blocks) - 1, lambda block: compute(block + 1), step, (middle, span[1])
        )
    return np.concatenate(runs)

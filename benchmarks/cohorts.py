"""Simulated cohorts: tables with the gradients, visits, gaps and batches that real studies have."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator

from benchmarks.simulated import sequenced
from subtyper.numerics.arrays import Floats, Ints


@dataclass(frozen=True)
class Cohort:
    values: Floats
    groups: Ints | None = None
    annotations: dict[str, object] | None = None
    features: list[str] | None = None

    def frames(self) -> tuple[pd.DataFrame, pd.DataFrame | None]:
        names = [f"S{row:04}" for row in range(len(self.values))]
        features = self.features or [f"f{column}" for column in range(self.values.shape[1])]
        annotations = pd.DataFrame(self.annotations, names) if self.annotations else None
        return pd.DataFrame(self.values, names, features), annotations


def _size(rng: Generator) -> int:
    return int(rng.integers(60, 201))


def _measured(rng: Generator, factors: Floats, n_features: int = 300) -> Floats:
    """Each feature is a random blend of the factors, plus unit noise."""
    loadings = rng.normal(size=(factors.shape[1], n_features))
    return factors @ loadings + rng.normal(size=(len(factors), n_features))


def _even(rng: Generator, n_samples: int) -> Floats:
    return rng.uniform(-np.sqrt(3), np.sqrt(3), (n_samples, 1))


def even_gradient(rng: Generator) -> Cohort:
    return Cohort(_measured(rng, _even(rng, _size(rng)) * rng.uniform(0.3, 1.5)))


def purity(rng: Generator) -> Cohort:
    """Tumour and stroma, mixed in Beta(4, 2) proportions before the logarithm."""
    share = rng.beta(4, 2, (_size(rng), 1))
    mixed = np.hstack([share, 1 - share]) @ rng.lognormal(5, 1.5, (2, 300))
    return Cohort(np.log2(mixed) + rng.normal(0, 0.5, mixed.shape))


def skewed_factors(rng: Generator) -> Cohort:
    return Cohort(_measured(rng, rng.gamma(2, 1, (_size(rng), 3)) * rng.uniform(0.3, 1)))


def cell_types(rng: Generator) -> Cohort:
    """Three or four cell types in any proportions."""
    return Cohort(_measured(rng, 3 * rng.dirichlet(np.ones(rng.integers(3, 5)), _size(rng))))


def arc(rng: Generator) -> Cohort:
    angle = rng.uniform(0, rng.uniform(1, 1.6) * np.pi, _size(rng))
    return Cohort(_measured(rng, np.column_stack([np.cos(angle), np.sin(angle)]) * rng.uniform(0.7, 2)))


def time_course(rng: Generator) -> Cohort:
    """Each gene peaks at a time of its own."""
    times, peaks = rng.random((_size(rng), 1)), rng.uniform(-0.2, 1.2, 300)
    signal = 4 * np.exp(-0.5 * ((times - peaks) / rng.uniform(0.12, 0.3)) ** 2)
    return Cohort(signal + rng.normal(size=signal.shape))


def cycle(rng: Generator) -> Cohort:
    angle = rng.uniform(0, 2 * np.pi, _size(rng))
    return Cohort(_measured(rng, np.column_stack([np.cos(angle), np.sin(angle)]) * rng.uniform(0.6, 2)))


def branches(rng: Generator) -> Cohort:
    """Three even gradients that start from one point."""
    branch = rng.integers(3, size=_size(rng))
    return Cohort(_measured(rng, np.eye(3)[branch] * rng.uniform(0, 3, (len(branch), 1))))


def turnover(rng: Generator) -> Cohort:
    """Mostly-zero counts of taxa that each thrive at one place along a gradient."""
    thriving = np.exp(-0.5 * ((rng.random((_size(rng), 1)) - rng.uniform(-0.2, 1.2, 300)) / 0.2) ** 2)
    return Cohort(sequenced(rng, rng.lognormal(0, 1.5, 300) * thriving, (0.1, 0.5)))


def count_gradient(rng: Generator) -> Cohort:
    trend = _even(rng, _size(rng)) * rng.normal(0, 0.6, 300)
    return Cohort(sequenced(rng, rng.lognormal(0, 1.5, 300) * np.exp(trend), (1, 10)))


def twins(rng: Generator) -> Cohort:
    """Three of 60 samples are entered twice, exactly or nearly."""
    values = rng.normal(size=(60, 200))
    return Cohort(np.vstack([values, values[:3] + rng.choice([0, 0.1]) * rng.normal(size=(3, 200))]))


def gaps(rng: Generator) -> Cohort:
    """Each sample lacks a random 2 to 30% of its intensities."""
    values = np.exp(rng.normal(10, 1.5, 300) + rng.normal(0, 0.5, (_size(rng), 300)))
    return Cohort(np.where(rng.random(values.shape) < rng.uniform(0.02, 0.3, (len(values), 1)), np.nan, values))


def sexes(rng: Generator) -> Cohort:
    linked = ["XIST", "RPS4Y1", "DDX3Y", "KDM5D", "UTY", "EIF1AY", "USP9Y", "ZFY", "NLGN4Y", "TXLNGY"]
    values = rng.normal(8, 1, (_size(rng), 300))
    values[:, :10] += 5 * (rng.random((len(values), 1)) < 0.5) * np.array([-1] + [1] * 9)
    return Cohort(values, features=linked + [f"GENE{column}" for column in range(290)])


def panels(rng: Generator) -> Cohort:
    """Half the samples were not tested for a third of the genes."""
    values = (rng.random((_size(rng), 120)) < 0.1).astype(float)
    values[: len(values) // 2, 80:] = np.nan
    return Cohort(values)


def visits(rng: Generator, n_clusters: int = 1) -> Cohort:
    """30 to 50 patients come two to five times each."""
    patient = np.repeat(np.arange(n_patients := rng.integers(30, 51)), rng.integers(2, 6, n_patients))
    groups = patient % n_clusters
    values = rng.normal(size=(n_patients, 300))[patient] + 0.6 * rng.normal(size=(len(patient), 300))
    visit = np.arange(len(patient)) - np.searchsorted(patient, patient) + 1
    return Cohort(values + _marked(groups, 2.5), groups, {"patient": [f"P{each}" for each in patient], "visit": visit})


def _marked(groups: Ints, shift: float, n_features: int = 300, each: int = 30) -> Floats:
    return shift * (groups[:, None] == np.arange(n_features) // each)


def plates(rng: Generator, n_clusters: int = 1) -> Cohort:
    """Two to four plates, which shift every feature, crossed with the groups."""
    groups = np.arange(_size(rng)) % n_clusters
    plate = rng.permutation(len(groups)) % rng.integers(2, 5)
    values = _measured(rng, 1.5 * np.eye(4)[plate]) + _marked(groups, 2)
    return Cohort(values, groups, {"plate": [f"plate {each}" for each in plate]})


def drifting_groups(rng: Generator) -> Cohort:
    groups = np.arange(_size(rng)) % rng.integers(2, 5)
    order = rng.permutation(len(groups))
    values = _measured(rng, 4 * order[:, None] / len(order)) + _marked(groups, 2)
    return Cohort(values, groups, {"injection_order": order})


def groups_on_a_gradient(rng: Generator) -> Cohort:
    """The gradient holds from half to five times the variance that the groups do."""
    groups = np.arange(_size(rng)) % rng.integers(2, 5)
    return Cohort(_measured(rng, _even(rng, len(groups)) * rng.uniform(0.35, 1.1)) + _marked(groups, 2), groups)


def designed_experiment(rng: Generator) -> Cohort:
    """Three to five conditions, with three to five samples of each."""
    n_clusters = rng.integers(3, 6)
    groups = np.arange(n_clusters * rng.integers(3, 6)) % n_clusters
    return Cohort(_measured(rng, rng.normal(size=(n_clusters, 6))[groups] * rng.uniform(0.5, 1.5)), groups)


def burdened_group(rng: Generator) -> Cohort:
    groups = np.arange(100) % 2
    rates = np.where((groups[:, None] == 1) & (np.arange(200) < 20), 0.7, 0.05)
    return Cohort((rng.random(rates.shape) < rates).astype(float), groups)


def deeper_group(rng: Generator) -> Cohort:
    """A tenth of the features are raised eightfold in a group that was sequenced three times deeper."""
    groups = np.arange(_size(rng)) % 2
    shares = rng.lognormal(0, 1.5, 400) * np.where((groups[:, None] == 1) & (np.arange(400) < 40), 8, 1)
    depth = 10 ** rng.uniform(3.7, 5) * 3.0**groups * rng.lognormal(0, 0.2, len(groups))
    means = shares / shares.sum(axis=1, keepdims=True) * depth[:, None]
    return Cohort(rng.poisson(rng.gamma(5, means / 5)).astype(float), groups)


def undetected(rng: Generator) -> Cohort:
    """Each group of 30 has 10 proteins that are below the limit of detection elsewhere."""
    groups = np.arange(90) % 3
    values = np.exp(rng.normal(10, 1.5, 200) + rng.normal(0, 0.5, (90, 200)))
    values[(np.arange(200) < 30) & (_marked(groups, 1, 200, 10) == 0)] = np.nan
    return Cohort(values, groups)


def rare_group(rng: Generator) -> Cohort:
    """20 of 2,000 samples are shifted by 8 standard deviations in 5 to 50 of 50 features."""
    groups = (np.arange(2000) < 20).astype(int)
    return Cohort(rng.normal(size=(2000, 50)) + 8 * np.outer(groups, np.arange(50) < rng.integers(5, 51)), groups)


WITHOUT_GROUPS: dict[str, Callable[[Generator], Cohort]] = {
    "One evenly spread factor": even_gradient,
    "Tumour purity": purity,
    "Three skewed factors": skewed_factors,
    "Mixtures of cell types": cell_types,
    "A gradient in counts": count_gradient,
    "An arc": arc,
    "A time course": time_course,
    "A cycle": cycle,
    "Three branches": branches,
    "Taxa that replace each other": turnover,
    "Samples entered twice": twins,
    "Missing values": gaps,
    "Sex-linked genes": sexes,
    "Two gene panels": panels,
    "Repeated visits": visits,
    "Plates": plates,
}
WITH_GROUPS: dict[str, Callable[[Generator], Cohort]] = {
    "A group with a higher burden": burdened_group,
    "A group sequenced deeper": deeper_group,
    "Proteins detected in one group": undetected,
    "A small designed experiment": designed_experiment,
    "20 samples of 2,000": rare_group,
    "Groups under stronger plates": partial(plates, n_clusters=3),
    "Groups under a stronger drift": drifting_groups,
    "Groups with repeated visits": partial(visits, n_clusters=3),
    "Groups across a gradient": groups_on_a_gradient,
}

"""A subject counts once, however many samples it gave."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from subtyper.describe.associations import compare_groups
from subtyper.describe.grouping import Grouping
from subtyper.describe.statistics.repeated import subject_rank_test
from tests.describe.cohorts import analyse, clinical, mutations, planted

N_SUBJECTS = 30


def visits(seed, moving):
    """Subjects with 1 to 12 samples, and groups that are their own but for a share of the samples."""
    random = np.random.default_rng(seed)
    subjects = np.repeat(np.arange(N_SUBJECTS), random.integers(1, 13, N_SUBJECTS))
    labels = np.where(random.random(len(subjects)) < moving, random.integers(3, size=len(subjects)), subjects % 3)
    return random, subjects, labels


@pytest.mark.parametrize("moving", [0, 0.3])
@pytest.mark.parametrize("kind", ["coin", "number"])
def test_what_is_drawn_for_each_subject_is_significant_one_time_in_twenty(kind, moving):
    p_values = []
    for seed in range(150):
        random, subjects, labels = visits(seed, moving)
        drawn = pd.Categorical(random.random(N_SUBJECTS) < 0.5) if kind == "coin" else random.random(N_SUBJECTS)
        p_values.append(compare_groups(labels, pd.Series(drawn[subjects]), subjects).p_value)
    assert 0.01 <= np.mean(np.array(p_values) < 0.05) <= 0.1


@pytest.mark.parametrize("moving", [0, 0.3])
def test_features_that_only_tell_subjects_apart_mark_a_group_one_time_in_twenty(moving):
    random, subjects, labels = visits(0, moving)
    x = random.normal(size=(N_SUBJECTS, 3000))[subjects] + random.normal(0, 0.5, (len(subjects), 3000))
    x[:, :20] += 4 * (labels == 0)[:, None]
    p_values = subject_rank_test(x, labels, None, subjects)[1]
    assert 0.03 <= np.mean(p_values[:, 20:] < 0.05) <= 0.065
    assert p_values[0, :20].max() < 0.01


@pytest.mark.parametrize("frame", [planted((14, 12))[0], mutations(40)], ids=["measurements", "mutations"])
def test_repeating_every_sample_changes_no_p_value(frame):
    table = clinical(frame.index).assign(patient=frame.index)
    copies = [pd.concat([each.add_suffix(f"_{visit}", axis=0) for visit in "abc"]) for each in (frame, table)]
    once = analyse(frame, k=2, annotations=table)
    thrice = analyse(copies[0], k=2, annotations=copies[1], replicates="none")
    thrice._groupings[2] = Grouping(thrice.cohort, np.tile(once.grouping().labels, 3))
    for name in "markers", "associations", "survival", "cox":
        assert_allclose(*(np.sort(getattr(result, name)()["p_value"]) for result in (once, thrice)), err_msg=name)

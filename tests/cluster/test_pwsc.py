import numpy as np
import pytest
from scipy.stats import mannwhitneyu
from sklearn.metrics import calinski_harabasz_score

import subtyper
from tests.tables import named

MUTATIONS = named(np.random.default_rng(0).random((80, 12)) < np.linspace(0.5, 0.05, 12))
QUICK = {"method": "pwsc", "nulls": 0, "resamples": 50}


@pytest.mark.parametrize(
    ("options", "rule"),
    [
        ({}, lambda eta: eta**4),
        ({"polynomial": [1, -1, 3]}, lambda eta: 1 - eta + 3 * eta**2),
        ({"weights": "softmax"}, np.exp),
    ],
)
def test_weights_follow_the_share_of_carriers(options, rule):
    result, expected = subtyper.run(MUTATIONS, **QUICK, **options), rule(MUTATIONS.mean())
    np.testing.assert_allclose(result.feature_weights, expected / expected.sum())
    np.testing.assert_array_equal(result.matrix, MUTATIONS)
    variances = (MUTATIONS * result.feature_weights).var()
    assert result.effective_features == pytest.approx(1 / np.square(variances / variances.sum()).sum())


@pytest.mark.parametrize(("polynomial", "cause"), [([-0.2, 1], "negative at η"), ([0, 0], "zero at every")])
def test_a_polynomial_that_gives_no_weights_is_refused(polynomial, cause):
    with pytest.raises(subtyper.InputError, match=cause):
        subtyper.run(MUTATIONS, **QUICK, polynomial=polynomial)


def test_both_sides_of_the_comparison_are_scored_on_the_unweighted_matrix():
    weighted, plain = (subtyper.run(MUTATIONS, **QUICK, weights=weights) for weights in ("frequency", "none"))
    table = weighted.weighting_comparison.table
    for side, result in ("weighted", weighted), ("unweighted", plain):
        expected = [calinski_harabasz_score(MUTATIONS, result.labels(k)) for k in result.ks]
        assert table[f"calinski_harabasz_{side}"].tolist() == pytest.approx(expected)
    test = mannwhitneyu(table.entropy_weighted, table.entropy_unweighted)
    assert weighted.weighting_comparison.tests.loc["entropy"].tolist() == pytest.approx(list(test))


def test_counts_become_proportions():
    counts = MUTATIONS * np.random.default_rng(1).integers(1, 500, MUTATIONS.shape)
    assert set(subtyper.run(counts, **QUICK).matrix.sum(axis=1).round(9)) <= {0, 1}


def test_a_split_by_the_commonest_gene_is_called_that():
    result = subtyper.run(MUTATIONS, method="pwsc", k=2, polynomial=[0] * 12 + [1])
    assert "no more stable than chance" in result.verdict
    assert f"is the carriers of {MUTATIONS.mean().idxmax()}." in result.verdict
    assert result.k == 2


def test_an_all_zero_group_is_called_that():
    result = subtyper.run(named(np.vstack([np.zeros((20, 12)), MUTATIONS[:20] + 1])), **QUICK, k=2)
    assert "all_zero_group" in [warning.code for warning in result.warnings]

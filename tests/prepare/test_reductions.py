"""The geometric median and the reductions that it is compared with."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.manifold import LocallyLinearEmbedding

from subtyper.prepare.replicates.reduction import geometric_median, reduce
from tests.cluster.fuzzy.fitting import iris

TRIANGLE = [(0, 0), (1, 0), (0, 1)]
REDUCTIONS = ["geometric-median", "median", "mean", "pca", "cmds", "laplacian", "lle"]
PCA = [1.367075, 2.621596, 3.713749, 4.929813, 6.296759, 7.183570, 9.081775, 10.034792]


@pytest.mark.parametrize(
    ("points", "weights", "expected"),
    [
        (iris("fisher")[:50], None, [5.01455015, 3.41826968, 1.46830481, 0.23774877]),
        (iris("fisher"), None, [5.93221638, 2.91227923, 4.21583737, 1.36474974]),
        (TRIANGLE, None, [0.21132487, 0.21132487]),  # it starts on (0, 0), where plain Weiszfeld sticks
        (TRIANGLE, [1, 3, 1], [1, 0]),
        (TRIANGLE, [1, 1.5, 1], [0.458633, 0.187850]),
        ([(0, 0), (1, 0), (-1, 0.2)], None, [0, 0]),
        ([(1, 1), (1, 1), (1, 1), (5, 0), (0, 7)], None, [1, 1]),
        ([(0, 0), (2, 2)], None, [1, 1]),
        ([(0, 0), (1, 1), (2, 2), (10, 10)], None, [1.5, 1.5]),
        ([(4, 7)] * 3, None, [4, 7]),
        ([(2,), (2,), (2,), (8,), (30,)], None, [2]),
    ],
)
def test_geometric_median(points, weights, expected):
    found = geometric_median(np.array(points, dtype=float), weights and np.array(weights, dtype=float))
    assert_allclose(found, expected, rtol=0, atol=1e-6)


@given(st.integers(0, 2**16), st.integers(3, 9), st.integers(2, 6), st.sampled_from([1e-9, 1, 1e9]))
def test_geometric_median_is_a_minimum_and_moves_with_the_data(seed, r, d, unit):
    rng = np.random.default_rng(seed)
    x, rotation = rng.normal(size=(r, d)), np.linalg.qr(rng.normal(size=(d, d)))[0]
    y = geometric_median(x)
    costs = [np.linalg.norm(x - point, axis=1).sum() for point in [y, *rng.normal(y, 1e-3, (20, d))]]
    assert np.argmin(costs) == 0
    assert_allclose(geometric_median((x @ rotation + 5) * unit) / unit, y @ rotation + 5, atol=1e-6)


@pytest.mark.parametrize(
    ("reduction", "expected"),
    [
        ("geometric-median", [1.422730, 2.474912, 3.809830, 4.976170, 6.367335, 7.229190, 9.203701, 9.923881]),
        ("pca", PCA),
        ("cmds", PCA),
        ("laplacian", [2.158738, 2.158738, 3.203089, 4.122610, 7.184673, 8.104194, 9.148545, 9.148545]),
        ("lle", [1.500304, 2.572183, 3.625111, 4.891967, 6.268776, 7.203159, 9.113014, 10.054618]),
    ],
)
def test_reductions_of_a_known_specimen(reduction, expected):
    i, j = np.arange(1, 5)[:, None], np.arange(1, 9)
    assert_allclose(reduce(j * (1 + 0.1 * i) + 0.5 * np.sin(i * j), reduction, 3), expected, rtol=0, atol=1e-6)


def test_lle_matches_scikit_learn():
    rng = np.random.default_rng(0)
    x = rng.normal(rng.uniform(-3, 1, 47), 0.1, (7, 47))
    theirs = LocallyLinearEmbedding(n_neighbors=23, n_components=1, eigen_solver="dense").fit_transform(x.T)
    assert abs(np.corrcoef(reduce(x, "lle"), theirs[:, 0])[0, 1]) > 1 - 1e-9


@pytest.mark.parametrize("reduction", REDUCTIONS)
def test_degenerate_specimens(reduction):
    row = np.array([[1.0, 1, 1, 50, 50, 50]])
    assert_allclose(reduce(row, reduction), row[0])
    assert_allclose(reduce(np.full((3, 6), 2.0), reduction), 2)
    profile = reduce(np.repeat(row, 3, axis=0), reduction)
    assert_allclose([profile.mean(), profile.std()], [row.mean(), row.std()])

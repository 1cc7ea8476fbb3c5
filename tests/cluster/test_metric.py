"""The fit, the map, the silhouette and prediction share one distance."""

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import subtyper
from subtyper import examples
from subtyper.cluster.distances import Space
from tests.tables import named

QUICK = {"resamples": 32, "nulls": 0}


@pytest.mark.parametrize("method", ["cwfcm", "fcm", "pwsc", "consensus"])
def test_the_tables_silhouette_is_the_mean_of_the_figures(method):
    result = subtyper.run(examples.load("wine"), method=method, k=(2, 3), **QUICK)
    means = [result.silhouette_widths[k].mean() for k in result.ks]
    assert means == pytest.approx(result.table["silhouette"].tolist(), abs=1e-4)
    assert method != "cwfcm" or means[0] == pytest.approx(0.578, abs=1e-3)


@pytest.mark.parametrize(("method", "shares"), [("fcm", [4 / 5, 1 / 5]), ("consensus", [16 / 17, 1 / 17])])
def test_the_map_has_the_variance_shares_of_the_fit(method, shares):
    noise = np.random.default_rng(0).normal(size=(80, 2))
    frame = named(np.linalg.qr(noise - noise.mean(axis=0))[0])
    result = subtyper.run(frame, method=method, k=2, transform="none", weights={"G0000": 1, "G0001": 0.25}, **QUICK)
    assert result.variance_shares == pytest.approx(shares)
    assert result.ordination.explained == pytest.approx(shares)


def test_a_mahalanobis_prediction_does_not_depend_on_the_other_new_samples():
    iris = examples.load("iris").matrix
    result, new = subtyper.run(iris[::2], distance="mahalanobis", k=3, **QUICK), iris[1::2]
    alone = pd.concat([result.predict(new[start : start + 5]) for start in range(0, len(new), 5)])
    assert alone["cluster"].equals(result.predict(new)["cluster"])


def test_weights_count_under_mahalanobis():
    iris, weights = examples.load("iris").matrix, np.array([1, 0.1, 3, 0.5])
    given = dict(zip(iris.columns, weights, strict=True))
    result = subtyper.run(iris, distance="mahalanobis", transform="none", weights=given, k=3, **QUICK)
    x = iris.to_numpy()
    expected = cdist(x * weights, x * weights, "mahalanobis", VI=np.linalg.inv(np.cov(x.T)))
    np.testing.assert_allclose(Space.of(x, result.metric).pairwise(), expected, rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("options", [{"method": "fcm"}, {"algorithm": "kmeans"}, {"algorithm": "pam"}])
def test_a_linkage_is_never_ignored(options):
    with pytest.raises(subtyper.InputError, match="has no linkage"):
        subtyper.run(examples.load("iris"), linkage="average", **options)

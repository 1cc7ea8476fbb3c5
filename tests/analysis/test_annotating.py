import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import subtyper

QUICK = {"k": 2, "resamples": 32, "nulls": 0}


@pytest.fixture
def cells():
    rng, truth = np.random.default_rng(0), np.arange(40) % 2
    counts = rng.poisson(np.where((np.arange(30) < 15) == truth[:, None], 8, 0.3))
    obs = pd.DataFrame({"kind": np.where(truth, "b", "a")}, [f"cell{number}" for number in range(40)])
    return anndata.AnnData(sparse.csr_matrix(counts.astype(np.float32)), obs=obs)


def test_an_anndata_gives_its_obs_and_gets_its_groups(cells):
    result = subtyper.run(cells, drop_samples=["cell0"], **QUICK).name_groups({1: "Odd"})
    assert list(result.annotations) == ["kind"]
    result.annotate(cells)
    assert cells.obs["subtype"].tolist()[1:4] == ["Odd", "Group 2", "Odd"]
    assert cells.obs[["subtype", "subtype_confidence"]].isna().sum().tolist() == [1, 1]


def test_an_array_gives_what_its_frame_does(cells):
    values = cells.X.toarray()
    labels = [subtyper.run(data, **QUICK).labels().tolist() for data in (values, cells.X, pd.DataFrame(values))]
    assert labels[0] == labels[1] == labels[2]


def test_replicates_get_the_group_of_their_specimen(cells):
    cells.obs["specimen"] = [f"s{number % 10}" for number in range(40)]
    subtyper.run(cells, replicates="specimen", **QUICK).annotate(cells, "group")
    assert pd.crosstab(cells.obs["group"], cells.obs["kind"]).max().tolist() == [20, 20]


def test_other_samples_are_refused(cells):
    result = subtyper.run(cells, **QUICK)
    cells.obs_names = [f"other{number}" for number in range(40)]
    with pytest.raises(subtyper.InputError, match="No id matches"):
        result.annotate(cells)

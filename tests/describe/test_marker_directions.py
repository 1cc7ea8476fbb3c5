import numpy as np

import subtyper
from tests.describe.cohorts import analyse, planted
from tests.real_data import real_table


def test_a_feature_that_is_above_in_rank_and_below_in_its_mean_is_no_discovery():
    frame, groups = planted((60, 40))
    inside = np.asarray(groups) == np.asarray(groups)[0]
    frame["mixed"] = np.where(inside, 0.1, np.where(np.arange(100) % 8, 0, 1.5))
    rows = analyse(frame, k=2).markers().query("feature == 'mixed'")
    assert (rows["p_value"] < 1e-6).all()
    assert (rows["effect"] * (rows["mean_in"] - rows["mean_out"]) < 0).all()
    assert rows["fdr"].tolist() == [1, 1]


def test_no_significant_probe_points_the_other_way_in_the_betas():
    betas, _ = real_table("tcga_glioma_betas")
    result = subtyper.run(betas, k=6, nulls=0, resamples=64)
    labels, found = result.labels(), result.markers().query("fdr < 0.05")
    assert len(found) > 1000
    for group, rows in found.groupby("cluster"):
        inside = labels[betas.index] == group
        differences = (betas[inside].mean() - betas[~inside].mean())[rows["feature"]].to_numpy()
        assert (np.sign(differences) == np.sign(rows["effect"])).all()

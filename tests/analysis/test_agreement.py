import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper.cluster.agreement import MethodAgreement
from tests.tables import blobs, named

QUICK = {"nulls": 0, "resamples": 64}


def test_overlaps_and_placements_are_what_their_definitions_say():
    own = np.array([0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 2])
    renamed, split_and_merged = 2 - own, np.array([0, 0, 0, 0, 1, 1, 2, 2, 2, 2, 2])
    theirs = np.array([renamed, split_and_merged, [0, 0, 0, 0, 0, 0, 1, 2, 2, 2, 2]])
    found = MethodAgreement(["a", "b", "c"], [1, 1, 1], [3], own[None], theirs[:, None])
    np.testing.assert_allclose(found.overlaps(3), [[1, 1, 1], [4 / 6, 3 / 5, 2 / 5], [1, 2 / 5, 2 / 4]])
    assert found.placements(3)[1].tolist() == [0] * 6 + [1] * 5
    assert found.methods_keeping(3).tolist() == [3] * 9 + [1] * 2
    assert found.words(3) == (
        "A majority of 3 other methods find group 1, but not groups 2 and 3. "
        "For 9 of the 11 samples, a majority agree on the group."
    )


def test_real_groups_hold_and_the_halves_of_one_do_not(tmp_path):
    frame = blobs([60, 15, 12], features=40)[0]
    subtyper.run(frame, k=(3, 4), **QUICK).save(tmp_path, k=3)
    subtyper.load(tmp_path).with_agreement().save(tmp_path, k=4)
    result = subtyper.load(tmp_path)
    assert len(result.agreement.methods) == 6
    assert result.agreement.methods_finding(3).tolist() == [6, 6, 6]
    assert result.agreement.holds(result.agreement.methods_finding(4)).tolist() == [False, False, True, True]
    assert "but not groups 1 and 2" in result.agreement.words(4)
    assert "Do other methods agree?" in (tmp_path / "report_k4.html").read_text(encoding="utf-8")
    disputed = pd.read_csv(tmp_path / "methods_by_sample_k4.csv").query("methods_agreeing < 6")
    assert set(disputed["cluster"]) == {1, 2}


def test_the_order_of_the_file_does_not_matter():
    frame = named(np.random.default_rng(0).normal(size=(30, 20)))
    forward, backward = (subtyper.run(each, k=2, **QUICK).with_agreement() for each in (frame, frame.iloc[::-1, ::-1]))
    assert (forward.agreement.theirs == backward.agreement.theirs[..., ::-1]).all()
    assert not forward.agreement.holds(forward.agreement.methods_finding(2)).any()


@pytest.mark.parametrize(
    ("options", "itself"), [({"algorithm": "spectral", "distance": "manhattan"}, "Spectral"), ({"method": "fcm"}, None)]
)
def test_a_narrow_table_gets_no_method_that_needs_profiles_nor_its_own_again(options, itself):
    result = subtyper.run(blobs([4, 3], features=3)[0], **QUICK, **options).with_agreement()
    usual = ["Ward linkage", "k-means", "Spectral", "Gaussian mixture", "Medoids"]
    assert result.agreement.methods == [name for name in usual if name != itself]
    assert result.agreement.methods_keeping(2).min() == len(result.agreement.methods)


def test_layers_are_asked_of_the_methods_that_need_no_features():
    layers = {"rna": blobs([15, 12], 30)[0], "protein": blobs([15, 12], 25, seed=1)[0].iloc[3:]}
    result = subtyper.run(layers, k=2, **QUICK).with_agreement()
    assert "NMF" not in result.agreement.methods
    assert result.agreement.methods_finding(2).tolist() == [4, 4]

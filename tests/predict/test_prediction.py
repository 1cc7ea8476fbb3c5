import io

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner

import subtyper
from subtyper.cli import main
from tests.describe.cohorts import analyse, mutations, planted
from tests.real_data import real_path, real_table


@pytest.fixture(scope="module", params=["consensus", "fcm"])
def result(request):
    return analyse(planted()[0], k=3, method=request.param, top_features=11)


def codes(assigned):
    return [notice.code for notice in assigned.attrs["warnings"]]


@pytest.mark.parametrize("seed", range(3))
def test_a_third_of_st_jude_joins_the_cluster_of_its_class(seed):
    matrix, samples = real_table("monti_stjude")
    known = np.random.default_rng(seed).permutation(len(matrix)) < len(matrix) * 2 / 3
    result = subtyper.run(matrix[known], resamples=200)
    home = pd.crosstab(samples["label"][known], result.labels()).idxmax(axis=1)
    assigned = result.predict(matrix[~known])
    assert (assigned["cluster"] == samples["label"][~known].map(home)).mean() >= 0.9
    assert assigned["unlike_any"].mean() < 0.15


def test_features_in_another_order_and_one_absent(result):
    new, truth = planted(seed=1)
    assigned = result.predict(new.iloc[:, ::-1].drop(columns="G4").assign(unknown=1.5))
    assert assigned["cluster"].tolist() == truth.tolist()
    assert assigned["confidence"].min() > 0.6
    assert "G4" in assigned.attrs["warnings"][0].message


def test_a_sample_gets_the_same_answer_alone(result):
    new = planted(seed=1)[0]
    pd.testing.assert_frame_equal(result.predict(new[:1]), result.predict(new)[:1], atol=1e-4)


def test_a_stranger_and_an_empty_sample_are_flagged(result):
    new = planted()[0][:3].copy()
    new.iloc[1] = 15
    new.iloc[2, 1:] = np.nan
    assigned = result.predict(new)
    assert assigned["unlike_any"].tolist() == [False, True, True]
    assert codes(assigned)[-1] == "unlike_any"


def test_other_names_are_refused(result):
    for new in planted()[0].add_prefix("ENS"), planted()[0].iloc[:, :3]:
        with pytest.raises(subtyper.InputError, match="lack"):
            result.predict(new)


def test_weights_are_reused():
    result = analyse(mutations(), method="pwsc", k=2)
    gene = result.feature_weights.idxmax()
    carriers = result.labels()[result.matrix[gene] == 1].mode()[0]
    new = mutations(seed=1)
    assert (result.predict(new)["cluster"] == carriers).tolist() == (new[gene] == 1).tolist()


def test_confidence_survives_weights_of_very_different_sizes():
    frame = pd.DataFrame(np.random.default_rng(0).random((200, 3)) < [0.6, 0.15, 0.1]).astype(float).add_prefix("G")
    result = analyse(frame, method="pwsc", k=4)
    assigned = result.predict(frame)
    assert assigned["cluster"].equals(result.labels())
    assert assigned["confidence"].min() > 0.9


def test_a_feature_named_like_an_annotation_is_still_matched():
    frame = planted()[0].rename(columns={"G0": "age"})
    assigned = analyse(subtyper.read(frame, as_data=["age"]), k=3).predict(frame)
    assert "features_absent" not in codes(assigned)


def test_a_gene_that_a_list_of_mutations_omits_is_not_mutated(tmp_path):
    path = real_path("files", "tcga_laml.maf.gz")
    dataset, calls = subtyper.read(path), pd.read_csv(path, sep="\t", comment="#", dtype=str)
    result, some = analyse(dataset, k=4), dataset.matrix.index[:3]
    calls[calls["Tumor_Sample_Barcode"].isin(some)].to_csv(tmp_path / "new.maf", sep="\t", index=False)
    pd.testing.assert_frame_equal(
        result.predict(tmp_path / "new.maf").loc[some], result.predict(dataset.matrix.loc[some])
    )


@pytest.mark.parametrize("count", [1, 5])
@pytest.mark.parametrize("transposed", [False, True])
def test_the_command_reads_a_file_either_way_round(result, tmp_path, transposed, count):
    new, truth = (part[:count] for part in planted(seed=1))
    (new.T if transposed else new).to_csv(tmp_path / "new.tsv", sep="\t")
    result.save(tmp_path / "out")
    done = CliRunner().invoke(main, ["predict", str(tmp_path / "out"), str(tmp_path / "new.tsv")])
    assert done.exit_code == 0, done.output
    assert pd.read_csv(io.StringIO(done.stdout), index_col="sample")["cluster"].to_dict() == truth.to_dict()


def test_the_command_names_a_folder_that_is_no_analysis(tmp_path):
    done = CliRunner().invoke(main, ["predict", str(tmp_path), str(tmp_path)])
    assert (done.exit_code, "not a saved analysis" in done.output) == (2, True)

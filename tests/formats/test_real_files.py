"""Files as their authors saved them, read with no options."""

import pandas as pd
import pytest

import subtyper
from tests.real_data import real_path

STUDY = "cbioportal_nsclc_pd1_msk_2018"


def read(name, *annotations):
    return subtyper.read(real_path("files", name), [real_path("files", other) for other in annotations])


@pytest.mark.parametrize(
    ("name", "shape", "n_missing", "label", "counts"),
    [
        ("all_aml_train.gct", (38, 7129), 0, None, None),
        ("test_n5x10.gct", (5, 10), 0, "bead_batch", [5]),
        ("tcga_laml.maf.gz", (193, 1241), 0, None, None),
        ("GP_otu_table_rand_short.txt.gz", (28, 500), 0, None, None),
        ("Baruch_merged_table.txt", (42, 1010), 0, None, None),
        ("ST000002_AN000002_clean.csv", (12, 142), 0, "Groups", [6, 6]),
        ("human_cachexia.csv", (77, 63), 0, "Muscle loss", [47, 30]),
        ("GSE51280_series_matrix.txt.gz", (24, 123), 29, "pam50_call", [19, 3, 2]),
        ("featurecounts_counts.txt", (9, 3683), 0, None, None),
        (f"{STUDY}/data_cna.txt", (240, 517), 43 * 240, None, None),
        (f"{STUDY}/data_mutations.txt", (240, 385), 0, None, None),
        ("GastricCancer_NMR.xlsx", (140, 149), 1069, "Class", [43, 40, 40, 17]),
        ("Temp_Tunisie.csv", (16, 14), 0, "Region", [8, 4, 4]),
    ],
)
def test_reading(name, shape, n_missing, label, counts):
    dataset = read(name)
    assert (dataset.matrix.shape, dataset.matrix.isna().sum().sum()) == (shape, n_missing)
    if label:
        assert dataset.annotations[label].value_counts().tolist() == counts


def test_each_simulated_trait_gives_the_expected_shape():
    expected = pd.read_csv(real_path("small", "expected.tsv"), sep="\t", index_col=0)
    datasets = {name: subtyper.read(real_path("small", name)) for name in expected.index}
    found = {name: [len(data.matrix) - len(data.controls), data.matrix.shape[1]] for name, data in datasets.items()}
    assert found == expected[["samples", "features"]].T.to_dict("list")


def test_minus_666_is_a_value_but_no_annotation():
    assert (read("all_aml_train.gct").matrix == -666).sum().sum() == 19
    dataset = read("test_n5x10.gct")
    assert (dataset.annotations.shape[1], dataset.features.shape[1]) == (42, 10)
    assert dataset.features["pr_model_id"].isna().all()


def test_mutations_with_their_clinical_table():
    dataset = read("tcga_laml.maf.gz", "tcga_laml_annot.tsv")
    assert dataset.matrix[["FLT3", "DNMT3A", "NPM1"]].sum().tolist() == [52, 48, 33]
    assert dataset.annotations["days_to_last_followup"].dtype == float


def test_a_study_chains_patients_to_samples():
    assert read(STUDY).annotations[["GENE_PANEL", "PFS_MONTHS", "PFS_STATUS"]].notna().all().all()


def test_a_workbook_names_its_features_and_marks_its_controls():
    dataset = read("GastricCancer_NMR.xlsx")
    assert (dataset.feature_names["M2"], len(dataset.controls)) == ("1_6-Anhydro-β-D-glucose", 17)


def test_a_mapping_file_and_an_old_encoding():
    assert read("GP_otu_table_rand_short.txt.gz", "master_map.txt").annotations.loc["CL3", "SampleType"] == "Soil"
    assert read("Temp_Tunisie.csv").matrix.loc["Gabès", "Janv"] == 12.3

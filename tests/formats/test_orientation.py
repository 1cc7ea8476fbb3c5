import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper import InputError
from tests.formats.helpers import column, notices


def table(samples, features):
    values = np.random.default_rng(0).normal(5, size=(len(samples), len(features))).round(3)
    return pd.DataFrame(values, index=samples, columns=features)


def serial(form, count):
    return [form.format(number) for number in range(1, count + 1)]


MUTE = table(serial("a{}", 12), serial("b{}", 14))


@pytest.mark.parametrize(
    ("samples", "features"),
    [
        (serial("S{:02}", 30), ["TP53", "KRAS", "EGFR", "MYC"]),
        (["MCF7", "A549", "HELA", "K562"], ["TP53", "ZNF10", "SLC2A1", "AAMP", "DDX5"]),
        (serial("x{}", 5), serial("ENSG{:011}", 9)),
        (serial("TCGA-AB-{:04}", 5), serial("x{}", 9)),
        (serial("x{}", 5), ["Alanine", "Citric acid", "Glucose", "Urea"]),
        (serial("x{}", 5), ["PC(34:1)", "TG 52:2", "Cer(d18:1/16:0)"]),
        (serial("x{}", 5), serial("OTU_{}", 8)),
        (["WT_1", "WT_2", "KO_1", "KO_2"], serial("b{:04}", 9)),
        (serial("flower{}", 40), ["sepal length", "petal width", "height"]),
        (serial("x{}", 6), serial("y{}", 1200)),
    ],
)
def test_the_same_dataset_either_way_round(read, samples, features):
    frame = table(samples, features)
    for saved, axis in (frame, "rows"), (frame.T, "columns"):
        dataset = read(saved.to_csv())
        assert dataset.reading.samples_in == axis
        pd.testing.assert_frame_equal(
            dataset.matrix, frame, check_names=False, check_index_type=False, check_column_type=False
        )


def test_without_a_cue_the_error_names_the_option(read):
    with pytest.raises(InputError, match="samples_in") as refusal:
        read(MUTE.to_csv())
    assert refusal.value.code == "orientation_unknown"
    assert read(MUTE.to_csv(), samples_in="columns").matrix.shape == (14, 12)


@pytest.mark.parametrize(
    "frame",
    [
        table(serial("b{}", 3000), ["liver", "brain", "heart"]),
        table(serial("b{}", 3000), serial("x{}", 4)).assign(ward=["north", "south"] * 1500),
        table(["Oslo", "Lima", "Pune"], range(1990, 1999)),
    ],
)
def test_weak_cues_that_could_mislead_ask(read, frame):
    with pytest.raises(InputError, match="samples_in"):
        read(frame.to_csv())


def test_a_guess_from_the_shape_is_reported(read):
    assert "lopsided" in notices(read(table(serial("y{}", 1200), serial("x{}", 6)).to_csv()))["orientation_guessed"]


@pytest.mark.parametrize(("corner", "axis"), [("sample", "rows"), ("Patient ID", "rows"), ("gene_id", "columns")])
def test_the_corner_cell(read, corner, axis):
    reading = read(MUTE.to_csv(index_label=corner)).reading
    assert (reading.samples_in, reading.cue) == (axis, f"the corner cell '{corner}'")


def test_annotations_outrank_the_corner(read):
    dataset = read(MUTE.to_csv(index_label="sample"), "id,arm\nb1,x\nb2,y\nb3,x\n")
    assert (dataset.reading.samples_in, dataset.reading.cue) == ("columns", "ids shared with the annotations")


def test_a_table_of_features_does_not_make_them_samples(read):
    dataset = read(MUTE.to_csv(index_label="sample"), "gene,pathway\nb1,x\nb2,y\nb3,x\n")
    assert dataset.reading.samples_in == "rows"
    assert column(dataset.features, "pathway")[:4] == ["x", "y", "x", None]


def test_xena_writes_sample_above_its_genes(read):
    frame = table(serial("TCGA-AB-{:04}-01", 5), ["TP53", "KRAS", "RPL3", "AAMP"])
    assert read(frame.T.to_csv(sep="\t", index_label="sample")).matrix.shape == (5, 4)


@pytest.mark.parametrize("corner", ["Sample", ""])
@pytest.mark.parametrize(
    ("name", "levels"), [("Label", ["ND", "HFD"]), ("Muscle loss", ["yes", "no"]), ("Class", [0, 1])]
)
def test_metaboanalyst_either_way_round(read, corner, name, levels):
    frame = MUTE.astype(object)
    frame.insert(0, name, levels * 6)
    for saved in frame, frame.T:
        dataset = read(saved.to_csv(index_label=corner))
        assert dataset.matrix.shape == MUTE.shape
        assert column(dataset.annotations, name) == levels * 6


def test_a_label_row_with_one_group(read):
    assert read("Sample,a,b,c\nLabel,x,x,x\nm1,1,2,3\nm2,5,6,7\n").reading.samples_in == "columns"


def test_a_coded_label_of_any_name_is_not_data(read):
    frame = MUTE.copy()
    frame.insert(0, "Muscle loss", [1, 2] * 6)
    text = frame.to_csv(index_label="sample")
    assert "Muscle loss" in notices(read(text))["numeric_annotations"]
    assert read(text, as_data=["Muscle loss"]).matrix.shape == (12, 15)


def test_a_column_of_biotypes_is_no_label(read):
    dataset = read(MUTE.assign(gene_biotype=["coding", "lncRNA"] * 6).to_csv())
    assert dataset.reading.samples_in == "columns"


def test_a_species_may_label_the_samples(read):
    assert read(MUTE.assign(species=["x", "y"] * 6).to_csv()).reading.samples_in == "rows"


def test_a_taxonomic_class_is_no_label(read):
    ranks = {rank: ["p", "q"] * 6 for rank in ("Class", "Order", "Kingdom", "Phylum", "Genus")}
    assert read(MUTE.assign(**ranks).to_csv()).reading.samples_in == "columns"


def test_length_describes_a_gene_but_measures_a_shell(read):
    frame = MUTE.assign(Length=np.arange(300, 312) / 7)
    assert read(frame.to_csv(index_label="gene")).features.columns.tolist() == ["Length"]
    assert "Length" in read(frame.to_csv(index_label="sample")).matrix


def test_rows_and_columns_can_be_named_as_annotation(read):
    dataset = read(MUTE.to_csv(index_label="sample"), as_annotation=["b2", "a1"])
    assert (dataset.matrix.shape, list(dataset.annotations), list(dataset.features)) == ((11, 13), ["b2"], ["a1"])
    with pytest.raises(InputError, match="b99"):
        read(MUTE.to_csv(index_label="sample"), as_annotation=["b99"])


def test_a_data_frame_has_samples_in_rows_and_is_left_unchanged():
    frame = MUTE.copy()
    frame.iloc[0, 0] = np.inf
    dataset = subtyper.read(frame)
    assert dataset.matrix.shape == (12, 14)
    assert np.isnan(dataset.matrix.iloc[0, 0])
    assert np.isinf(frame.iloc[0, 0])


def test_a_data_frame_with_its_ids_in_a_column():
    frame = MUTE.reset_index(names="sample").assign(arm=pd.Categorical(["x", "y"] * 6))
    frame["b1"] = pd.array([1, None, *range(10)], dtype="Int64")
    dataset = subtyper.read(frame)
    assert dataset.matrix.index.tolist() == MUTE.index.tolist()
    assert column(dataset.matrix, "b1")[:3] == [1, None, 0]
    assert list(dataset.annotations) == ["arm"]

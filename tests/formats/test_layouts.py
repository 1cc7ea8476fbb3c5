import shutil
from pathlib import Path

import anndata
import pandas as pd
import pytest
from scipy import sparse

import subtyper
from subtyper import InputError
from tests.formats.helpers import column, contents, notices


def tabs(text):
    return text.replace(",", "\t")


MAF = tabs("""#version 2.4
Hugo_Symbol,Center,Variant_Classification,Tumor_Sample_Barcode,Note
TP53,x,Missense_Mutation,a
TP53,x,Nonsense_Mutation,a,twice
KRAS,x,Frame_Shift_Del,b,
EGFR,x,Silent,c,
""")
OTUS = tabs("""# Constructed from biom file
#OTU ID,a,b,taxonomy
1,1,2,k__Bacteria; p__Firmicutes; c__Bacilli; o__L; f__S; g__Streptococcus; s__mitis
2,3,4,k__Bacteria; p__Firmicutes; c__Bacilli; o__L; f__S; g__Streptococcus; s__
3,5,6,k__Bacteria; p__Firmicutes; c__Bacilli; o__; f__; g__; s__
""")
FRAME = pd.DataFrame([[1.5, 0], [0, 4], [5, 6]], index=["S1", "S2", "S3"], columns=["TP53", "KRAS"])
RIGHT = (["S1", "S2", "S3"], ["TP53", "KRAS"], FRAME.to_numpy().tolist())


def test_maf_keeps_a_sample_with_only_silent_mutations(read):
    assert contents(read(MAF)) == (["a", "b", "c"], ["KRAS", "TP53"], [[0, 1], [1, 0], [0, 0]])


def test_maf_reports_a_classification_it_does_not_know(read):
    assert "Odd" in notices(read(MAF.replace("Silent", "Odd")))["unknown_variants"]


def test_a_gct_that_was_cut_short_is_refused(read):
    with pytest.raises(InputError, match=r"says it has 3 features.*it has 2"):
        read(tabs("#1.2\n3,2\nName,Description,a,b\np1,na,1,2\np2,na,3,4\n"))


def test_geo_characteristics_go_by_their_name_not_their_row(read):
    text = """!Series_title,"x"
!Sample_characteristics_ch1,"age: 50","sex: M"
!Sample_characteristics_ch1,"sex: F",""
!series_matrix_table_begin
"ID_REF","GSM1","GSM2"
"p1",1,null
"p2",3,4
!series_matrix_table_end
"""
    dataset = read(tabs(text))
    assert contents(dataset)[2] == [[1, 3], [None, 4]]
    assert (column(dataset.annotations, "age"), column(dataset.annotations, "sex")) == ([50, None], ["F", "M"])
    with pytest.raises(InputError, match="supplementary"):
        read(tabs(text.replace('"p1",1,null\n"p2",3,4\n', "")))


def test_featurecounts_joins_by_the_short_name(read):
    text = "# Program:featureCounts\nGeneid,Chr,Start,End,Strand,Length,/x/a.sorted.bam,/x/b.sorted.bam\n"
    dataset = read(tabs(text + "g1,1;1,5;90,50;99,+;+,56,1,2\ng2,2,7,70,-,64,3,4\n"), "sample,arm\nb,y\na,x\n")
    assert (contents(dataset)[2], column(dataset.annotations, "arm")) == ([[1, 3], [2, 4]], ["x", "y"])


def test_htseq_tallies_are_not_genes(read):
    assert contents(read("gene,a,b\nTP53,1,2\nKRAS,3,4\n__no_feature,99,98\n"))[1] == ["TP53", "KRAS"]


def test_otus_show_their_last_rank_and_sum_to_any(read):
    assert read(OTUS).feature_names.tolist() == ["Streptococcus mitis", "Streptococcus", "Bacilli"]
    genera = read(OTUS, rank="genus")
    assert (contents(genera)[2], genera.feature_names.tolist()) == ([[4, 5], [6, 6]], ["Streptococcus", "Bacilli"])
    assert column(genera.features, "phylum") == ["Firmicutes"] * 2


def test_a_taxonomy_table_gives_the_ranks(read):
    taxonomy = ",Kingdom,Phylum,Class\nASV1,Bacteria,A,x\nASV2,Bacteria,A,y\nASV3,Bacteria,B,NA\n"
    dataset = read(",a,b\nASV1,1,2\nASV2,3,4\nASV3,5,6\n", taxonomy, rank="phylum")
    assert contents(dataset) == (["a", "b"], ["Bacteria;A", "Bacteria;B"], [[4, 5], [6, 6]])


def test_metaphlan_counts_each_read_once(read):
    genus = "k__B|p__F|c__C|o__O|f__F|g__G"
    parents = [genus[:end] for end in range(4, len(genus) + 1, 5)]
    text = "ID,a,b\n#SampleID,Metaphlan2_Analysis,Metaphlan2_Analysis\n" + "".join(f"{p},100,100\n" for p in parents)
    text = tabs(text + f"{genus}|s__G_x,60,10\n{genus}|s__G_x|t__1,60,10\n{genus}|s__G_y,40,90\n")
    assert (contents(read(text))[2], read(text).feature_names.tolist()) == ([[60, 40], [10, 90]], ["G_x", "G_y"])
    assert contents(read(text, rank="genus"))[2] == [[100], [100]]


def test_a_collapsed_qiime_table_keeps_its_unassigned_rows(read):
    text = "#OTU ID,a,b\nk__B;__;__,1,2\nk__B;p__F;__,3,1\nk__B;p__F;c__C,50,60\n"
    assert read(tabs(text)).matrix.shape == (2, 3)


def test_microbiomeanalyst(read):
    dataset = read("#NAME,a,b,c,d\n#CLASS,x,x,y,y\nt1,1,2,3,4\nt2,5,6,7,8\n")
    assert (dataset.matrix.shape, column(dataset.annotations, "CLASS")) == ((4, 2), ["x", "x", "y", "y"])


def test_mothur_shared(read):
    dataset = read(tabs("label,Group,numOtus,Otu1,Otu2\n0.03,a,2,1,2\n0.03,b,2,3,4\n0.03,c,2,5,6\n"))
    assert contents(dataset) == (["a", "b", "c"], ["Otu1", "Otu2"], [[1, 2], [3, 4], [5, 6]])


def test_mzmine(read):
    text = "row ID,row m/z,row retention time,a.mzML Peak area,b.mzML Peak area,\n1,181.07,2.5,1,2,\n2,89.02,3.1,3,4,\n"
    assert contents(read(text))[2] == [[1, 3], [2, 4]]


def test_a_stranger_in_a_block_of_annotations_is_no_sample(read):
    text = "database_identifier,formula,reliability,mass_to_charge,smiles,a1,a2,a3,a4,baseMean,stat,padj\n"
    dataset = read(text + "CHEBI:1,CO,2,28.1,C=O,1,2,3,4,2.5,0.3,0.9\nCHEBI:2,CH4,4,16.1,C,5,6,7,8,6.5,0.1,0.8\n")
    assert contents(dataset)[0] == ["a1", "a2", "a3", "a4"]


def test_a_column_named_like_a_statistic_is_no_sample(read):
    text = "gene,score," + ",".join(f"S{n}" for n in range(10)) + "\nTP53" + ",1" * 11 + "\nKRAS" + ",3" * 11
    assert "score" in notices(read(text))["not_samples"]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("##fileformat=VCFv4.2\n#CHROM,POS,QUAL\n1,100,50\n", "MAF"),
        ("ID,chrom,loc.start,loc.end,seg.mean\nS1,1,5,90,0.2\nS1,2,5,90,-0.2\n", "by gene"),
    ],
)
def test_numbers_that_are_no_matrix_are_refused(read, text, advice):
    with pytest.raises(InputError, match=advice):
        read(text, samples_in="rows")


def test_maxquant(read):
    text = "Protein IDs,Majority protein IDs,Gene names,Score,Intensity a,LFQ intensity a,LFQ intensity b,Reverse\n"
    dataset = read(tabs(text + "P1,P1,ALB,3.5,9,1,0,\nP2,P2,TF,4,9,3,4,\nREV__P3,REV__P3,,1,9,5,6,+\n"))
    assert (contents(dataset)[2], dataset.feature_names.tolist()) == ([[1, 3], [None, 4]], ["ALB", "TF"])


def test_a_long_table(read):
    text = FRAME.rename_axis(index="sample", columns="gene").stack().to_csv(header=["tpm"])
    assert contents(read(text)) == RIGHT
    with pytest.raises(InputError, match="several values for TP53 in S1"):
        read(text + "S1,TP53,2\n")


@pytest.fixture
def study(write):
    write(MAF, "study/data_mutations.txt")
    write(tabs("Hugo_Symbol,Entrez_Gene_Id,a,b,c,d\nMYC,4609,2,1,0,0\nTP53,7157,0,-1,-2,NA\n"), "study/data_cna.txt")
    write(tabs("PATIENT_ID,SAMPLE_ID\nP1,a\nP1,b\nP2,c\nP3,d\n"), "study/data_clinical_sample.txt")
    write(tabs("PATIENT_ID,AGE\nP1,50\nP2,60\nP3,70\n"), "study/data_clinical_patient.txt")
    return write("type_of_cancer: luad\n", "study/meta_study.txt").parent


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_study_is_one_matrix_of_alterations(study, packing):
    dataset = subtyper.read(shutil.make_archive(study, packing, study.parent, "study") if packing else study)
    assert contents(dataset)[1:] == (["KRAS", "MYC", "TP53"], [[0, 1, 1], [1, 0, 0], [0, 0, 1], [0, 0, 0]])
    assert column(dataset.annotations, "AGE") == [50, 50, 60, 70]


def test_roles_apply_to_a_study_as_a_whole(study):
    dataset = subtyper.read(study, as_annotation=["MYC"], set_aside=["d"])
    assert (dataset.matrix.shape, column(dataset.annotations, "MYC")) == ((3, 2), [1, 0, 0])


def test_a_study_leaves_out_who_was_not_sequenced(study, write):
    write("case_list_ids: a\tb\tc\te\n", "study/case_lists/cases_sequenced.txt")
    assert contents(subtyper.read(study))[0] == ["a", "b", "c"]
    assert contents(subtyper.read(study, sheet="data_mutations.txt"))[0] == ["a", "b", "c", "e"]
    assert contents(subtyper.read(study, sheet="data_cna.txt"))[1] == ["MYC", "TP53"]


def test_a_folder_holds_a_matrix_and_its_annotations(write):
    write(FRAME.T.to_csv(sep="\t"), "drop/counts.tsv")
    folder = write("sample,age,arm\nS3,50,a long description\nS1,60,y\nS2,70,x\n", "drop/about.csv").parent
    dataset = subtyper.read(folder)
    assert (contents(dataset), column(dataset.annotations, "age")) == (RIGHT, [60, 70, 50])


def test_a_workbook_and_its_sheets(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Made in 2024"]}).to_excel(book, sheet_name="Notes", index=False)
        FRAME.to_excel(book, sheet_name="Raw", startrow=2, startcol=1)
        (FRAME * 2).to_excel(book, sheet_name="Scaled")
    dataset = subtyper.read(path)
    assert (contents(dataset), list(dataset.annotations)) == (RIGHT, [])
    assert dataset.reading.sheets == ["Notes", "Raw", "Scaled"]
    assert contents(subtyper.read(path, sheet="Scaled"))[2][0] == [3, 0]
    with pytest.raises(InputError, match="Notes, Raw and Scaled"):
        subtyper.read(path, sheet="Data")


@pytest.mark.parametrize("ending", ["xls", "xlsb", "ods"])
def test_other_kinds_of_workbook(ending):
    dataset = subtyper.read(Path(__file__).with_name("workbooks") / f"book.{ending}")
    values = [[1.5, 4, 7], [-2, None, 8], [1200.25, 6, 9.5]]
    assert contents(dataset) == (["007", "Sü2", "101"], ["TP53", "KRAS", "EGFR"], values)
    assert column(dataset.annotations, "seen") == ["2021-03-01", "2022-12-31", "2020-01-05"]


@pytest.mark.parametrize(
    "saved", [FRAME, FRAME.T, FRAME.reset_index(names="sample"), FRAME.T.reset_index(names="gene")]
)
def test_parquet(tmp_path, saved):
    saved.to_parquet(tmp_path / "x.parquet")
    assert contents(subtyper.read(tmp_path / "x.parquet")) == RIGHT


def test_anndata(tmp_path):
    obs = pd.DataFrame({"arm": pd.Categorical(["x", None, "x"])}, index=FRAME.index.astype(object))
    var = pd.DataFrame(index=FRAME.columns.astype(object))
    data = anndata.AnnData(sparse.csr_matrix(FRAME.to_numpy()), obs, var, layers={"twice": FRAME.to_numpy() * 2})
    data.write_h5ad(path := tmp_path / "x.h5ad")
    dataset = subtyper.read(path)
    assert (contents(dataset), column(dataset.annotations, "arm")) == (RIGHT, ["x", None, "x"])
    assert contents(subtyper.read(path, sheet="twice"))[2][0] == [3, 0]

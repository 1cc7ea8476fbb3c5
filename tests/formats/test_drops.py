"""Several files given together: one for each sample, the layers of a cohort, or a cBioPortal study."""

import shutil

import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper import InputError
from subtyper.formats import read_layers
from tests.formats.helpers import column, contents, notices
from tests.formats.simulated import report

COUNTS = {"a": [5, 60, 7], "b": [80, 9, 10], "c": [11, 12, 130]}
GENES = ["ENSG00000001", "ENSG00000002", "ENSG00000003"]
RCC = "<Header>\nFileVersion,1.7\n</Header>\n<Code_Summary>\nCodeClass,Name,Accession,Count\nPositive,POS_A(128),E,9\n"
ONE_SAMPLE = {
    "HTSeq": ("{}.counts.txt", "", "{gene}\t{n}\n", "__no_feature\t99\n"),
    "STAR": ("{}_ReadsPerGene.out.tab", "N_unmapped\t9\t9\t9\n", "{gene}\t{n}\t1\t2\n", ""),
    "Salmon": ("{}/quant.sf", "Name\tLength\tEffectiveLength\tTPM\tNumReads\n", "{gene}\t900\t750.5\t0.5\t{n}\n", ""),
    "kallisto": ("{}/abundance.tsv", "target_id\tlength\teff_length\test_counts\ttpm\n", "{gene}\t9\t7\t{n}\t.5\n", ""),
    "RSEM": (
        "{}.genes.results",
        "gene_id\ttranscript_id(s)\tlength\teffective_length\texpected_count\tTPM\tFPKM\n",
        "{gene}\tt1,t2\t900.0\t750.5\t{n}.00\t1.5\t2.5\n",
        "",
    ),
    "featureCounts": (
        "{}.txt",
        "# x\nGeneid\tChr\tStart\tEnd\tStrand\tLength\t{}.bam\n",
        "{gene}\t1\t2\t9\t+\t8\t{n}\n",
        "",
    ),
    "GDC": (
        "{}.rna_seq.augmented_star_gene_counts.tsv",
        "# gene-model: v36\ngene_id\tgene_name\tunstranded\tstranded_first\ttpm_unstranded\nN_unmapped\t\t9\t9\t\n",
        "{gene}\tx{gene}\t{n}\t1\t0.5\n",
        "",
    ),
    "NanoString": ("{}.RCC", RCC, "Endogenous,{gene},NM_1,{n}\n", "</Code_Summary>\n"),
}


def one_for_each(write, program):
    name, top, row, end = ONE_SAMPLE[program]
    bodies = {
        sample: "".join(row.format(gene=g, n=n) for g, n in zip(GENES, COUNTS[sample], strict=True))
        for sample in COUNTS
    }
    return [write(top.format(sample) + body + end, "drop/" + name.format(sample)) for sample, body in bodies.items()]


@pytest.mark.parametrize("program", ONE_SAMPLE)
def test_one_file_for_each_sample(write, tmp_path, program):
    files = one_for_each(write, program)
    for source in files, tmp_path / "drop", shutil.make_archive(tmp_path / "packed", "zip", tmp_path / "drop"):
        assert contents(subtyper.read(source)) == (list(COUNTS), GENES, list(COUNTS.values()))


@pytest.mark.parametrize("program", ["STAR", "Salmon", "RSEM", "GDC", "NanoString"])
def test_one_of_them_alone_is_refused(write, program):
    with pytest.raises(InputError, match="one sample"):
        subtyper.read(one_for_each(write, program)[0])


def test_files_with_unknown_columns_are_not_read_alone(write):
    files = [write(f"gene,Wert,Güte\nTP53,{n},0.5\nMYC,{n + 9},0.7\n", f"s{n}.csv") for n in range(4)]
    with pytest.raises(InputError, match="Wert and Güte"):
        subtyper.read(files)
    assert contents(subtyper.read(files, quantity="Wert"))[2] == [[0, 9], [1, 10], [2, 11], [3, 12]]


def test_a_sample_sheet_and_a_damaged_file_among_them(write, tmp_path):
    one_for_each(write, "Salmon")
    write("sample,arm\nc,y\nb,x\na,x\n", "drop/samples.csv")
    write(b"\x1f\x8b\x08\0", "drop/d/quant.sf.gz")
    dataset = subtyper.read(tmp_path / "drop", quantity="TPM")
    assert (column(dataset.annotations, "arm"), dataset.matrix.iloc[0, 0]) == (["x", "x", "y"], 0.5)
    assert "d/quant.sf.gz" in notices(dataset)["file_unreadable"]


def test_a_folder_of_matrices_offers_its_layers(write, tmp_path):
    samples = pd.Index([f"S{n}" for n in range(8)], name="sample")
    for layer in "rna", "protein":
        values = np.random.default_rng(len(layer)).normal(size=(8, 9))
        write(pd.DataFrame(values, samples, [f"{layer}{n}" for n in range(9)]).to_csv(), f"drop/{layer}.csv")
    write(pd.DataFrame({"age": range(50, 58)}, samples).to_csv(), "drop/clinical.csv")
    layers = read_layers(tmp_path / "drop")
    assert {name: (data.matrix.columns[0], list(data.annotations)) for name, data in layers.items()} == {
        "rna": ("rna0", ["age"]), "protein": ("protein0", ["age"])
    }  # fmt: skip


def tabs(*rows):
    return "".join(row.replace(",", "\t") + "\n" for row in rows)


HEADER = "Hugo_Symbol,Entrez_Gene_Id,Variant_Classification,Tumor_Sample_Barcode,Mutation_Status,Validation_Status"


def test_which_mutations_count(read):
    counted = ["A,1,Start_Codon_SNP,s,,", "FLT3,2,ITD,s,Somatic,", "TERT,7015,5'Flank,s,,"]
    others = [f"B,3,Missense_Mutation,t,{status}" for status in ("None,", "LOH,", "Wildtype,", "Germline,", ",Invalid")]
    dataset = read(tabs(HEADER, *counted, *others, "B,3,5'Flank,t,,", "C,4,Silent,t,,", "C,4,Silent,s,,"))
    assert contents(dataset) == (["s", "t"], ["A", "FLT3", "TERT"], [[1, 1, 1], [0, 0, 0]])
    for left_out in "Silent (2)", "status LOH (1)", "validation Invalid (1)", "5'Flank (1)":
        assert left_out in notices(dataset)["variants_left_out"]


def test_a_study_by_its_meta_files_panels_entrez_ids_and_barcodes(write, tmp_path):
    a, b = "TCGA-AA-0001-01", "TCGA-AA-0002-01"
    write(
        tabs(HEADER, f"TP53,7157,Nonsense_Mutation,{a}A-11D,,", f"KRAS,3845,Missense_Mutation,{a}A-11D,,"),
        "s/data_m.txt",
    )
    write("datatype: MAF\nstable_id: mutations\ndata_filename: data_m.txt\n", "s/meta_m.txt")
    write(
        tabs(
            "Hugo_Symbol,Entrez_Gene_Id,Sample_Id,Value",
            f",7157,{b},-1.5",
            f",7157,{a},0",
            f"MYC,4609,{a},2",
            f"MYC,4609,{b},1",
        ),
        "s/data_c.txt",
    )
    write("datatype: DISCRETE_LONG\nstable_id: cna\ndata_filename: data_c.txt\n", "s/meta_c.txt")
    write(tabs("SAMPLE_ID,mutations,cna", f"{a},BIG,BIG", f"{b},SMALL,SMALL"), "s/data_gene_panel_matrix.txt")
    write("stable_id: BIG\ngene_list: TP53\tKRAS\tMYC\n", "s/data_gene_panel_big.txt")
    write("stable_id: SMALL\ngene_list: TP53\tMYC\n", "s/data_gene_panel_small.txt")
    dataset = subtyper.read(tmp_path / "s")
    assert contents(dataset) == ([a, b], ["KRAS", "MYC", "TP53"], [[1, 1, 1], [None, 0, 1]])
    assert (column(dataset.annotations, "gene_panel"), dataset.reading.gaps_are_untested) == (["BIG", "SMALL"], True)
    assert list(read_layers(tmp_path / "s")) == ["c", "m"]


def test_a_study_that_lists_only_its_changes(write, tmp_path):
    write(tabs(HEADER, "TP53,7157,Nonsense_Mutation,a,,"), "s/m.txt")
    write("# A note\ndatatype: MAF\nstable_id: mutations\ndata_filename: m.txt\n", "s/meta_m.txt")
    write(tabs("Hugo_Symbol,Sample_Id,Value", "MYC,a,2", "PTEN,b,-2"), "s/c.txt")
    write("datatype: DISCRETE_LONG\nstable_id: gistic\ndata_filename: c.txt\n", "s/meta_c.txt")
    write("stable_id: s_cna\ncase_list_ids: a\tb\tc\td\n", "s/case_lists/cases_cna.txt")
    write(tabs("SAMPLE_ID,mutations", "a,WXS", "b,WXS", "c,WXS", "d,NA"), "s/data_gene_panel_matrix.txt")
    dataset = subtyper.read(tmp_path / "s")
    assert contents(dataset) == (["a", "b", "c"], ["MYC", "PTEN", "TP53"], [[1, 0, 1], [0, 1, 0], [0, 0, 0]])
    assert list(dataset.annotations) == []
    assert contents(subtyper.read(tmp_path / "s", sheet="c.txt"))[2] == [[2, 0], [0, -2], [0, 0], [0, 0]]


def test_a_plexset_lane_has_several_samples(write, tmp_path):
    for lane, name in enumerate("ab"):
        rows = (f"Endogenous{n}s,{gene},NM_1,{lane}{n}{at}\n" for n in (1, 2) for at, gene in enumerate(GENES[:2]))
        write(RCC + "".join(rows) + "</Code_Summary>\n", f"drop/{name}.RCC")
    counts = [[10, 11], [20, 21], [110, 111], [120, 121]]
    assert contents(subtyper.read(tmp_path / "drop")) == (["a S1", "a S2", "b S1", "b S2"], GENES[:2], counts)


def test_humanns_three_tables_for_each_sample_are_kept_apart(write, tmp_path):
    for sample, counts in COUNTS.items():
        for kind, corner, quantity, ids in (
            ("genefamilies", "Gene Family", "Abundance-RPKs", GENES),
            ("pathabundance", "Pathway", "Abundance", ["PWY-1", "PWY-2"]),
            ("pathcoverage", "Pathway", "Coverage", ["PWY-1", "PWY-2"]),
        ):
            rows = (f"{name},{count}" for name, count in zip(ids, counts, strict=False))
            write(tabs(f"# {corner},{sample}_{quantity}", "UNMAPPED,9", *rows), f"drop/{sample}_{kind}.tsv")
    dataset = subtyper.read(tmp_path / "drop")
    assert contents(dataset) == (list(COUNTS), GENES, list(COUNTS.values()))
    assert len(dataset.reading.sheets) == 3


def test_a_matrix_of_other_features_is_no_annotation(write, tmp_path):
    write(report("Protein.Group=id|Names=text|{}=data")[0].to_csv(index=False), "drop/a.csv")
    write(report("Genes=text|Names=few|{}=data", seed=1)[0].to_csv(index=False), "drop/b.csv")
    dataset = subtyper.read(tmp_path / "drop")
    assert (dataset.matrix.shape, list(dataset.annotations)) == ((8, 60), [])

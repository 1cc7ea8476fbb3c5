"""The columns that programs write, filled with simulated values, are read with no options."""

import numpy as np
import pandas as pd
import pytest

import subtyper
from subtyper import InputError
from tests.formats import simulated
from tests.formats.helpers import column, notices
from tests.formats.simulated import N_FEATURES, SAMPLES, intensities, report

WIDE = {
    "DIA-NN": "Protein.Group=id|Protein.Names=text|Genes=text|First.Protein.Description=text|N.Sequences=int"
    "|N.Proteotypic.Sequences=int|D:\\runs\\{}.raw=data",
    "DIA-NN precursors": "Protein.Group=text|Genes=text|Proteotypic=int|Stripped.Sequence=text|Precursor.Charge=int"
    "|Precursor.Id=id|/data/{}.d=data",
    "FragPipe": "Protein=id|Protein ID=id|Gene=text|Protein Length=big|Protein Probability=p"
    "|Combined Total Peptides=int"
    "|Combined Spectral Count=int|Combined Unique Spectral Count=int|{} Spectral Count=int|{} Unique Spectral Count=int"
    "|{} Total Spectral Count=int|{} Intensity=like|{} MaxLFQ Intensity=data|Indistinguishable Proteins=blank",
    "FragPipe 13": "Protein=id|Summarized Total Spectral Count=int|Summarized Razor Spectral Count=int"
    "|{} Total Spectral Count=int|{} Unique Spectral Count=int|{} Razor Spectral Count=int|{} Total Intensity=like"
    "|{} Unique Intensity=like|{} Razor Intensity=data",
    "FragPipe 17": "Protein=id|{} Spectral Count=int|{} Unique Spectral Count=int|{} Total Spectral Count=int"
    "|{} Intensity=like|{} Unique Intensity=like|{} Total Intensity=like|{} MaxLFQ Intensity=data"
    "|{} MaxLFQ Unique Intensity=like|{} MaxLFQ Total Intensity=like",
    "TMT-Integrator": "Index=id|NumberPSM=int|Gene=text|MaxPepProb=p|ReferenceIntensity=like|{}=data"
    "|RefInt_pool01=like|RefInt_pool02=like",
    "MaxQuant reporters": "Protein IDs=id|Majority protein IDs=id|Reporter intensity {}=data"
    "|Reporter intensity count 1 {}=int|Intensity set1=like|Intensity set2=like",
    "Perseus, exported": "{}=data|C: Reverse=blank|N: Mol. weight [kDa]=real|N: Intensity=sum|T: Protein IDs=id",
    "FragPipe ions": "Peptide Sequence=id|Start=big|End=big|M/Z=real|Charge=int|Protein=text|{} Spectral Count=int"
    "|{} Apex Retention Time=real|{} Intensity=data|{} Match Type=few",
    "Spectronaut": "PG.ProteinGroups=id|PG.Genes=text|PG.Qvalue=p|PG.MolecularWeight=real"
    "|[1] {}.raw.PG.NrOfPrecursorsIdentified=int|[1] {}.raw.PG.Quantity=data|[1] {}.raw.PG.IBAQ=like",
    "Proteome Discoverer": "Checked=flag|Protein FDR Confidence: Combined=few|Master=few|Accession=id|Description=text"
    "|Exp. q-value: Combined=p|Sum PEP Score=real|Coverage [%]=int|# Peptides=int|# AAs=big|MW [kDa]=real|calc. pI=real"
    "|Abundance Ratio: (dose) / (ctrl)=ratio|Abundance Ratio Adj. P-Value: (dose) / (ctrl)=p"
    "|Abundances (Grouped): ctrl=like|Abundances (Grouped): dose=like|Abundances (Grouped) CV [%]: ctrl=real"
    "|Abundances (Grouped) CV [%]: dose=real|Abundance: {}: Sample=data|Abundances (Normalized): {}: Sample=like"
    "|Abundances Count: {}: Sample=int|Found in Sample: [S1] {}: Sample=few",
    "Proteome Discoverer, edited": "Accession=id|Description=text|Sum PEP Score=real|# PSMs=big|MW [kDa]=real"
    "|calc. pI=real|# Peptides (by Search Engine): A{} Sequest HT=int|Abundances_{}=data",
    "MaxQuant sites": "Proteins=text|Positions within proteins=big|Protein=id|Localization prob=p|Score diff=real|PEP=p"
    "|Localization prob {}=p|Score diff {}=real|PEP {}=p|Score {}=real|Number of Phospho (STY)=int"
    "|Mass error [ppm]=signed"
    "|Intensity=sum|Intensity___1=like|Intensity___2=like|Intensity {}=data|Ratio mod/base {}=p|Intensity {}___1=like"
    "|Intensity {}___2=like|Reverse=blank|id=row",
    "PEAKS": "Protein Group=row|Protein ID=big|Accession=id|-10lgP=real|Coverage (%)=int|Coverage (%) {}=int"
    "|Area {}=data"
    "|#Peptides=int|#Spec {}=int|Avg. Mass=big|Description=text",
    "MZmine": "row ID=row|row m/z=real|row retention time=real|row ion mobility=blank|correlation group ID=int"
    "|best ion=few|neutral M mass=real|{}.mzML Peak height=like|{}.mzML Peak area=data|{}.mzML Peak RT=real",
    "XCMS": "name=id|fold=ratio|tstat=signed|pvalue=p|mzmed=real|mzmin=real|rtmed=real|rtmax=real|npeaks=int|ctrl=int"
    "|dose=int|maxint=max|{}=data|isotopes=blank|adduct=few|pcgroup=int",
    "Compound Discoverer": "Name=text|Formula=text|Annot. DeltaMass [ppm]=signed|Calc. MW=real|m/z=real|RT [min]=real"
    "|Area (Max.)=max|# ChemSpider Results=int|mzCloud Best Match=real|MS2=few|Area: {}.raw (F1)=data"
    "|Peak Rating: {}.raw (F1)=real|Gap Fill Status: {}.raw (F1)=int",
    "MetaboLights": "database_identifier=id|chemical_formula=text|mass_to_charge=real|charge=int|retention_time=real"
    "|taxid=big|species=few|reliability=int|search_engine_score=real|smallmolecule_abundance_sub=blank"
    "|smallmolecule_abundance_stdev_sub=blank|{}=data",
    "BeadStudio": "PROBE_ID=id|SYMBOL=text|{}.AVG_Signal=data|{}.Detection Pval=p|{}.BEAD_STDERR=real"
    "|{}.Avg_NBEADS=int",
    "a plain value and its p": "ID_REF=id|{}=data|{}.Detection.Pval=p",
    "DESeq2": "gene=id|baseMean=mean|log2FoldChange=signed|lfcSE=p|stat=signed|pvalue=p|padj=p|{}=data",
    "a supplement": "Gene=id|{}=data|ctrl mean=part|dose avg=like|ctrl SD=sd|FC=ratio|-log10(p)=real|B=signed|Rank=row",
    "Cuffdiff": "tracking_id=id|locus=text|length=big|{}_FPKM=data|{}_conf_lo=like|{}_conf_hi=like|{}_status=few",
    "Ballgown": "t_id=row|chr=few|start=big|end=big|t_name=id|num_exons=int|length=big|cov.{}=like|FPKM.{}=data",
    "Bracken": "name=text|taxonomy_id=big|taxonomy_lvl=few|{}.bracken_num=data|{}.bracken_frac=p",
    "nSolver": "Probe Name=id|Accession #=text|Class Name=few|Avg Count=mean|Min Count=like|Max Count=max|%CV=real"
    "|StdDev=sd|% Samples above Threshold=real|{}.RCC=data",
    "GISTIC by genes": "Gene Symbol=id|Locus ID=big|Cytoband=text|{}=data",
    "MAGeCK": "sgRNA=id|Gene=text|{}=data",
    "another language": "Gen=id|Länge=big|{}=data|Mittelwert=mean|Verhältnis=ratio|Signifikanz=p",
}


@pytest.mark.parametrize("program", WIDE)
def test_only_the_samples_are_read(read, program):
    table, values = report(WIDE[program])
    np.testing.assert_allclose(read(table.to_csv(sep="\t", index=False)).matrix, values)


def test_the_other_quantities_are_on_offer(read):
    table, _ = report(WIDE["FragPipe"])
    text = table.to_csv(sep="\t", index=False)
    assert read(text).reading.quantities[:3] == ["MaxLFQ Intensity", "Intensity", "Spectral Count"]
    dataset = read(text, "sample,arm\n" + "".join(f"{name},{name[:4]}\n" for name in SAMPLES), quantity="Intensity")
    np.testing.assert_allclose(dataset.matrix.T, table[[f"{name} Intensity" for name in SAMPLES]])
    assert column(dataset.annotations, "arm") == ["ctrl"] * 4 + ["dose"] * 4
    with pytest.raises(InputError, match="MaxLFQ Intensity"):
        read(text, quantity="TPM")


def test_a_repeated_name_between_the_samples(read):
    table, values = report("ID_REF=id|{}=data|Detection Pval{}=p")
    table = table.iloc[:, [0, *np.arange(1, 17).reshape(2, 8).T.ravel()]]
    table.columns = [name[:14] for name in table.columns]
    np.testing.assert_allclose(read(table.to_csv(sep="\t", index=False)).matrix, values)


@pytest.mark.parametrize(
    "header",
    ["target_id=id|length=big|est_counts=data|tpm=like", "gene=id|baseMean=mean|logFC=signed|t=signed|P.Value=p"],
)
def test_a_table_without_samples_is_refused(read, header):
    with pytest.raises(InputError, match=r"no samples|no data"):
        read(report(header)[0].to_csv(index=False))


def lines(*rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


VALUES = intensities(np.random.default_rng(1))
GROUPS = [name[:4] for name in SAMPLES]
NUMBERS = list(range(101, 109))
FEATURES = [f"Z{at}x" for at in range(N_FEATURES)]


def down(*left, right=()):
    """The body of a table with features in rows. A function makes a cell from the row's number."""
    cells = [[cell(at) if callable(cell) else cell for cell in left] for at in range(N_FEATURES)]
    return [[*start, *row, *right] for start, row in zip(cells, VALUES, strict=True)]


def along(*left, right=()):
    return [
        [*(name if cell is None else cell for cell in left), *row, *right]
        for name, row in zip(NUMBERS, VALUES.T, strict=True)
    ]


STACKED = {
    "MS-DIAL with numbered samples": lines(
        ["", "", "", "", "Class", *GROUPS, "NA", "NA"],
        ["", "", "", "", "File type", *["Sample"] * 8, "NA", "NA"],
        ["", "", "", "", "Injection order", *range(1, 9), "NA", "NA"],
        ["", "", "", "", "Batch ID", *[1] * 8, "Average", "Stdev"],
        [
            "Alignment ID",
            "Average Rt(min)",
            "Metabolite name",
            "S/N average",
            "MS/MS spectrum",
            *NUMBERS,
            "ctrl",
            "ctrl",
        ],
        *down(int, lambda at: at / 7, "Unknown", lambda at: at * 3.5, "78.8:675", right=(5.5, 1.5)),
    ),
    "Metabolon": lines(
        ["", "", "", "", "CLIENT IDENTIFIER", *NUMBERS],
        ["", "", "", "", "SAMPLE NAME", *SAMPLES],
        ["", "", "", "", "BRADFORD PROTEIN", *np.arange(8) / 3],
        ["PATHWAY SORTORDER", "BIOCHEMICAL", "MASS", "PUBCHEM", "Group   HMDB", *GROUPS],
        *down(lambda at: 3 * at + 1, FEATURES.__getitem__, lambda at: 90.5 + at, lambda at: 700 + at**2, "HMDB01"),
    ),
    "Progenesis": lines(
        ["", "", "", "Normalised abundance", *[""] * 7, "Raw abundance"],
        ["", "", "", *["ctrl", "", "", "", "dose", "", "", ""] * 2],
        ["Compound", "m/z", "Anova (p)", *SAMPLES, *SAMPLES],
        *([*row, *row[3:]] for row in down(FEATURES.__getitem__, lambda at: 90.5 + at, 0.5)),
    ),
    "nSolver": lines(
        ["File Name", "", "", *SAMPLES],
        ["Comments"],
        ["FOV Counted", "", "", *NUMBERS],
        ["Binding Density", "", "", *np.arange(8) / 9],
        ["Code Class", "Name", "Accession #"],
        ["Positive", "POS_A(128)", "ERCC_00117.1", *NUMBERS],
        *down("Endogenous", FEATURES.__getitem__, "NM_1"),
    ),
    "replicates under bands": lines(
        ["", "WT", "", "", "", "KO"], ["Gene", *[1, 2, 3, 4] * 2], *down(FEATURES.__getitem__)
    ),
    "statistics under a band": lines(
        ["Table S2. Made-up values"],
        ["", "Abundance", *[""] * 7, "Fold change", ""],
        ["Gene", *SAMPLES, "day_1", "day_2"],
        *down(FEATURES.__getitem__, right=(1.5, 0.7)),
    ),
    "labelled rows": lines(
        ["Sex", *"FM" * 4], ["Age", *range(40, 56, 2)], ["Gene", *SAMPLES], *down(FEATURES.__getitem__)
    ),
    "pandas": pd.DataFrame(
        VALUES, pd.Index(FEATURES, name="gene"), pd.MultiIndex.from_arrays([GROUPS, SAMPLES], names=["group", "sample"])
    ).to_csv(),
    "Olink": lines(
        ["study", "NPX Manager 2.1"],
        ["NPX data"],
        ["Panel", *["Olink Made-up"] * (N_FEATURES + 3)],
        ["Assay", *FEATURES, "Plate ID", "QC Warning", "QC Deviation from median"],
        ["Uniprot ID", *(f"Q9{at:04}" for at in range(N_FEATURES)), "", "", ""],
        ["OlinkID", *(f"OID{at:05}" for at in range(N_FEATURES)), "", "", "Inc Ctrl"],
        [],
        *along(None, right=("plate 1", "Pass", 0.01)),
        [],
        ["LOD", *np.arange(N_FEATURES) / 9, "", "", ""],
        ["Missing Data freq.", *["2%"] * N_FEATURES, "", "", ""],
        ["Normalization", *["Intensity"] * N_FEATURES, "", "", ""],
    ),
    "Biocrates": lines(
        ["Concentrations in uM"],
        ["Plate Bar Code", "Sample Bar Code", "Sample Type", "Sample Identification", "Measurement Time", *FEATURES],
        ["", "", "", "", "Class", *["Acylcarnitines", "Aminoacids"] * (N_FEATURES // 2)],
        ["", "", "", "", "LOD (calc.) 1036/1 [uM]", *np.arange(N_FEATURES) / 9],
        ["", "", "", "", "ULOQ [uM]", *[800] * N_FEATURES],
        *along("1036-1", None, "Sample", None, "2020.01.01 10:00"),
    ),
    "Nightingale": lines(
        ["", "", "Made-up lab"],
        ["Low glucose", "High lactate", "", *(f"Total lipids in particle {at}" for at in range(N_FEATURES))],
        ["", "", "Sample id", *FEATURES],
        ["", "", "Unit", *["mmol/l", "%"] * (N_FEATURES // 2)],
        ["", "", "Success %", *[1] * N_FEATURES],
        ["", "", "Group", *["Cholesterol", "Ratios"] * (N_FEATURES // 2)],
        ["", "", "Subgroup", *["Large", "Small"] * (N_FEATURES // 2)],
        *along(0, 1, None),
    ),
    "long names above the ids": lines(
        ["", *(f"Total lipids in particle {at}" for at in range(N_FEATURES))],
        ["Sample id", *FEATURES],
        ["Unit", *["mmol/l"] * N_FEATURES],
        *along(None),
    ),
    "quality tags": lines(["Sample id", *FEATURES, "EDTA_plasma", "Low_glucose"], *along(None, right=(1, 0))),
    "summary rows": lines(
        ["Sample", *FEATURES],
        *along(None),
        ["Gemiddelde", *VALUES.mean(axis=1)],
        ["SD", *VALUES.std(axis=1)],
        ["%CV", *VALUES.std(axis=1) / VALUES.mean(axis=1)],
    ),
}


@pytest.mark.parametrize("program", STACKED)
def test_a_header_of_several_rows(read, program):
    np.testing.assert_allclose(read(STACKED[program]).matrix, VALUES.T)


def test_the_stack_describes_the_samples(read):
    metabolon = read(STACKED["Metabolon"])
    assert (metabolon.matrix.index.tolist(), metabolon.matrix.columns.tolist()) == (SAMPLES, FEATURES)
    assert column(metabolon.annotations, "Group   HMDB") == GROUPS
    assert column(read(STACKED["labelled rows"]).annotations, "Age") == list(range(40, 56, 2))
    assert read(STACKED["replicates under bands"]).matrix.index[[0, -1]].tolist() == ["WT 1", "KO 4"]


def test_perseus(read):
    dataset = read(
        lines(
            [*SAMPLES, "Peptides", "Reverse", "Protein IDs"],
            ["#!{Type}E", *"EEEEEEENCT"],
            ["#!{C:Group}ctrl", *GROUPS[1:], "", "", ""],
            *([*row, 3, "+" * (at == 0), FEATURES[at]] for at, row in enumerate(VALUES)),
        )
    )
    np.testing.assert_allclose(dataset.matrix, VALUES[1:].T)
    assert (column(dataset.annotations, "Group"), dataset.matrix.columns[0]) == (GROUPS, FEATURES[1])


def test_mwtab(read):
    dataset = read(
        lines(
            ["#METABOLOMICS WORKBENCH STUDY_ID:ST0"],
            ["MS_METABOLITE_DATA_START"],
            ["Samples", "a", "b"],
            ["Factors", "Diet:fat | Sex:F", "Diet:lean | Sex:M"],
            *(["urea", 1, 2], ["serine", 3], ["MS_METABOLITE_DATA_END"], ["METABOLITES_START"]),
            *(["metabolite_name", "kegg_id"], ["urea", "C1"], ["serine"], ["METABOLITES_END"]),
        )
    )
    assert dataset.annotations.to_dict("list") == {"Diet": ["fat", "lean"], "Sex": ["F", "M"]}
    assert (column(dataset.matrix, "serine"), column(dataset.features, "kegg_id")) == ([3, None], ["C1", None])


def test_silac_totals_are_no_samples(read):
    names = ["Intensity", *(f"Intensity {stem}" for stem in ("L", "H", "a", "L a", "H a", "b", "L b", "H b"))]
    dataset = read(lines(["Protein IDs", "Majority protein IDs", *names], ["P1", "P1", *range(1, 10)]))
    assert dataset.annotations["sample_name"].tolist() == ["L a", "H a", "L b", "H b"]


LONG = {
    "DIA-NN": "File.Name=sample|Run=sample|Protein.Group=feature|Protein.Ids=feature|Genes=few|PG.Quantity=real"
    "|PG.Normalised=real|PG.MaxLFQ=data|Genes.Quantity=real|Genes.MaxLFQ=real|Genes.MaxLFQ.Unique=real"
    "|Modified.Sequence=part|Precursor.Id=part|Precursor.Charge=int|Q.Value=p|PEP=p|PG.Q.Value=p"
    "|Precursor.Quantity=real"
    "|Precursor.Normalised=real|Quantity.Quality=p|RT=real|iRT=signed|Ms1.Area=real|CScore=p|IM=p",
    "DIA-NN 2": "Run.Index=int|Run=sample|Channel=blank|Precursor.Id=part|Decoy=int|Protein.Ids=feature"
    "|Protein.Group=feature|Precursor.Quantity=real|PG.TopN=real|PG.MaxLFQ=data|Genes.MaxLFQ=real|PG.MaxLFQ.Quality=p"
    "|Genes.MaxLFQ.Quality=p|Q.Value=p",
    "Spectronaut": "R.Condition=few|R.FileName=sample|PG.ProteinGroups=feature|PG.Cscore=real|PG.Quantity=data"
    "|PEP.StrippedSequence=part|PEP.Quantity=real|EG.PrecursorId=part|EG.TotalQuantity (Settings)=real"
    "|FG.Quantity=real",
    "Olink Explore": "SampleID=sample|Sample_Type=few|Index=int|OlinkID=feature|UniProt=feature|Assay=feature"
    "|MissingFreq=p|Panel=few|PlateID=few|LOD=signed|Count=big|ExtNPX=real|NPX=data|PCNormalizedNPX=real|IntraCV=p",
    "Skyline": "Molecule List Name=few|Molecule Name=feature|Replicate Name=sample|Precursor Mz=real"
    "|Retention Time=real"
    "|Area=data|Background=real|Peak Rank=int",
    "MSstats": "RUN=sample|Protein=feature|LogIntensities=data|originalRUN=sample|GROUP=few|SUBJECT=few"
    "|TotalGroupMeasurements=int|NumMeasuredFeature=int|MissingPercentage=p",
    "ICGC expression": "icgc_donor_id=sample|project_code=few|icgc_sample_id=sample|gene_model=few|gene_id=feature"
    "|normalized_read_count=data|raw_read_count=real|fold_change=blank",
    "ICGC methylation": "icgc_sample_id=sample|probe_id=feature|methylation_value=data|methylated_probe_intensity=big"
    "|unmethylated_probe_intensity=big",
    "phyloseq": "OTU=feature|Sample=sample|Abundance=data|SampleType=few|Kingdom=few|Genus=few",
    "qPCR": "Well=int|Well Position=few|Sample Name=sample|Target Name=feature|Task=few|CT=data|Ct Mean=real|Ct SD=p",
    "UCSC Xena": "sample=sample|gene=feature|value=data",
}


def long_report(header):
    rng = np.random.default_rng(0)
    n_parts = 1 + ("=part" in header)
    features, samples, parts = np.indices((*VALUES.shape, n_parts)).reshape(3, -1)
    order = np.argsort(samples, kind="stable")
    known = {
        "sample": np.take(SAMPLES, samples),
        "feature": np.take(FEATURES, features),
        "part": [f"PEP{feature}K{part}" for feature, part in zip(features, parts, strict=True)],
        "data": VALUES[features, samples],
    }
    filler = np.ones((len(samples), 1)) * 99
    kinds = dict(part.rsplit("=", 1) for part in header.split("|"))
    cells = {
        name: known[kind] if kind in known else simulated.column(kind, rng, filler) for name, kind in kinds.items()
    }
    return pd.DataFrame(cells).iloc[order]


@pytest.mark.parametrize("program", LONG)
def test_a_long_report(read, tmp_path, program):
    table = long_report(LONG[program])
    table.to_parquet(tmp_path / "report.parquet")
    for dataset in read(table.to_csv(sep="\t", index=False)), subtyper.read(tmp_path / "report.parquet"):
        np.testing.assert_allclose(dataset.matrix, VALUES.T)


@pytest.mark.parametrize("thousands", [".", " "])
def test_a_long_report_with_grouped_digits(read, thousands):
    rows = (f"S{n // 2};{'AB'[n % 2]};{n % 3};0,5;{n + 1}{thousands}000\n" for n in range(6))
    dataset = read("sample;gene;lane;PEP;Intensity\n" + "".join(rows))
    assert dataset.matrix.to_numpy().ravel().tolist() == [1000, 2000, 3000, 4000, 5000, 6000]


def test_each_answer_to_a_question_about_a_long_report_reads_it(read):
    text = long_report("Wer=sample|Was=feature|Menge=data|Fehler=p").to_csv(index=False)
    options = {}
    for choice in "Samples in 'Wer', features in 'Was'", "Menge":
        with pytest.raises(InputError) as asked:
            read(text, **options)
        options |= next(answer["options"] for answer in asked.value.answers if answer["label"] == choice)
    np.testing.assert_allclose(read(text, **options).matrix, VALUES.T)


def test_fit_statistics_beside_fractions(read):
    fractions = pd.DataFrame(
        np.random.default_rng(0).dirichlet([1] * 8, 12), columns=[f"{a} cells" for a in "BTKDMNEP"]
    )
    table = fractions.assign(Güte=np.linspace(0.1, 0.9, 12), Abweichung=np.linspace(1.2, 0.7, 12))
    dataset = read(table.rename(index="S{}".format).to_csv())
    assert (list(dataset.matrix), list(dataset.annotations)) == (list(fractions), ["Güte", "Abweichung"])


def test_each_gistic_peak_is_read_once(read):
    peaks = [f"Deletion Peak  {at}" for at in range(1, 5)]
    rows = [[name, 0.01 * at, 0, 1, 2, at % 2] for at, name in enumerate(peaks)]
    rows += [[f"{name} - CN values", 0.01 * at, -0.1, -0.6, -1.4, 0.02] for at, name in enumerate(peaks)]
    text = lines(["Unique Name", "q values", *SAMPLES[:4]], *rows)
    assert (list(read(text).matrix), read(text).matrix.shape) == (peaks, (4, 4))
    assert read(text, quantity="CN values").matrix.iloc[2].tolist() == [-1.4] * 4


@pytest.mark.parametrize("tally", ["UNMAPPED", "READS_UNMAPPED"])
def test_strata_tallies_and_spike_ins_are_not_clustered(read, tally):
    names = [tally, "ERCC-00002", *(f"PWY-{at}{taxon}" for at in range(4) for taxon in ("", "|g__A.s__b"))]
    text = lines(["# Pathway", *SAMPLES], *([name, *row] for name, row in zip(names, VALUES, strict=False)))
    assert list(read(text).matrix) == [f"PWY-{at}" for at in range(4)]
    assert list(read(text, quantity="strata").matrix) == names[3::2]
    assert "ERCC-00002" in notices(read(text))["spike_ins"]
    assert "ERCC-00002" in read(text, as_data=["ERCC-00002"]).matrix


def test_a_quantity_of_only_zeros_is_passed_over(read):
    table, _ = report(WIDE["FragPipe"])
    table[table.filter(like="Intensity").columns] = 0
    dataset = read(table.to_csv(sep="\t", index=False))
    np.testing.assert_allclose(dataset.matrix.T, table[[f"{name} Spectral Count" for name in SAMPLES]])


def test_the_number_of_a_run_is_no_part_of_its_name(read):
    table, _ = report("PG.ProteinGroups=id|[1] {}.PG.Qvalue=p|[1] {}.PG.Quantity=data")
    assert column(read(table.to_csv(index=False)).annotations, "sample_name") == SAMPLES


def test_laboratories_words_for_no_value(read):
    assert column(read("sample,a,b\nS1,TAG,1\nS2,NDEF,2\nS3,No Data,4\nS4,3,5\n").matrix, "a") == [None] * 3 + [3]


@pytest.mark.parametrize("last", [["Total", "", *VALUES.sum(axis=0)], ["", "", *"-" * 8], ["```"]])
def test_a_nameless_row_leaves_the_ids_as_they_are(read, last):
    dataset = read(lines(["CodeClass", "Name", *SAMPLES], *down("Endogenous", FEATURES.__getitem__), last))
    assert list(dataset.matrix) == FEATURES

"""What the field calls its ids and annotations. Names are compared in lower case, without spaces or punctuation."""

import re

_ID = "(id|ids|identifier|name|names|no|number|code|barcode|accession)"
_SAMPLE = re.compile(
    f"((parent|client|icgc)?samples?|tumou?rsample|biosample|samplerun|filename|run|aliquot|library){_ID}?"
)
_SUBJECT = re.compile(
    f"(bcr)?(patients?|subjects?|specimens?|individuals?|cases?|donor|participant|animal|mouse|cell|cellline){_ID}?"
)
_FEATURE = re.compile(
    "(ensembl|entrez|hugo|hgnc|ncbi|majority|pg)?"
    "(genes?|symbol|features?|probes?|probeset|transcripts?|proteins?|proteingroups?|peptides?|metabolites?|compounds?"
    "|biochemical|lipids?|analytes?|otus?|asvs?|taxon|taxa|taxonomy|clade|mirnas?|cpg|peaks?|variables?|pathways?"
    f"|genefamily|uniprot|locus|olink|seq|assay|molecule|proteinaccessions?|species|variable)({_ID}|symbols?|stableid)?"
    "|ensembl(id)?|entrez(id)?|idref|targetid|trackingid|hybridizationref|compositeelementref|alignmentid|mz|rowmz"
)
_COUNTER = re.compile(r"|x|unnamed0|idx|index|level0|row|rowid|rownames?|rownumber|no|nr|sno|serial|serialno")
_NEUTRAL = re.compile("id|ids|name|names|identifier|accession|barcode")
_LABEL = re.compile(
    "(sample)?(class|classes|classid|label|labels|group|groups|groupid|condition|type|subtype|treatment|phenotype"
    "|diagnosis|disease|genotype|tissue|cohort|category|factors?|target|outcome|cluster|bestcluster|response)"
)
_OF_SAMPLES = re.compile(
    r"(batch|plate|rep|replicate|block|lane)(id|no|number)?|(injection|run|acquisition)order|injection|order"
    r"|age|ageyears|ageatdiagnosis|sex|gender|bmi|stage|grade|timepoint|time|day|week|visit|dose|year|date|status|event"
    r"|(os|pfs|dfs|rfs|dss|pfi|survival|overallsurvival|followup)(time|days|months|years|status|event)?|vitalstatus"
    r"|daysto\w+|numotus|totalreads|librarysize|libsize"
)
_OF_FEATURES = re.compile(
    r"(gene|transcript|exon|effective|sequence)?(length|start|end|stop|biotype|description|title)|width|genetype|codeclass|strand"
    r"|chr|chrom|chromosome|chromosomename|seqnames?|cytoband|(start|end)?(pos|position)|gccontent|gweight|gid"
    r"|(ncbi|clade)?taxid|(consensus)?lineage|kingdom|domain|phylum|genus"
    r"|(row|average)?(mz|rt|retentiontime|retentionindex)(min|max|med|sec)?"
    r"|(exact|monoisotopic|neutral)?mass|molweight(kda)?|molecularweight|formula|adduct|charge|npeaks|ri|ppm|bin"
    r"|(hmdb|kegg|pubchem|chebi|cas|comp|chem|chemical)(id|cid)?|(super|sub)pathway|inchikey|smiles"
    r"|masstocharge|chemicalshift|taxonomy(id|lvl)|(n|num|unique|razor)(proteotypic)?(peptides|sequences|psms)|coverage"
    r"|basemean|log2?(fc|foldchange)|foldchange|lfcse|logcpm|aveexpr|pval(ue)?|padj|adjpval(ue)?|qval(ue)?|fdr"
    r"|referenceintensity|refd?int\w+"
)
_SUMMARY = re.compile("(grand|row|column|col)?(totals?|sums?|means?|average|median|stdev)")
_UNCOUNTED = re.compile(
    "(n|reads)?(nofeature|ambiguous|unmapped|multimapping)|toolowaqual|notaligned|alignmentnotunique|unintegrated"
    "|eweight"
)
_PUNCTUATION = re.compile(r"[\W_]+")


def key(name: object) -> str:
    return _PUNCTUATION.sub("", str(name).lower())


def _is(pattern: re.Pattern[str], name: str) -> bool:
    return pattern.fullmatch(key(name)) is not None


def names_samples(name: str) -> bool:
    return _is(_SAMPLE, name)


def names_subjects(name: str) -> bool:
    """Samples, or whom they were taken from."""
    return _is(_SAMPLE, name) or _is(_SUBJECT, name)


def names_features(name: str) -> bool:
    return _is(_FEATURE, name)


def is_counter(name: str) -> bool:
    return _is(_COUNTER, name)


def is_label(name: str) -> bool:
    return _is(_LABEL, name)


def _any_of(*patterns: re.Pattern[str]) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern.pattern})" for pattern in patterns))


_IDS = _any_of(_SAMPLE, _SUBJECT, _FEATURE, _COUNTER, _NEUTRAL)
_INDEX = re.compile(r"id|unnamed0|idx|index|rowid|rownumber")
_ABOUT_SAMPLES = _any_of(_SAMPLE, _SUBJECT, _LABEL, _OF_SAMPLES, _UNCOUNTED, _INDEX, _SUMMARY)
_ABOUT_FEATURES = _any_of(_FEATURE, _OF_FEATURES, _INDEX, _SUMMARY)


def names_ids(name: str) -> bool:
    return _is(_IDS, name)


def describes_samples(name: str) -> bool:
    """Whether a line across the samples is an annotation, even if it holds numbers."""
    return _is(_ABOUT_SAMPLES, name)


def describes_features(name: str) -> bool:
    """Whether a line across the features is an annotation, even if it holds numbers."""
    return _is(_ABOUT_FEATURES, name)

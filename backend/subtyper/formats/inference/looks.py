"""Whether a list of ids looks like samples or like features."""

import re
from collections.abc import Sequence

_ACCESSION = re.compile(r"^(tcga|target|gtex|ach|p)[-._][a-z0-9]{2,}[-._]|^(gsm|[sed]r[rsx]|samn|samea|ach-)\d{4}")
_SAMPLES = re.compile(
    rf"{_ACCESSION.pattern}|^s[-_ ]?\d+$"
    r"|(^|[^a-z])(samples?|patients?|pat|pt|subjects?|subj|donor|mouse|animal|case|specimen|ctrl|control|wt|ko|tumou?r"
    r"|normal|(un)?treated|cell.?line|qc|blank|rep|replicate)([^a-z]|$)|[-_. ]r\d{1,2}$"
    r"|\.(bam|sam|cel|mzml|mzxml|cdf|raw|fastq|fq)\b|(^|[-_])[acgt]{14,16}(-\d+)?$"
)
_FEATURES = re.compile(
    r"^(ens[a-z]*[gtp]\d{6}|[nx][mrp]_\d|ilmn_\d|cg\d{7}|rs\d{3}|a_\d+_p\d|at[1-5]g\d{5}|fbgn|wbgene|hmdb\d|k\d{5}$)"
    r"|_at$|^([a-z]{3}-)?(mir|let)-?\d|^[opq]\d[a-z\d]{3}\d([-;]|$)|^sp\||^m\d+(\.\d+)?t\d|\|\d+$|^chr[\dxy]+[:_]\d"
    r"|^(gene|feature|feat|probe|protein|metabolite|compound|peak|z?otu|asv|taxon|var|variable|mz|denovo)"
    r"[-_. :]{0,2}\w*\d"
    r"|(^|[;|. ])[dkpcofgs]__|^[acgt]{60,}$|^[\da-f]{32}$|^[a-z]{2,6}[ (]\(?[a-z]?-?\d{1,2}:\d"
)
_CHEMICALS_AND_TAXA = re.compile(
    r"[a-z]{3}(ine|ate|ose|ol|one|ide|aceae|ales|bacter|bacterium|coccus|bacillus|ella|monas|oides|ium)\b|\bacid\b"
)
# Gene symbols cannot be told from cell lines by their form, but any list of them has some of these.
_GENES = re.compile(
    r"(?:(TP|ZNF|SLC|RPL|RPS|MRP[LS]|KRT|CD|IL|CCL|CCR|CXC[LR]|COL|MMP|CYP|ABC[A-G]|HOX[A-D]|FOX[A-Z]|SOX|WNT|FGFR?|CDKN?"
    r"|CCN[A-E]|MAP\d?K|TMEM|FAM|LINC|LOC|CCDC|ADAM|USP|TRIM|RAB|KCN[A-Z]|ATP|NDUF[A-Z]|HSP[A-Z]|EIF|GATA|SMAD|NOTCH|STAT"
    r"|JAK|AKT|ERBB|BRCA|IDH|PIK|ARID|KMT|DNMT|BCL|CASP|TNFRSF|TGFB|ITG[AB]|SERPIN[A-Z]|MUC|CDH|ESR|IGF|PDGF|FLT|NPM|TET"
    r"|RUNX|STK|KEAP|MDM|MSH|MLH|CTNNB|FBXW|MKI|ACS[LM]|AK[AR]P?|ALDH|ANKRD|ARHG[AE][PF])\d[\dA-Z]*"
    r"|([KNH]RAS|BRAF|EGFR|MYC|PTEN|APC|RB1|NF1|ATM|ALK|KIT|VHL|GAPDH|ACTB|ALB|VIM|TNF|VEGFA|A1BG|A2M|AAAS|XIST|PGR|MTOR)"
    r"|(C)\d+ORF\d+|(HLA|MT)-[A-Z]+\d*)"
)
_CONTROLS = re.compile(r"(^|[^a-z])(blanks?|blk|ntc|neg|negative|mock|water|h2o|buffer|empty|pool(ed)?|qc)([^a-z]|$)")
_MOST = 1000


def _some(ids: Sequence[str]) -> list[str]:
    return list(ids[:: len(ids) // _MOST + 1])


def _share(pattern: re.Pattern[str], ids: list[str]) -> float:
    return sum(pattern.search(name[:200].lower()) is not None for name in ids) / max(len(ids), 1)


def is_accession(name: str) -> bool:
    """Whether it is a sample's id in a public archive."""
    return _ACCESSION.match(name.lower()) is not None


def is_sample(name: str) -> bool:
    return _SAMPLES.search(name.lower()) is not None


def is_control(name: str) -> bool:
    """Whether a sample is meant to be unlike the others."""
    return _CONTROLS.search(name.lower()) is not None


def sample_vote(ids: Sequence[str]) -> int:
    """1 for samples, -1 for features, 0 for neither or both."""
    some = _some(ids)
    if all(name.isdecimal() for name in some):
        return 0
    genes = [match for name in some if (match := _GENES.fullmatch(name.upper()))]
    families = {match[match.lastindex or 0] for match in genes}
    chemicals = {
        name.lower().split()[0].rstrip("0123456789_-.") for name in some if _share(_CHEMICALS_AND_TAXA, [name])
    }
    are_features = (
        _share(_FEATURES, some) >= 0.5
        or (len(families) >= 2 and len(genes) >= len(some) / 20)
        or (len(chemicals) >= 2 and len(chemicals) >= len(some) / 5)
    )
    return (_share(_SAMPLES, some) >= 0.5) - are_features


def are_serial(ids: Sequence[str]) -> bool:
    """Whether the ids are one word with a number: 1, 2, 3, or flower001, flower002."""
    return len({name.rstrip("0123456789") for name in _some(ids)}) == 1 and ids[0][-1:].isdecimal()


def are_words(ids: Sequence[str]) -> bool:
    return all(re.search(r"[^\W\d_]{2}", name) for name in _some(ids)) and _share(re.compile(r"\d"), _some(ids)) < 0.25

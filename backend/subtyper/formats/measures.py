"""The words by which a name says that its column is a measurement, or a statistic of measurements."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\d_A-Za-z]+|[%#]")
# From the most to the least wanted, where a sample has several.
_MEASURES = [
    re.compile(rf"\b({words})\b")
    for words in (
        "lfq|maxlfq|npx|(est|estimated|expected) (counts?|reads)|unstranded|methylation value",
        "intensity|intensities|abundances?|area|quantity|quant|concentration|conc|signal|beta|expression|expr|amount",
        "counts?|reads|numreads|readcounts?|num|raw|umis?|rfu",
        "tpm",
        "value|values|level|result|fpkm|rpkm|cpm|rpm|rpk|ibaq|baq|frac|fraction|height|norm|normali[sz]ed|stranded|ct|cq",
    )
]
_STATISTIC = re.compile(
    r"\b([pq] ?(val(ue)?s?|adj)|adj ?p|fdr|pep|bonferroni|anova|t ?test|stat|statistic|significan\w+|prob|probability"
    r"|ratios?|fold|foldchange|fc|lfc|logfc|change|diff|difference|vs|versus|effect|vip|auc|scores?|rank|rmse|corr"
    r"|correlation|sd|std|stdev|stddev|stderr|se|sem|cv|rsd|var|variance|deviation|iqr|mad|error|peptides?|psms?"
    r"|spectral|spectra|coverage|length|detection|detected|missing|missingness|flags?|qvalues?|l?lo[dq]|uloq|success"
    r"|nbeads|freq|frequency)\b|[%#]|^[pq]$"
)
# No sample, gene or metabolite is called so.
_SURELY_STATISTIC = re.compile(
    r"\b([pq] ?val(ue)?s?|p ?adj|adj ?p|fdr|bonferroni|anova|t ?test|fold ?change"
    r"|log ?(2|10)? ?(fc|ratio|p)|rmse"
    r"|correlation|st ?d ?dev|stdev|stderr|(standard|qc) deviation|r squared|absolute score|missing\w*|success"
    r"|l?lo[dq]$)\b"
)
_SURELY_MEASURE = re.compile(r"\b(lfq|intensity|abundances?|area|quantity|counts?|reads|[tcr]pm|[fr]pkm|npx)\b")
_SUMMARY = re.compile(
    r"\b(means?|average|avg|ave|median|sums?|summarized|totals?|max|maximum|min|minimum|combined|overall)\b"
)


def words(name: str) -> str:
    """'PG.MaxLFQ' as 'pg max lfq'."""
    return " ".join(_WORD.findall(name)).lower()


def preference(name: str) -> int | None:
    """0 for the measurement that is most wanted, and more for others. None if the name is of no measurement."""
    spoken = words(name)
    if _STATISTIC.search(spoken):
        return None
    return next((rank for rank, pattern in enumerate(_MEASURES) if pattern.search(spoken)), None)


def best_first(names: list[str]) -> list[str]:
    """The names of measurements. Of two alike the plainer comes first: 'Intensity' before 'Unique Intensity'."""
    ranks = {
        name: (rank, len(words(name).replace("razor", "").split()))  # Razor peptides are what plain 'Intensity' sums.
        for name in names
        if (rank := preference(name)) is not None
    }
    return sorted(ranks, key=ranks.__getitem__)


def is_statistic(name: str) -> bool:
    spoken = words(name).replace("max lfq", "")
    return any(pattern.search(spoken) for pattern in (_STATISTIC, _SUMMARY, _SURELY_STATISTIC))


def is_summary(name: str) -> bool:
    return _SUMMARY.fullmatch(words(name)) is not None


def is_surely_statistic(name: str) -> bool:
    return _SURELY_STATISTIC.search(words(name)) is not None


def is_surely_measure(name: str) -> bool:
    """Whether a name has a word for a measurement that could name no tissue or treatment."""
    return preference(name) is not None and _SURELY_MEASURE.search(words(name)) is not None


def is_plainly_statistic(name: str) -> bool:
    """Whether a heading is a statistic, and no group that is called SD or Total."""
    return is_surely_statistic(name) or words(name) in ("mean", "average", "median", "ratio", "ratios", "statistics")


def has_zero_for_missing(name: str) -> bool:
    """Programs for mass spectra write 0 where they found no peak."""
    return re.search(r"\b(lfq|maxlfq|intensity|ibaq)\b", words(name)) is not None


def is_date(name: str) -> bool:
    return not {"date", "datum", "fecha", "dob", "day"}.isdisjoint(words(name).split())


def is_quantity(name: str) -> bool:
    return is_statistic(name) or preference(name) is not None


def is_only_quantity(name: str) -> bool:
    """Whether a name such as 'fpkm_unstranded' leaves no word to name a sample."""
    return is_quantity(name) and not re.search(r"\d", re.sub("log ?(2|10)", "", words(name)))


def name_groups(names: list[str]) -> bool:
    """Whether the best quantity comes twice, as `Intensity WT` and `Intensity KO`, so that the rest names samples."""
    best = [set(words(name).split()) - {"razor", "unique"} for name in best_first(names)]
    return any(
        (ours := best[0] - other) and (theirs := other - best[0]) and not any(map(is_quantity, ours | theirs))
        for other in best[1:]
    )

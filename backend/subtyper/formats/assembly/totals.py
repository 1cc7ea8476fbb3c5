"""Features that are not to be clustered with the others: strata of a total, tallies of reads, and spike-ins."""

import re

import numpy as np

from subtyper.errors import listed
from subtyper.formats import vocabulary
from subtyper.formats.ids import as_texts
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Parts, picked

_TALLY = re.compile(r"(?m)^(N_(unmapped|multimapping|noFeature|ambiguous)|__[a-zA-Z_]+|UN(MAPPED|INTEGRATED|GROUPED))$")
_SPIKE_IN = re.compile(
    r"(?mi)^(ERCC[-_.]\d{5}|SIRV\d+|(POS|NEG)_[A-H](\(.*\))?|NegProbe.*|(Extension|Incubation|Amplification) control.*"
    r"|(Inc|Det|Ext|Amp) Ctrl.*)$"
)
_FEWEST_STRATA = 3
# A column that has one of the first words for most features has the others for control probes.
_CLASSES = (
    ("endogenous", "positive|negative|ligation|spikein|binding|purification"),
    ("protein", "hybridization|nonbiotin|noncleavable|spuriomer|nonhuman|deprecated"),
    ("assay", "(ext|inc|amp|det)ctrl"),
)


def without_strata(parts: Parts, context: Context) -> Parts:
    """HUMAnN and PICRUSt2 list each total, such as a pathway, and below it `pathway|species` for its parts."""
    if "|" not in "".join(parts.features[:1000]):
        return parts
    totals = {*parts.features, *(name for name, _ in parts.of_samples)}
    is_stratum = np.array([name.count("|") == 1 and name.partition("|")[0] in totals for name in parts.features])
    if is_stratum.sum() * 2 <= max(sum("|" in name for name in parts.features), _FEWEST_STRATA * 2):
        return parts
    choices, wanted = ["totals", "strata"], context.options.quantity
    context.used.setdefault("quantity", wanted if wanted in choices else "totals")
    context.found.setdefault("quantities", choices)
    is_kept = is_stratum if wanted == "strata" else ~is_stratum
    message = f"The table lists totals and their {is_stratum.sum():,} strata, so it counts everything twice."
    context.note("strata", f"{message} The {choices[wanted == 'strata']} were read. {named('quantity')} sets which.")
    return parts.with_features(np.flatnonzero(is_kept))


def without_controls(parts: Parts, context: Context) -> Parts:
    """Tallies of the reads that were not counted become annotations. Spike-ins and control probes are left out."""
    lines = "\n".join(parts.features)
    exempt = set(context.options.as_data)
    tallies = {match[0] for match in _TALLY.finditer(lines)} - exempt
    spikes = {match[0] for match in _SPIKE_IN.finditer(lines)}
    for _, texts in parts.of_features:
        spikes.update(_control_probes(parts.features, texts))
    spikes -= exempt
    if not tallies | spikes or len(tallies | spikes) * 2 > len(parts.features):
        return parts
    context.placed |= exempt
    places = np.flatnonzero([name in tallies for name in parts.features])
    if len(places):
        names = picked(parts.features, places)
        counted = parts.values[:, places]
        parts.of_samples += zip(names, map(as_texts, getattr(counted, "toarray", counted.view)().T), strict=True)
    if spikes:
        message = f"Spike-ins and control probes were set aside: {listed(sorted(spikes))}."
        context.note("spike_ins", f"{message} To cluster on one, name it in {named('as_data')}.")
    return parts.with_features(np.flatnonzero([name not in tallies and name not in spikes for name in parts.features]))


def _control_probes(ids: list[str], texts: list[str]) -> list[str]:
    if len(set(texts[:200])) > 20:
        return []
    keys = {text: vocabulary.key(text) for text in set(texts)}
    for measured, others in _CLASSES:
        if sum(keys[text].startswith(measured) for text in texts[:: len(texts) // 200 + 1]) * 3 > min(len(texts), 100):
            return [name for name, text in zip(ids, texts, strict=True) if re.match(others, keys[text])]
    return [name for name, text in zip(ids, texts, strict=True) if _SPIKE_IN.fullmatch(text)] if len(keys) > 20 else []

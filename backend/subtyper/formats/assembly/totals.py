"""Features that are not to be clustered with the others: strata of a total, tallies of reads, spike-ins and decoys."""

import re

import numpy as np
import pandas as pd

from subtyper.errors import listed
from subtyper.formats import vocabulary
from subtyper.formats.containers.arrays import dense
from subtyper.formats.ids import as_texts
from subtyper.formats.options import named
from subtyper.formats.parts import Context, Parts, picked

_TALLY = re.compile(
    r"(?m)\n(N_(unmapped|multimapping|noFeature|ambiguous)|__[a-zA-Z_]+|(READS_)?UN(MAPPED|INTEGRATED|GROUPED))$"
)
_SPIKE_IN = re.compile(
    r"(?mi)\n(ERCC[-_.]\d{5}|SIRV\d+|(POS|NEG)_[A-H](\(.*\))?|NegProbe.*|(Extension|Incubation|Amplification) control.*"
    r"|(Inc|Det|Ext|Amp) Ctrl.*)$"
)
_DECOY = re.compile(r"\n(REV__|CON__|rev_sp|rev_tr|contam_|Cont_|cRAP-|DECOY_).*")
_FLAG = re.compile("reverse|decoy|(potential)?contaminant|onlyidentifiedbysite")
_FLAGGED = ("+", "TRUE", "True")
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
    choices = ["totals", "strata"]
    # The quantity may already have chosen among columns.
    wanted = choices[0] if "quantity" in context.used else context.choose_quantity(choices)
    message = f"The table lists totals and their {is_stratum.sum():,} strata, so it counts everything twice."
    context.note("strata", f"{message} The {wanted} were read. {named('quantity')} sets which.")
    return parts.without_features(is_stratum == (wanted == "totals"), "it counts the same reads again")


def without_controls(parts: Parts, context: Context) -> Parts:
    """Tallies of the reads that were not counted become annotations. Spike-ins, decoys and the like are left out."""
    lines, exempt = "\n".join(["", *parts.features]), set(context.options.as_data)
    spikes, decoys = _found(_SPIKE_IN, lines), _found(_DECOY, lines)
    for name, texts in parts.of_features:
        spikes.update(_control_probes(parts.features, texts))
        if _FLAG.fullmatch(vocabulary.key(name)):
            decoys.update(feature for feature, text in zip(parts.features, texts, strict=True) if text in _FLAGGED)
    for code, what, found in (
        ("spike_ins", "Spike-ins and control probes", spikes),
        ("decoys", "Decoys, contaminants and proteins identified only by site", decoys),
        ("tallies", "Tallies of the reads that were not counted", _found(_TALLY, lines)),
    ):
        context.placed |= found & exempt
        is_gone = pd.Index(parts.features).isin(found - exempt) if found else np.zeros(0, dtype=bool)
        if not is_gone.any() or is_gone.all() or (code == "spike_ins" and is_gone.mean() > 0.75):
            continue
        names = picked(parts.features, places := np.flatnonzero(is_gone))
        if code == "tallies":
            parts.of_samples += zip(names, map(as_texts, dense(parts.values[:, places]).T), strict=True)
        message = f"{what} were not read as features ({len(names):,}): {listed(name[:30] for name in names)}."
        context.note(code, f"{message} To cluster on one, name it in {named('as_data')}.")
        parts = parts.without_features(is_gone, what.lower(), "annotation" if code == "tallies" else "set_aside")
    return parts


def _found(pattern: re.Pattern[str], lines: str) -> set[str]:
    return {match[0].strip() for match in pattern.finditer(lines)}


def _control_probes(ids: list[str], texts: list[str]) -> list[str]:
    if len(set(texts[:200])) > 20:
        return []
    keys = {text: vocabulary.key(text) for text in set(texts)}
    for measured, others in _CLASSES:
        if sum(keys[text].startswith(measured) for text in texts[:: len(texts) // 200 + 1]) * 3 > min(len(texts), 100):
            return [name for name, text in zip(ids, texts, strict=True) if re.match(others, keys[text])]
    return []

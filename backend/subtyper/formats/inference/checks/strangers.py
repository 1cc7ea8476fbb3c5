"""Samples resemble each other. A line whose values and whose name are both unlike theirs is not one of them."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from subtyper.errors import InputError, listed
from subtyper.formats.inference import likeness, looks
from subtyper.formats.inference.checks.cohort import FEWEST_ALIKE, Cohort
from subtyper.formats.inference.checks.verdict import TELLING, Evidence, Verdict, judge
from subtyper.formats.inference.roles import Lines, spread
from subtyper.formats.options import named, question
from subtyper.formats.parts import Context, Places

# So many features and samples are enough to judge by, and so many features to check a formula.
_SEEN_CELLS, _SEEN_LINES, _SEEN_FOR_FORMULAS = 600, 60, 40
# Formulas are looked for in a few lines of a form, over so many samples at most.
_MOST_COMPUTED, _MOST_SUMMARISED, _MOST_COMBINED = 8, 2000, 200


def mark_strangers(samples: Lines, features: Lines, context: Context) -> None:
    """They become annotations of the features. Where the evidence is split, the user is asked."""
    cohort, across = Cohort(samples), spread(features.data, _SEEN_CELLS)
    with likeness.quietly():
        evidence = dict(_evidence(cohort, across))
        verdicts = _without_lone_voices(cohort, {at: judge(cohort, at, each) for at, each in evidence.items()})
        unexplained = [at for at in verdicts if not cohort.is_worded(at) and not evidence[at].formula]
        is_split = _may_be_a_cohort(cohort, unexplained, across)
    doubts = {
        at: each.reason for at, each in verdicts.items() if each.role == "doubtful" or (is_split and at in unexplained)
    }
    if doubts:
        raise _ask(samples, doubts, context)
    if found := [
        f"{name} ({each.reason})" for at, each in verdicts.items() for name in samples.mark([at], each.reason)
    ]:
        message = f"Not read as samples: {listed(found, 8)}."
        context.note("not_samples", f"{message} To cluster one as a sample, name it in {named('as_data')}.")


def _evidence(cohort: Cohort, across: Places) -> Iterator[tuple[int, Evidence]]:
    suspects = [at for at in cohort.suspects() if len(across) >= TELLING or cohort.is_worded(at)]
    if not suspects or len(cohort.core) < 2:
        return
    # Where names do not tell which lines are sure, those between the margins are taken.
    sure = sorted(set(cohort.core).difference(suspects))
    core = cohort.lines.block(spread(np.array(sure), _SEEN_LINES), across)
    values = cohort.lines.block(suspects, across)
    compared = (
        compare(values, core) for compare in (likeness.on_other_scale, likeness.resemblance, likeness.has_neighbour)
    )
    for at, line, is_scaled, share, is_near in zip(suspects, values.T, *compared, strict=True):
        formula, kind = _formula(cohort, at, across), likeness.other_kind(line, core)
        yield at, Evidence(bool(np.isnan(line).all()), formula, kind, bool(is_scaled), float(share), bool(is_near))


def _formula(cohort: Cohort, at: int, across: Places) -> str | None:
    """How a line at the margin was computed from others, if it was."""
    lines, is_odd = cohort.lines, cohort.is_worded(at) or cohort.is_unlike(at)
    if cohort.shape:
        is_at_margin = is_odd and not cohort.alike[0] < at < cohort.alike[-1]
    else:
        is_at_margin = is_odd or at in cohort.data[:3] + cohort.data[-3:]
    is_one_of_many = cohort.counts[cohort.forms[at]] > _MOST_COMPUTED or looks.is_accession(lines.names[at])
    if not is_at_margin or is_one_of_many or len(cohort.alike) > _MOST_SUMMARISED:
        return None
    others = [other for other in cohort.alike if other != at]
    groups = [others] if is_odd else [others, [n for n in others if n < at], [n for n in others if n > at]]
    for group in groups:
        values = lines.block([at, *group], spread(across, _SEEN_FOR_FORMULAS))
        if len(group) * 2 > len(others) and (found := likeness.summary_of(values[:, 0], values[:, 1:])):
            return found
    if not is_odd or len(others) > _MOST_COMBINED:
        return None
    values = lines.block([at, *others], spread(across, 2 * (len(others) + _SEEN_LINES)))
    return likeness.combination_of(values[:, 0], values[:, 1:])


def _without_lone_voices(cohort: Cohort, verdicts: dict[int, Verdict]) -> dict[int, Verdict]:
    """The verdicts against lines, but for those lines that have the form of as many true samples."""
    odd = {at: verdict for at, verdict in verdicts.items() if verdict.role != "sample"}
    against = Counter(cohort.forms[at] for at in odd)
    return {at: each for at, each in odd.items() if against[cohort.forms[at]] * 2 > cohort.counts[cohort.forms[at]]}


def _may_be_a_cohort(cohort: Cohort, strangers: list[int], across: Places) -> bool:
    """Many strangers that resemble each other may be samples from another study."""
    if len(strangers) < max(FEWEST_ALIKE, len(cohort.alike) / 2):
        return False
    values = cohort.lines.block(strangers, across)
    return bool(np.nanmedian(likeness.resemblance(values, values)) > 0)


def _ask(samples: Lines, doubts: dict[int, str], context: Context) -> InputError:
    names, options = list(map(samples.handle, doubts)), context.options
    return question(
        f"It is not clear whether these {samples.noun}s are samples: "
        f"{listed(f'{name} ({reason})' for name, reason in zip(names, doubts.values(), strict=True))}. "
        f"Name each in {named('as_data')} if it is a sample, or in {named('as_annotation')} if it is not.",
        "samples_unknown",
        {
            "They are not samples": {"as_annotation": [*options.as_annotation, *names]},
            "They are samples": {"as_data": [*options.as_data, *names]},
        },
    )

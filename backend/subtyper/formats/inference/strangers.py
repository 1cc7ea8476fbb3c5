"""Samples resemble each other. A line whose values and whose name are both unlike theirs is not one of them."""

import re
from collections import Counter
from typing import Literal, NamedTuple

import numpy as np

from subtyper.errors import InputError, listed
from subtyper.formats import measures
from subtyper.formats.ids import form
from subtyper.formats.inference import likeness, looks
from subtyper.formats.inference.roles import Lines, spread
from subtyper.formats.options import named, question
from subtyper.formats.parts import Context, Places

_SEEN_CELLS, _SEEN_LINES, _SEEN_FOR_SUMMARIES = 600, 60, 40
_MARGIN = 25
# More lines than this with odd names are a part of the cohort, and only those at the margins are looked at.
_MOST_SUSPECTS = 200
_FEWEST_ALIKE, _MOST_COMPUTED = 3, 8
# An odd name means something only where this share of the names are of one shape.
_UNIFORM = 0.7
# Fewer names, or fewer values, than this may differ by chance.
_TELLING = 10
# Shares of the correlation that samples have with each other.
_UNRELATED, _RELATED = 0.5, 0.75
_NO_PROFILE = "it follows no sample's profile"


class _Verdict(NamedTuple):
    role: Literal["sample", "doubtful", "stranger"]
    reason: str = ""


def mark_strangers(samples: Lines, features: Lines, context: Context) -> None:
    """They become annotations of the features. Where the evidence is split, the user is asked."""
    with likeness.quietly():
        verdicts = _Cohort(samples, spread(features.data, _SEEN_CELLS)).verdicts()
    if doubts := {at: verdict.reason for at, verdict in verdicts.items() if verdict.role == "doubtful"}:
        raise _ask(samples, doubts, context)
    found = [
        f"{name} ({verdict.reason})" for at, verdict in verdicts.items() for name in samples.mark([at], verdict.reason)
    ]
    if found:
        message = f"Not read as samples: {listed(found, 8)}."
        context.note("not_samples", f"{message} To cluster one as a sample, name it in {named('as_data')}.")


def _shape(name: str) -> str:
    """What WT_1 and Tumour 20 have in common."""
    return re.sub(r"[^\W\d]+", "a", re.sub(r"[\W_]+", "", form(name)))


def _in_words(name: str, shortest: int) -> str:
    """Without the short words of an id with digits, which spell SE or CT by chance."""
    words = measures.words(name).split()
    return " ".join(word for word in words if len(word) >= shortest or not any(map(str.isdecimal, words)))


def _worded(examples: dict[str, str], counts: Counter[str]) -> set[str]:
    """The forms of the names that speak of a statistic or a quantity, unless that is how the samples are named."""
    examples = {
        each: name if measures.is_surely_statistic(name) else _in_words(name, 3) for each, name in examples.items()
    }
    measured = {each for each, name in examples.items() if measures.preference(name) is not None}
    worded = {each for each, name in examples.items() if measures.is_statistic(name)}
    n_others = sum(count for each, count in counts.items() if each not in worded | measured)
    if sum(counts[each] for each in measured - worded) * 2 < n_others:
        worded |= measured
    return worded if sum(counts[each] for each in worded) <= counts.total() - 2 else set()


class _Cohort:
    """The lines that may be samples, and among them the core, whose names are the most usual."""

    def __init__(self, lines: Lines, across: Places) -> None:
        self.lines, self.across = lines, across
        self.data = np.flatnonzero(lines.is_data).tolist()
        self.forms = {at: form(lines.names[at]) for at in self.data}
        self.counts = counts = Counter(self.forms.values())
        examples = {self.forms[at]: lines.names[at] for at in self.data}
        if len(counts) > 10 * _MOST_SUSPECTS:
            examples = {self.forms[at]: lines.names[at] for at in self.data[:_MARGIN] + self.data[-_MARGIN:]}
        self.worded = _worded(examples, counts)
        self.plain = [at for at in self.data if self.forms[at] not in self.worded]
        self.shapes = {each: _shape(each) for each in counts}
        numbered = Counter(shape for at in self.plain if "9" in (shape := self.shapes[self.forms[at]]))
        shape, n_alike = numbered.most_common(1)[0] if numbered else ("", 0)
        self.shape = shape if n_alike >= max(_FEWEST_ALIKE, len(self.plain) / 3) else None
        self.alike = [at for at in self.plain if self.shape in (None, self.shapes[self.forms[at]])]
        usual, n_usual = Counter(self.forms[at] for at in self.alike).most_common(1)[0]
        self.is_serial = self.shape is not None and n_usual >= _FEWEST_ALIKE
        self.core = [at for at in self.alike if self.forms[at] == usual] if self.is_serial else self.alike

    def verdicts(self) -> dict[int, _Verdict]:
        """For the lines that are not, or may not be, samples."""
        suspects = self._suspects()
        if not suspects or len(self.core) < 2:
            return {}
        core = self.lines.block(spread(np.array(self.core), _SEEN_LINES), self.across)
        values = self.lines.block(suspects, self.across)
        scales, shares = likeness.on_other_scale(values, core), likeness.resemblance(values, core)
        found: dict[int, _Verdict] = {}
        for column, at in enumerate(suspects):
            others = core if at not in self.core else self._inner(at)
            if at in self.core:
                scales[column] = likeness.on_other_scale(values[:, [column]], others)[0]
            kind = likeness.other_kind(values[:, column], others)
            found[at] = self._verdict(at, values[:, column], kind, scales[column], shares[column])
        return self._by_common_sense(found)

    def _inner(self, at: int) -> likeness.Floats:
        """The lines of the core that are far from its margins, where names do not tell which are sure."""
        rest = [other for other in self.core if other != at]
        return self.lines.block(spread(np.array(rest[len(rest) // 4 : len(rest) - len(rest) // 4]), 20), self.across)

    def _suspects(self) -> list[int]:
        sure = set(self.core) if self.is_serial else set()
        odd = [at for at in self.data if at not in sure]
        reach = _MARGIN if self.is_serial else min(_MARGIN // 3, len(self.core) // 4)
        margins = {*self.plain[:reach], *self.plain[len(self.plain) - reach :]}
        alike = set(self.alike)
        return [
            at
            for at in odd
            if at not in self.lines.chosen and not looks.is_control(self.lines.names[at])
            if self.forms[at] in self.worded or at in margins or (at not in alike and len(odd) <= _MOST_SUSPECTS)
        ]

    def _verdict(self, at: int, values: likeness.Floats, kind: str | None, is_scaled: bool, share: float) -> _Verdict:
        name, is_worded = self.lines.names[at], self.forms[at] in self.worded
        is_unlike = self.shape not in (None, self.shapes[self.forms[at]])
        is_outside = not self.is_serial or not self.core[0] < at < self.core[-1]
        if len(self.across) < _TELLING and not is_worded:
            return _Verdict("sample")
        signs = [kind or "", "it is on another scale" * bool(is_scaled), _NO_PROFILE * bool(share < _UNRELATED)]
        reason = next(filter(None, signs), "")
        if np.isnan(values).all():
            return (
                _Verdict("stranger", "it is empty") if is_worded or (is_unlike and is_outside) else _Verdict("sample")
            )
        if (is_worded or is_unlike or not self.shape) and (formula := self._formula(at, is_worded or is_unlike)):
            return _Verdict("stranger", formula)
        is_spelled_out = is_unlike and measures.is_quantity(_in_words(name, 4))
        if is_worded and (reason or is_spelled_out or measures.is_surely_statistic(name)):
            return _Verdict("stranger", reason or "it is named like a statistic")
        n_signs = sum(map(bool, signs))
        if is_unlike and (kind or not looks.is_sample(name)):
            is_word, is_uniform = "9" not in self.forms[at], len(self.alike) >= _UNIFORM * len(self.plain)
            if not share >= _RELATED and (kind or (n_signs > 1 and is_word)):
                return _Verdict("stranger", reason)
            # Values that share no profile, such as z-scores, cannot vouch for a line.
            is_unproven = np.isnan(share) and is_word and len(self.alike) >= _TELLING
            is_alone = is_outside and (is_word or self.counts[self.forms[at]] == 1)
            is_doubtful = bool(kind) or n_signs > 1 or (is_alone and (n_signs > 0 or is_unproven) and is_uniform)
            is_doubtful |= is_word and is_outside and is_scaled
            return _Verdict("doubtful" if is_doubtful else "sample", reason or "it is named unlike the others")
        if not is_outside or share >= _RELATED or looks.is_sample(name):
            return _Verdict("sample")
        if kind and share < _UNRELATED:
            return _Verdict("stranger", reason)
        return _Verdict("doubtful" if kind or n_signs > 1 else "sample", reason)

    def _formula(self, at: int, is_odd: bool) -> str | None:
        """How the line was computed from others, if it was."""
        is_at_margin = not self.alike[0] < at < self.alike[-1] if self.shape else at in self.data[:3] + self.data[-3:]
        is_one_of_many = self.counts[self.forms[at]] > _MOST_COMPUTED or looks.is_accession(self.lines.names[at])
        if len(self.alike) > 10 * _MOST_SUSPECTS or not is_at_margin or is_one_of_many:
            return None
        others = [other for other in self.alike if other != at]
        groups = [others] if is_odd else [others, [n for n in others if n < at], [n for n in others if n > at]]
        some = spread(self.across, _SEEN_FOR_SUMMARIES)
        line = self.lines.block([at], some)[:, 0]
        for group in groups:
            if len(group) * 2 > len(others) and (found := likeness.summary_of(line, self.lines.block(group, some))):
                return found
        if not is_odd or len(others) > _MOST_SUSPECTS:
            return None
        values = self.lines.block([at, *others], spread(self.across, 2 * len(others) + 100))
        return likeness.combination_of(values[:, 0], values[:, 1:])

    def _by_common_sense(self, found: dict[int, _Verdict]) -> dict[int, _Verdict]:
        """A line named like true samples is one. Many strangers that resemble each other may be a second cohort."""
        kept = Counter(self.forms[at] for at in self.data if at not in found or found[at].role == "sample")
        odd = {at: verdict for at, verdict in found.items() if verdict.role != "sample"}
        against = Counter(self.forms[at] for at in odd)
        odd = {at: verdict for at, verdict in odd.items() if kept[self.forms[at]] < against[self.forms[at]]}
        unworded = [at for at in odd if self.forms[at] not in self.worded and "of" not in odd[at].reason.split()]
        if len(unworded) >= max(_FEWEST_ALIKE, len(self.alike) / 2):
            values = self.lines.block(unworded, self.across)
            if np.nanmedian(likeness.resemblance(values, values)) > 0:
                odd |= {at: odd[at]._replace(role="doubtful") for at in unworded}
        return odd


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

"""Which values of a column are the event. Where its name and values do not settle that, nothing is guessed."""

import re

from subtyper.describe.survival.names import HAPPENINGS, NEGATIONS, OVERALL, TITLES, Name

_DEAD = r"dead|deceased|died|death|expired"
_ALIVE = r"alive|living"
_WORSE = r"progress(ed|ion)?|recur(red|rence)|relapsed?|metasta(sis|ses|tic)"
_CENSORED = re.compile(r"censor(ed)?|no events?|event free|lost( to follow ?up)?|ltfu?|withdr[ae]wn?( consent)?")
# For each kind of endpoint, the values that are an event and those that are none. Any other is a question.
_OF_DEATH = re.compile(rf"({_DEAD})\b.*|dod|doc|dooc|event"), re.compile(rf"({_ALIVE})\b.*|not dead|ned|awd|survived")
_OF_DEATH_BY_DISEASE = (
    re.compile(rf"({_DEAD}) (of|with|from) (disease|cancer|tumou?r)|dod|event"),
    re.compile(rf"({_ALIVE})\b.*|({_DEAD}) (of|from) other.*|doc|dooc|ned|awd"),
)
_OF_DISEASE = (
    re.compile(rf"(({_WORSE}) ?)+|event"),
    re.compile(rf"(no|not|non) ?({_WORSE})|(disease|tumou?r|{_WORSE}) ?free|ned|remission"),
)
_YES, _NO = {"yes", "y", "true", "t"}, {"no", "n", "false", "f"}
_OF_NO_EVENT = {"alive", "censored", "free"}


def event_values(name: Name, values: list[str]) -> list[str] | None:
    """Those of the values that mean the event; or None, if that is not settled."""
    meanings = [_by_words(name, value) for value in values]
    coded = {_plain(value) for value, meaning in zip(values, meanings, strict=True) if meaning is None}
    by_code = _by_legend(name, coded) or _by_name(name, coded)
    if not coded <= by_code.keys():
        return None
    return [
        value
        for value, meaning in zip(values, meanings, strict=True)
        if (by_code[_plain(value)] if meaning is None else meaning)
    ]


def tell_of_death(values: list[str]) -> bool:
    """Whether these are the values of a vital status, whatever its column is called."""
    return all(any(pattern.fullmatch(_plain(value)) for value in values) for pattern in _OF_DEATH)


def could_be_outcomes(values: list[str]) -> bool:
    """Unlike "case" and "control"."""
    patterns = _CENSORED, *_OF_DEATH, *_OF_DISEASE, re.compile("|".join([r"\d( .*)?", "[ad]", *_YES, *_NO]))
    return any(pattern.fullmatch(_plain(value)) for value in values for pattern in patterns)


def _plain(value: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"^\d\s*[:=](?=\s*\S)", "", value.lower())))


def _by_words(name: Name, value: str) -> bool | None:
    words = _plain(value)
    if _CENSORED.fullmatch(words):
        return False
    kinds = {"": [_OF_DEATH, _OF_DISEASE], OVERALL: [_OF_DEATH], "dss": [_OF_DEATH_BY_DISEASE]}
    for happened, did_not in kinds.get(name.endpoint, [_OF_DISEASE]):
        if happened.fullmatch(words) or did_not.fullmatch(words):
            return bool(happened.fullmatch(words))
    # cBioPortal's standard writes "1:" before the event of every endpoint.
    is_standard = bool(name.endpoint) and re.match(r"[01]:\D", value) and words not in _YES | _NO
    return value[0] == "1" if is_standard else None


def _by_legend(name: Name, codes: set[str]) -> dict[str, bool]:
    """From a name such as "Vital.status..1.dead." or "status (alive=1, dead=2)"."""
    text = " ".join(name.words)
    meaning = f"({'|'.join(HAPPENINGS | _OF_NO_EVENT - {'free'})})"
    after, before = re.findall(rf"\b(\d) {meaning}\b(?! free)", text), re.findall(rf"(?<!no )\b{meaning} (\d)\b", text)
    # "dead_1" alone may be a second column called "dead".
    pairs = [pair[::-1] for pair in before] if len(before) > max(len(after), 1) else after
    legend = {code: word in HAPPENINGS for code, word in pairs if code in codes}
    if len(legend) == 1 and len(codes) == 2:
        return dict.fromkeys(codes, not any(legend.values())) | legend
    return legend


def _by_name(name: Name, codes: set[str]) -> dict[str, bool]:
    """The meaning of yes and no, and of 1 and 0."""
    is_numeric, words = codes <= {"0", "1"}, name.words
    if name.has("censored", *NEGATIONS) or any(word.isdecimal() for word in words):
        return {}
    if name.has("free"):
        # "relapse_free" is yes or no. "Relapse-free status" and "relapse_free = 1" are met both ways round.
        ends_in_event, is_a_state = words[-1] == "event", words[-1] == "free" and not is_numeric
        yes_is_event = True if ends_in_event else False if is_a_state else None
    elif name.has("alive"):
        yes_is_event = None if name.has(*HAPPENINGS, "status") else False
    elif name.has(*HAPPENINGS):
        yes_is_event = True
    else:
        # By the convention of TCGA, cBioPortal and R. "vital_status" and "survival" have none.
        by_convention = name.has(*TITLES) or words in {("status",), ("overall", "survival", "status")}
        yes_is_event = True if is_numeric and by_convention else None
    if yes_is_event is None:
        return {}
    return dict.fromkeys(_YES | {"1"}, yes_is_event) | dict.fromkeys(_NO | {"0"}, not yes_is_event)

"""What the name of a column says about survival: which endpoint it is of, and in what unit."""

import re
from dataclasses import dataclass

from subtyper.describe.words import words_of

DAYS_IN = {"hours": 1 / 24, "days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
OVERALL = "os"
TITLES = {
    OVERALL: "Overall survival",
    "ttp": "Time to progression",
    "ttr": "Time to recurrence",
    "mfs": "Metastasis-free survival",
    "pfs": "Progression-free survival",
    "pfi": "Progression-free interval",
    "dfs": "Disease-free survival",
    "dfi": "Disease-free interval",
    "dss": "Disease-specific survival",
    "rfs": "Recurrence-free survival",
    "drfs": "Distant-recurrence-free survival",
    "efs": "Event-free survival",
    "dmfs": "Distant-metastasis-free survival",
}
# Each word on the left stands for all its spellings.
_SPELLINGS = {
    "death": "death dead died deceased mortality",
    "alive": "alive living survived survivor",
    "survival": "survival surv",
    "relapse": "relapse relapsed recurrence recurred recur",
    "progression": "progression progress progressed",
    "metastasis": "metastasis metastases",
    "event": "event events evt fustat",
    "censored": "censored censor censoring cens cnsr",
    "followup": "followup follow fu fup contact lfu",
    "time": "time duration",
    "hours": "hours hrs",
    "days": "days",
    "weeks": "weeks wks",
    "months": "months mths mos mo mon",
    "years": "years yrs",
    "dss": "css bcss",
}
_MEANING = {spelling: word for word, spellings in _SPELLINGS.items() for spelling in spellings.split()}
_SINGULAR = {"day": "days", "week": "weeks", "month": "months", "year": "years", "yr": "years"}
_ONE_LETTER = {"t": "time", "e": "event"}
_LETTER_UNITS = {"d": "days", "m": "months", "y": "years"}
_FILLING = {"to", "in", "of", "at", "or", "is", "last", "up", "known", "patient", "ind", "indicator", "flag", "ch"}
_KNOWN = {*_MEANING, *_SINGULAR, *TITLES, *_FILLING}
_KNOWN |= {"status", "overall", "vital", "free", "interval", "disease", "specific", "distant", "outcome"}
NEGATIONS = {"no", "not", "non", "without"}
_CODES = {"0", "1", "2"}
_JOINED = re.compile("|".join(sorted(_KNOWN - {"mo", "mon", "ch", "is", "or", "at", "in"}, key=len, reverse=True)))
# The first whose words are all in a name is its endpoint.
_SPELT_OUT = {
    "specific": "dss",
    "progression free interval": "pfi",
    "disease free interval": "dfi",
    "distant metastasis": "dmfs",
    "distant relapse": "drfs",
    "progression": "pfs",
    "relapse": "rfs",
    "metastasis": "mfs",
    "disease free": "dfs",
    "event free": "efs",
    "death disease": "dss",
    "death": OVERALL,
    "alive": OVERALL,
    "vital": OVERALL,
    "overall survival": OVERALL,
}
_NEITHER = {"age", "date", "cause", "site", "type", "score", "risk", "predicted", "birth", "reason", "group"}
HAPPENINGS = {"death", "relapse", "progression", "metastasis", "event"}


@dataclass(frozen=True)
class Name:
    words: tuple[str, ...]
    """In their standard spellings."""
    endpoint: str
    """A key of TITLES, or "" where the name does not say."""
    others: frozenset[str]
    """The words that are not of survival. They may change what the column means, as in "death_within_30_days"."""
    unit: str

    def has(self, *words: str) -> bool:
        return not set(words).isdisjoint(self.words)

    @property
    def is_of_survival(self) -> bool:
        return bool(self.endpoint) or self.has("survival", "followup")

    @property
    def is_of_a_happening(self) -> bool:
        """As "days_to_death", which those who lived may lack; and unlike "relapse_free_days"."""
        return self.has(*HAPPENINGS - {"event"}) and not self.has("free", "survival", "followup", *TITLES)


def read_name(column: str) -> Name | None:
    """None for what can be neither a time nor an event, such as "age_at_death"."""
    given = [part for word in words_of(re.sub(r"[:.]ch\d$", "", column)) for part in _parts(word)]
    if _NEITHER.intersection(given) or re.search(r"\b(year|month|day) of\b", " ".join(given)):
        return None
    short = _ONE_LETTER if len(given) > 1 else {}
    words = [_MEANING.get(word) or short.get(word, word) for word in given]
    words[-1:] = [_LETTER_UNITS.get(word, word) if len(words) > 1 else word for word in words[-1:]]
    named = [word for word in words if word in TITLES]
    spelt = [endpoint for phrase, endpoint in _SPELT_OUT.items() if set(phrase.split()) <= set(words)]
    unit = next((unit for word in words if (unit := _SINGULAR.get(word, word)) in DAYS_IN), "")
    endpoint = [*named, *spelt, ""][0]
    # Alone, "disease_status" and "disease_duration" are a diagnosis and a history.
    others = {word for word in words if word not in _KNOWN | NEGATIONS | _CODES or (word == "disease" and not endpoint)}
    return Name(tuple(words), endpoint, frozenset(others), unit)


def _parts(word: str) -> list[str]:
    """Of "osmonths" and "vitalstatus"."""
    parts = _JOINED.findall(word)
    return parts if word not in _KNOWN and "".join(parts) == word else [word]

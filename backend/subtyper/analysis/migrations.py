"""Brings the records of a result that an earlier release saved up to the present format, as they are read."""

import re
from typing import Any

from subtyper.evidence.judgement import Judgement

# Format 1 kept its steps as sentences alone. These are the ones that explain a choice, or lack a verb to start with.
_REASONS = re.compile(r"(The|A|Most|Shared|Where) ")


def upgrade(summary: dict[str, Any], extras: dict[str, Any]) -> None:
    """Changes the contents of result.json and analysis.json in place."""
    if summary["format"] == 1:
        kinds = ["reason" if _REASONS.match(words) else "earlier" for words in summary["steps"]]
        extras["display"] = {}
        extras["judgement"] = dict(Judgement.of_one_test(summary["p_value"], summary["supported"], summary["ks"]))
        extras["steps"] = [
            {"kind": kind, "words": words, "cites": []} for kind, words in zip(kinds, summary["steps"], strict=True)
        ]

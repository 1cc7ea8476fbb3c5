"""Shapes that several tables share."""

import pandas as pd

from subtyper.findings import Findings


def flat(frame: pd.DataFrame, index: str) -> pd.DataFrame:
    return frame.rename_axis(index=index, columns=None).reset_index()


def by_sample(result: Findings, k: int, scores: pd.DataFrame) -> pd.DataFrame:
    first = pd.DataFrame({"cluster": result.labels(k), "confidence": result.confidence(k)})
    return flat(first.join(scores.add_prefix("group_")), "sample")

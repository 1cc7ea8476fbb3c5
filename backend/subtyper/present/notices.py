"""The words and the warnings that go with one split."""

from subtyper.describe.survival.selection import survival_notices
from subtyper.errors import Notice, listed
from subtyper.findings import Findings
from subtyper.present.tables.markers import has_features


def notices_at(result: Findings, k: int) -> list[Notice]:
    """A result's own warnings are of the strongest split. At another k, that k's batch and depth effects stand in."""
    of_the_best = set(result.nuisances(result.best_k)) if k != result.best_k else set()
    general = [notice for notice in result.warnings if notice not in of_the_best]
    return list(dict.fromkeys([*result.nuisances(k), *general, *survival_notices(result.cohort)]))


def split_shown(result: Findings, k: int) -> str:
    """What a reader must know of a split that is not the verdict's."""
    if k == result.k:
        return ""
    unsupported = ", which the test does not support" * (result.k == 1)
    return f"What follows describes the split into {k}{unsupported}. {result.evidence_at(k)}"


def size_in_words(result: Findings) -> str:
    samples = f"{len(result.profiles):,} {'specimens' if result.replicates else 'samples'}"
    if not has_features(result):
        return f"{samples}, clustered on the distances between them."
    return f"{samples}, clustered on {len(result.feature_weights):,} features{in_layers(result)}."


def in_layers(result: Findings) -> str:
    names = list(result.fusion.layers) if result.fusion else []
    return f" in {len(names)} layers ({listed(names, len(names))})" * (len(names) > 1)

"""The warnings that go with one split."""

from subtyper.describe.survival.selection import survival_notices
from subtyper.errors import Notice
from subtyper.findings import Findings


def notices_at(result: Findings, k: int) -> list[Notice]:
    """A result's own warnings are of the strongest split. At another k, that k's batch and depth effects stand in."""
    of_the_best = set(result.nuisances(result.best_k)) if k != result.best_k else set()
    general = [notice for notice in result.warnings if notice not in of_the_best]
    return list(dict.fromkeys([*result.nuisances(k), *general, *survival_notices(result.cohort)]))

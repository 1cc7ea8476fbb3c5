"""A consensus of spectral clusterings, which chooses k in its own way."""

from subtyper.cluster.consensus.scan import Consensus


class SpectralConsensus(Consensus):
    def preferred_k(self, tested_k: int | None) -> int:
        """The largest k that is about as crisp as any.

        Support against nulls overshoots here: a neighbour graph halves even a single cloud in the same place in most
        draws, so a real split at a small k gains little over the nulls.
        """
        return super().preferred_k(None)

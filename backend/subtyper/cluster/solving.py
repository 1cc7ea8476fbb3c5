"""From a recipe to its Solution, computed or stored."""

from pathlib import Path

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.scan import Consensus, scan_consensus
from subtyper.cluster.fuzzy.scan import FuzzyScan, scan_fuzzy
from subtyper.cluster.solution import Solution
from subtyper.numerics.arrays import Floats
from subtyper.numerics.work import Work
from subtyper.options.recipe import Recipe


def solve(
    x: Floats, resampler: Resampler, ks: range, work: Work, span: tuple[float, float], fewest_units: int = 1
) -> Solution:
    if resampler.recipe.fits_once:
        return scan_fuzzy(x, resampler.metric, ks, resampler.recipe, work, span)
    return scan_consensus(resampler, ks, work, "consensus", span)


def load_solution(folder: Path, recipe: Recipe, ks: range) -> Solution:
    return (FuzzyScan if recipe.fits_once else Consensus).load(folder, ks)

"""From a recipe to its Solution, computed or stored."""

from pathlib import Path
from pkgutil import resolve_name

from subtyper.cluster.consensus.resampling import Resampler
from subtyper.cluster.consensus.scan import Consensus, scan_consensus
from subtyper.cluster.fuzzy.scan import FuzzyScan, scan_fuzzy
from subtyper.cluster.solution import Solution
from subtyper.numerics.arrays import Floats
from subtyper.numerics.work import Work
from subtyper.options.algorithms import find_algorithm
from subtyper.options.recipe import Recipe


def solve(
    x: Floats, resampler: Resampler, ks: range, work: Work, span: tuple[float, float], fewest_units: int = 1
) -> Solution:
    """A consensus gives no cluster to under `fewest_units` independent units, if its draws support another cut."""
    if resampler.recipe.fits_once:
        return scan_fuzzy(x, resampler.metric, ks, resampler.recipe, work, span)
    consensus = scan_consensus(resampler, ks, work, "consensus", span, fewest_units)
    return _kind_of_consensus(resampler.recipe).of(consensus, x, resampler)


def load_solution(folder: Path, recipe: Recipe, ks: range) -> Solution:
    return FuzzyScan.load(folder, ks) if recipe.fits_once else _kind_of_consensus(recipe).load(folder, ks)


def _kind_of_consensus(recipe: Recipe) -> type[Consensus]:
    name = find_algorithm(recipe.algorithm).solution
    kind: type[Consensus] = resolve_name(name) if name else Consensus
    return kind

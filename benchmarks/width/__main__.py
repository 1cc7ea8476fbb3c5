"""Every method, figure and export, on four inputs and through each interface, as one table.

python -m benchmarks.width [consensus] [methods] [reductions] [outputs] [interfaces] [additions]
"""

import argparse
from itertools import chain

from benchmarks.common import print_table
from benchmarks.width import additions, clustering, interfaces, outputs, reductions
from benchmarks.width.inputs import INPUTS
from subtyper.analysis.pipeline import warm_up

PARTS = {
    "consensus": clustering.consensus_rows,
    "methods": clustering.method_rows,
    "reductions": reductions.rows,
    "outputs": outputs.rows,
    "interfaces": interfaces.rows,
    "additions": additions.rows,
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    chosen = [PARTS[part] for part in parser.parse_args().parts]
    warm_up()
    header = ["Task", "Peer", *(each.title for each in INPUTS), "Small, over ConsensusClusterPlus"]
    rows = chain.from_iterable(part() for part in chosen)
    print_table(header, (row + [""] * (len(header) - len(row)) for row in rows))

"""Markers of a wide cohort, and the largest figure of a tall one: python -m benchmarks.figures"""

import json
from functools import partial

import pandas as pd

import subtyper
from benchmarks.common import once, print_table, table
from subtyper.present.figures import View, catalogue, figure


def analysed(n: int, d: int) -> subtyper.Result:
    return subtyper.run(pd.DataFrame(table(n, d)), resamples=20, nulls=19, k=(2, 8))


def main() -> None:
    analysed(40, 10).markers()  # imports and compiles
    wide, tall = analysed(1000, 20_000), analysed(3000, 2000)
    first, again = (once(partial(wide.markers, k)) for k in (4, 7))
    views = [(info.name, View()) for info in catalogue(tall)] + [("heatmap", View(features="all"))]
    largest = max(len(json.dumps(figure(tall, name, view), separators=(",", ":"))) for name, view in views)
    rows = [
        ["Markers of 1,000 samples x 20,000 features", f"{first:.2f} s"],
        ["The same at another k", f"{again:.2f} s"],
        ["The largest figure of 3,000 x 2,000, uncompressed", f"{largest / 1e6:.1f} MB"],
    ]
    print_table(["In Python", "Measured"], rows)


if __name__ == "__main__":
    main()

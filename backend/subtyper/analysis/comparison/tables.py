"""The tables of a comparison. They follow those of the CWFCM and MWA papers."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

import pandas as pd

from subtyper.analysis.comparison.cells import Cell, Outcome
from subtyper.analysis.comparison.rank_tests import friedman
from subtyper.analysis.comparison.words import heading_of, in_words
from subtyper.options.grid import Grid

Done: TypeAlias = list[tuple[Cell, Outcome]]

_KEYS = ["dataset", "spec"]
_COUNTS = ["samples", "k", "errors", "iterations"]
_INDICES = {  # a title, and whether higher is better
    "silhouette": ("Silhouette", True),
    "tang_sun_sun": ("Tang-Sun-Sun index", False),
    "xie_beni": ("Xie-Beni index", False),
    "partition_coefficient": ("Partition coefficient", True),
    "pac": ("Ambiguous pairs (PAC)", False),
    "calinski_harabasz": ("Calinski-Harabasz index", True),
}


@dataclass(frozen=True)
class ComparisonTable:
    name: str
    title: str
    caption: str
    frame: pd.DataFrame

    @property
    def headings(self) -> dict[str, str]:
        """For each column, the words that a reader sees."""
        return {column: heading_of(column) for column in self.frame.columns}

    @property
    def words(self) -> dict[str, str]:
        """The same for the names of the methods in its cells."""
        names = self.frame.filter(items=["spec", "other"]).to_numpy().ravel()
        return {name: in_words(name) for name in names}


def build_tables(done: Done, grid: Grid) -> list[ComparisonTable]:
    """Every table that these analyses can fill."""
    runs = pd.DataFrame(
        [{"dataset": cell.dataset, "spec": cell.spec, "noise": cell.noise} | outcome.scores for cell, outcome in done]
    )
    means = runs.groupby([*_KEYS, "noise"], sort=False, as_index=False).mean()
    scores = means[means["noise"] == 0].drop(columns="noise").reset_index(drop=True)
    first = [(cell, outcome) for cell, outcome in done if cell.noise == 0 and cell.repeat == 0]
    return [
        _scores(scores, grid),
        *_crossed(scores, grid),
        *_noise(means),
        *_ranks(scores),
        *_indices(first),
        _members(first),
    ]


def _scores(scores: pd.DataFrame, grid: Grid) -> ComparisonTable:
    caption = (
        "Errors are the samples left over by the best match of clusters to known classes. "
        if "errors" in scores
        else ""
    ) + "Each silhouette is under its method's own preparation and distance, so it does not rank the methods."
    if grid.repeats > 1:
        caption += f" Values are means of {grid.repeats} runs, and converged is the share of them that did."
    else:
        kinds = dict.fromkeys(_COUNTS, "Int64") | {"converged": "boolean"}
        scores = scores.astype({column: kind for column, kind in kinds.items() if column in scores})
    order = [*(column for column in scores if column != "seconds"), "seconds"]
    return ComparisonTable("scores", "Scores", caption, scores[order])


def _wide(frame: pd.DataFrame, rows: list[str], across: str, value: str) -> pd.DataFrame:
    """A pivot that keeps the grid's order, and its empty cells."""
    wide = frame.pivot(index=rows, columns=across, values=value)
    order = frame.set_index(rows).index.unique()
    return wide.reindex(index=order, columns=frame[across].unique()).rename_axis(columns=None)


def _crossed(scores: pd.DataFrame, grid: Grid) -> Iterator[ComparisonTable]:
    varied = list(grid.varied())
    if len(varied) < 2:
        return
    *down, across = varied
    parts = pd.DataFrame(
        [
            {"spec": name, "base": base} | {key: str(value) for key, value in chosen.items()}
            for name, base, chosen in grid.crossed()
        ]
    )
    rows = ["dataset", *(["base"] if parts["base"].nunique() > 1 else []), *down]
    for value, title in {"errors": "Errors", "iterations": "Iterations"}.items():
        if value in scores:
            wide = _wide(scores[[*_KEYS, value]].merge(parts, on="spec"), rows, across, value).reset_index()
            caption = f"A row for each {' and '.join(down)}, and a column for each {across}."
            yield ComparisonTable(
                f"{value}_grid", f"{title} by {' and '.join(varied)}", caption, wide.rename(columns={"base": "spec"})
            )


def _noise(means: pd.DataFrame) -> Iterator[ComparisonTable]:
    if means["noise"].any() and "error_percent" in means:
        wide = _wide(means, _KEYS, "noise", "error_percent").rename(columns="noise {:g}".format)
        caption = "Errors in percent, after adding Gaussian noise of so many standard deviations of each feature."
        yield ComparisonTable("noise", "Error under added noise", caption, wide.reset_index())


def _ranks(scores: pd.DataFrame) -> Iterator[ComparisonTable]:
    if "error_percent" not in scores:
        return
    errors = _wide(scores, ["dataset"], "spec", "error_percent").dropna(axis=1, how="all").dropna()
    if min(errors.shape) < 2:
        return
    ranking = friedman(errors.to_numpy().round(9))
    specs = pd.Index(errors.columns, name="spec")
    ranks = {
        "mean_rank": ranking.mean_ranks,
        "mean_error_percent": errors.mean(),
        "q": ranking.q,
        "p_value": ranking.p_value,
    }
    caption = (
        f"Methods ranked by their errors on the {len(errors)} data sets that they all ran on; 1 is best. Q and p are "
        "of the whole table, corrected for ties, and are rough with fewer than about ten data sets."
    )
    yield ComparisonTable("friedman", "Friedman's test", caption, pd.DataFrame(ranks, index=specs).reset_index())
    pairs = [
        {"spec": specs[a], "other": specs[b], "p_value": ranking.pairwise[a, b]}
        for a in range(len(specs))
        for b in range(a + 1, len(specs))
    ]
    yield ComparisonTable(
        "nemenyi", "Nemenyi's comparisons", "Whether two methods differ in mean rank.", pd.DataFrame(pairs)
    )


def _indices(done: Done) -> Iterator[ComparisonTable]:
    for name, (title, higher) in _INDICES.items():
        curves = {
            (cell.dataset, cell.spec): outcome.indices[name]
            for cell, outcome in done
            if len(outcome.indices.get(name, {})) > 1
        }
        if curves:
            wide = pd.DataFrame(list(curves.values()), index=pd.MultiIndex.from_tuples(curves, names=_KEYS))
            wide = wide.sort_index(axis=1)
            best = (wide if higher else -wide).dropna(how="all").idxmax(axis=1).astype("Int64")
            frame = wide.rename(columns="k{}".format).assign(best_k=best).reset_index()
            yield ComparisonTable(
                name, f"{title} by number of clusters", f"{'Higher' if higher else 'Lower'} is better.", frame
            )


def _members(done: Done) -> ComparisonTable:
    rows = [
        (cell.dataset, cell.spec, cluster, size, ", ".join(names) + (", …" if size > len(names) else ""))
        for cell, outcome in done
        for cluster, (size, names) in enumerate(outcome.members, 1)
    ]
    frame = pd.DataFrame(rows, columns=[*_KEYS, "cluster", "size", "members"])
    return ComparisonTable("members", "Members of each cluster", "At the k that each method chose.", frame)

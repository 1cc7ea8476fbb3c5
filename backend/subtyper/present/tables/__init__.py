"""Every table of a result, for the page, the report, the workbook and CSV."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd
from pydantic import BaseModel

from subtyper.describe import associations, markers
from subtyper.describe.survival import comparison as survival
from subtyper.errors import InputError, listed
from subtyper.findings import Findings
from subtyper.present.catalogue import Section, always
from subtyper.present.tables import frames


class TableInfo(BaseModel):
    name: str
    title: str
    caption: str
    section: Section
    by_k: bool


@dataclass(frozen=True)
class Table:
    name: str
    title: str
    caption: str
    section: Section
    make: Callable[[Findings, int], pd.DataFrame]
    applies: Callable[[Findings], bool] = always
    by_k: bool = True


TABLES = [
    Table(
        "groups",
        "Groups",
        "Numbered by size. A raised feature has an effect of 0.1 or more, at a false discovery rate under 5%.",
        "groups",
        frames.group_summary,
    ),
    Table(
        "assignments",
        "Assignments",
        "Each sample's group: by the verdict, at the strongest split, and at every k.",
        "groups",
        frames.assignments,
        by_k=False,
    ),
    Table(
        "memberships",
        "Memberships",
        "Each sample's group, the confidence in it, and its shares in all the groups, which add up to 1.",
        "groups",
        lambda result, k: frames.by_sample(result, k, result.memberships(k)),
    ),
    Table(
        "indices",
        "Scores for each k",
        "Stability and separation of the groups at each k.",
        "evidence",
        lambda result, k: frames.flat(result.table, "k"),
        by_k=False,
    ),
    Table(
        "cluster_consensus",
        "Cluster consensus",
        "The mean consensus between the members of each group. A group of one has none.",
        "evidence",
        lambda result, k: frames.flat(result.cluster_consensus(k).to_frame("consensus"), "cluster"),
        frames.has_consensus,
    ),
    Table(
        "item_consensus",
        "Item consensus",
        "Each sample's mean consensus with the other members of each group.",
        "evidence",
        lambda result, k: frames.by_sample(result, k, result.item_consensus(k)),
        frames.has_consensus,
    ),
    Table(
        "markers",
        "Markers",
        "Each group against the rest, ranked by effect: 1 if always higher in the group, −1 if always lower. The data "
        "that made the groups also test them, so the p-values only describe.",
        "markers",
        lambda result, k: markers.markers(result.grouping(k)),
    ),
    Table(
        "occurrence",
        "Occurrence counts",
        "In how many of a group's samples each feature is present, out of those in which it was measured.",
        "markers",
        lambda result, k: markers.occurrence(result.grouping(k)),
        lambda result: result.cohort.is_sparse,
    ),
    Table(
        "pairs",
        "Co-occurring and exclusive pairs",
        f"Fisher's test of each pair of the {markers.PAIRED_FEATURES} commonest features, over the n samples in which "
        "both were measured. Where some samples have far more features than others, most pairs co-occur for that "
        "reason alone.",
        "markers",
        lambda result, k: markers.pairs(result.cohort),
        lambda result: result.cohort.is_binary and result.profiles.shape[1] > 1,
        by_k=False,
    ),
    Table(
        "associations",
        "Annotations against the groups",
        "The effect runs from 0, no relation, to 1. The false discovery rate is over all the annotations.",
        "clinical",
        lambda result, k: associations.associations(result.grouping(k)),
        lambda result: bool(associations.variables(result.cohort)),
    ),
    Table(
        "agreement",
        "Agreement with known labels",
        "An adjusted Rand index of 1 is a perfect match, and 0 is chance. Errors are under the best one-to-one "
        "matching.",
        "clinical",
        lambda result, k: associations.agreements(result.grouping(k)),
        lambda result: any(map(associations.is_category, associations.variables(result.cohort).values())),
    ),
    Table(
        "survival",
        "Survival by group",
        "The log-rank test is of all the groups together. A median is undefined where the curve never falls to a half, "
        "and the test where fewer than two groups were at risk at any event.",
        "clinical",
        lambda result, k: survival.survival(result.grouping(k)),
        lambda result: bool(survival.endpoints(result.cohort)),
    ),
    Table(
        "weights",
        "Feature weights",
        "Each clustered feature's weight, the share of samples that have it, and its share of the weighted variance.",
        "weights",
        lambda result, k: frames.weights_table(result),
        frames.is_weighted,
        by_k=False,
    ),
    Table(
        "weighting",
        "Weighted against unweighted",
        "Entropy of the group sizes and Calinski-Harabasz at each k, both scored on the unweighted matrix.",
        "weights",
        frames.weighting,
        lambda result: result.weighting_comparison is not None,
        by_k=False,
    ),
    Table(
        "weighting_tests",
        "Tests of the weighting",
        "Mann-Whitney tests over the values of k. These are not independent, so the p-values only describe.",
        "weights",
        frames.weighting_tests,
        lambda result: result.weighting_comparison is not None,
        by_k=False,
    ),
    Table(
        "replicates",
        "Replicates",
        "Each replicate's specimen, its distance from that specimen's profile, and the specimen's group.",
        "replicates",
        frames.replicates,
        lambda result: result.replicates is not None,
    ),
]


def catalogue(result: Findings) -> list[TableInfo]:
    """The tables that apply to a result, in reading order."""
    return [TableInfo.model_validate(entry, from_attributes=True) for entry in TABLES if entry.applies(result)]


def table(result: Findings, name: str, k: int | None = None) -> pd.DataFrame:
    """A table with plain columns and no index. By default k is that of the strongest split."""
    for entry in TABLES:
        if entry.name == name and entry.applies(result):
            return entry.make(result, result.checked_k(k))
    names = listed((info.name for info in catalogue(result)), most=len(TABLES))
    raise InputError(f"This result has no table '{name}'. It has {names}.", "not_found")

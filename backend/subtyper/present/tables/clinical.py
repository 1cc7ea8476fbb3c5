"""The groups against survival and the other annotations."""

from subtyper.describe import associations
from subtyper.describe.survival import comparison as survival
from subtyper.present.catalogue import TableEntry

TABLES = [
    TableEntry(
        "associations",
        "Annotations against the groups",
        "The effect runs from 0, no relation, to 1. The false discovery rate is over all the annotations.",
        "clinical",
        lambda result, k, view: associations.associations(result.grouping(k)),
        lambda result: bool(associations.variables(result.cohort)),
    ),
    TableEntry(
        "agreement",
        "Agreement with known labels",
        "An adjusted Rand index of 1 is a perfect match, and 0 is chance. Errors are under the best one-to-one "
        "matching.",
        "clinical",
        lambda result, k, view: associations.agreements(result.grouping(k)),
        lambda result: any(map(associations.is_category, associations.variables(result.cohort).values())),
    ),
    TableEntry(
        "survival",
        "Survival by group",
        "The log-rank test is of all the groups together. A median is undefined where the curve never falls to a half, "
        "and the test where fewer than two groups were at risk at any event.",
        "clinical",
        lambda result, k, view: survival.survival(result.grouping(k)),
        lambda result: bool(survival.endpoints(result.cohort)),
    ),
]

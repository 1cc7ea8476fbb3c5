"""The groups against survival and the other annotations."""

import pandas as pd

from subtyper.describe import associations
from subtyper.describe.grouping import Grouping
from subtyper.describe.survival.comparison import survival, survival_pairs
from subtyper.describe.survival.cox import covariates, cox
from subtyper.describe.survival.selection import endpoints
from subtyper.errors import listed
from subtyper.findings import Findings
from subtyper.present.catalogue import TableEntry, View
from subtyper.present.drawing.endpoints import all_endpoints, has_survival
from subtyper.steps import Step


def cox_models(grouping: Grouping, group_titles: list[str]) -> pd.DataFrame:
    """For each endpoint, the groups alone and then with the covariates."""
    titles, models = dict(enumerate(group_titles, 1)), []
    for endpoint in endpoints(grouping.cohort).values():
        for adjust_for in dict.fromkeys([(), covariates(grouping.cohort, endpoint)]):
            model = cox(grouping, endpoint, adjust_for)
            model["term"] = model.pop("cluster").map(titles).fillna(model["term"])
            model["reference"] = model["reference"].map(titles)
            model.insert(0, "model", "adjusted" if adjust_for else "groups alone")
            model.insert(0, "endpoint", model.pop("endpoint"))
            models.append(model)
    return pd.concat(models, ignore_index=True)


def _pairs(result: Findings, k: int, view: View) -> pd.DataFrame:
    table, titles = survival_pairs(result.grouping(k), all_endpoints(result)), result.display.group_titles(k)
    return table.assign(**{side: [titles[group - 1] for group in table[side]] for side in ("first", "second")})


def _associations_method(result: Findings) -> Step:
    words = "Tested categorical annotations by the chi-square or Fisher's test, and numbers by the Kruskal-Wallis test"
    if result.cohort.subjects is not None:
        words += ", counting each subject once, or by permuting whole subjects where their samples differed"
    return Step("associations", f"{words}.")


def _cox_method(result: Findings) -> Step:
    names = dict.fromkeys(f"'{name}'" for each in all_endpoints(result) for name in covariates(result.cohort, each))
    adjusted = f", alone and adjusted for {listed(names, len(names))}," if names else ""
    words = f"Fitted Cox models of the groups{adjusted} with Efron's method for ties, and checked proportional "
    words += "hazards by the score test."
    return Step("cox", words, ("cox", "proportional-hazards"))


TABLES = [
    TableEntry(
        "associations",
        "Annotations against the groups",
        "The effect runs from 0, no relation, to 1. The false discovery rate is over all the annotations. A subject "
        "counts once, however many samples it gave.",
        "clinical",
        lambda result, k, view: associations.associations(result.grouping(k)),
        lambda result: bool(associations.variables(result.cohort)),
        order=10,
        method=_associations_method,
    ),
    TableEntry(
        "agreement",
        "Agreement with known labels",
        "An adjusted Rand index of 1 is a perfect match, and 0 is chance. Errors are under the best one-to-one "
        f"matching. At most {associations.MOST_AGREEMENTS} annotations are scored, the clearest.",
        "clinical",
        lambda result, k, view: associations.agreements(result.grouping(k)),
        lambda result: any(map(associations.is_category, associations.variables(result.cohort).values())),
        order=20,
    ),
    TableEntry(
        "survival",
        "Survival by group",
        "The log-rank test is of all the groups together. A median is undefined where the curve never falls to a half, "
        "and the test where fewer than two groups were at risk at any event.",
        "clinical",
        lambda result, k, view: survival(result.grouping(k), all_endpoints(result)),
        has_survival,
        order=30,
        method=lambda result: Step(
            "survival",
            "Estimated survival by the Kaplan-Meier method, and compared the groups by the log-rank test, with Holm's "
            "correction for pairs of groups.",
            ("kaplan-meier",),
        ),
    ),
    TableEntry(
        "cox",
        "Cox models",
        "Hazard ratios with 95% intervals. The groups' p-value is the likelihood-ratio test of all that they add. A "
        "small proportional p-value says that a term's ratio changes with time.",
        "clinical",
        lambda result, k, view: cox_models(result.grouping(k), result.display.group_titles(k)),
        has_survival,
        order=40,
        method=_cox_method,
        excerpt=lambda result, rows: rows.drop(columns=["reference", "groups_p_value"]),
    ),
    TableEntry(
        "survival_pairs",
        "Survival of each pair of groups",
        "Log-rank tests. The adjusted p-value is Holm's, over the pairs of an endpoint.",
        "clinical",
        _pairs,
        has_survival,
        place="detail",
    ),
]

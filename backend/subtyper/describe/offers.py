"""What a user can choose for survival, and the check of what they chose."""

from subtyper.describe.associations import variables
from subtyper.describe.grouping import Cohort
from subtyper.describe.info import Offers
from subtyper.describe.pathways.membership import asked_collections
from subtyper.describe.survival.cox import covariate, covariates
from subtyper.describe.survival.recognition import MOST_OUTCOMES
from subtyper.describe.survival.selection import endpoints, named_endpoint, questions
from subtyper.describe.words import holds_numbers, levels_of


def offers(cohort: Cohort) -> Offers:
    levels = {str(name): levels_of(column)[1] for name, column in cohort.annotations.items()}
    return Offers(
        questions=questions(cohort),
        time_columns=[name for name in levels if len(levels[name]) > 2 and holds_numbers(cohort.annotations[name])],
        event_columns={name: values for name, values in levels.items() if 0 < len(values) <= MOST_OUTCOMES},
        covariates=list(variables(cohort)),
        adjusted_for=[name for first in list(endpoints(cohort).values())[:1] for name in covariates(cohort, first)],
    )


def check_choices(cohort: Cohort) -> None:
    """Raises an InputError for gene sets, survival columns or covariates that cannot be used."""
    for sets in cohort.choices.gene_sets.values():
        asked_collections(cohort, sets)
    for columns in cohort.choices.survival:
        named_endpoint(cohort, columns)
    for endpoint in endpoints(cohort).values():
        for name in cohort.choices.adjust_for or ():
            covariate(cohort, endpoint, name)

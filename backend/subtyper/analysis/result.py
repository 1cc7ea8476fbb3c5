"""A finished analysis, as scripts and notebooks use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self, TypeAlias

import pandas as pd

from subtyper.analysis import storage
from subtyper.analysis.agreement import other_methods
from subtyper.analysis.annotating import write_groups
from subtyper.describe.associations import associations
from subtyper.describe.markers import markers
from subtyper.describe.pathways.enrichment import enrichment
from subtyper.describe.pathways.membership import GeneSets, asked_collections
from subtyper.describe.survival.comparison import survival
from subtyper.describe.survival.cox import cox
from subtyper.describe.survival.selection import asked_endpoints, survival_notices
from subtyper.describe.validation import Validation
from subtyper.findings import Findings
from subtyper.numerics.work import Progress, Share, Work, in_turn, quietly
from subtyper.options.choices import SurvivalColumns
from subtyper.predict.prediction import predict
from subtyper.predict.validation import validate
from subtyper.present import exports, figures, tables
from subtyper.present.catalogue import View
from subtyper.present.notebook import as_html
from subtyper.present.report.methods import methods
from subtyper.present.withholding import withheld

Columns: TypeAlias = str | Sequence[str] | None


@dataclass(frozen=True, eq=False, repr=False)
class Result(Findings):
    """A finished analysis. It holds every k that was tried, so no method needs a new run.

    Samples are in the order of the input. Without a k, `labels` uses `k` and everything else `best_k`.
    """

    def markers(self, k: int | None = None) -> pd.DataFrame:
        """Compares each feature between each group and the rest.

        Args:
            k: The number of groups. One group has no rest, and so no rows.

        Returns:
            A row for each group and feature, the most raised first: its effect from −1 to 1, its mean and prevalence
            inside and outside the group, p_value and fdr.

        Example:
            >>> result.markers().groupby("cluster").head(5)
        """
        return self.markers().iloc[:0] if k == 1 else markers(self.grouping(k))

    def associations(self, k: int | None = None) -> pd.DataFrame:
        """Tests each annotation against the groups, counting a subject once.

        Args:
            k: The number of groups.

        Returns:
            A row for each annotation, the clearest first: n, test, measure, effect (0 to 1), p_value and fdr.

        Example:
            >>> result.associations().head()
        """
        return associations(self.grouping(k)).copy()

    def survival(
        self, k: int | None = None, time: Columns = None, event: str | None = None, event_value: Any = None
    ) -> pd.DataFrame:
        """Compares the groups' survival. Where names and values do not settle what the event is, it asks.

        Args:
            k: The number of groups.
            time: The annotation with the times; or two, the first for events and the second for the rest.
            event: The annotation that says whether the event happened. By default, every endpoint that is recognised.
            event_value: Its value, or a list of its values, for an event. The others are censored.

        Returns:
            A row for each endpoint and group: n, events, median, and the log-rank test of all the groups.

        Example:
            >>> result.survival(time="os_months", event="os_event", event_value=1)
        """
        columns = SurvivalColumns.parse({"time": time, "event": event, "event_value": event_value})
        table = survival(self.grouping(k), asked_endpoints(self.cohort, columns))
        table.attrs["warnings"] = survival_notices(self.cohort) if columns == SurvivalColumns() else []
        return table

    def cox(
        self,
        k: int | None = None,
        adjust_for: str | Sequence[str] = (),
        time: Columns = None,
        event: str | None = None,
        event_value: Any = None,
    ) -> pd.DataFrame:
        """Fits a Cox model of the groups and some covariates, over the subjects that have them all.

        Args:
            k: The number of groups.
            adjust_for: Annotations. Numbers enter as they are, and text as categories.
            time, event, event_value: As for `survival`. By default the first endpoint.

        Returns:
            A row for each term: groups 2 to k against group 1, and then the covariates. It has hazard_ratio with its
            95% interval from low to high, p_value, proportional_p_value (small if the ratio changes with time), and
            groups_p_value (for all that the groups add). Where there can be no ratio, note says why.

        Example:
            >>> result.cox(adjust_for=["age", "stage"])
        """
        columns = SurvivalColumns.parse({"time": time, "event": event, "event_value": event_value})
        names = dict.fromkeys([adjust_for] if isinstance(adjust_for, str) else adjust_for)
        return cox(self.grouping(k), asked_endpoints(self.cohort, columns)[0], tuple(names))

    def enrichment(self, k: int | None = None, gene_sets: GeneSets | Sequence[GeneSets] | None = None) -> pd.DataFrame:
        """Tests which sets of genes each group raises or lowers, against the other measured features.

        Args:
            k: The number of groups.
            gene_sets: A GMT file, a mapping from names to members, or a list of these. By default the built-in Gene
                Ontology processes, and any sets that were added to the result.

        Returns:
            A row for each group and set, by p-value: cluster, gene_set, direction ("up" or "down"), score, p_value,
            fdr, n_genes, and genes (the ten that lead it).

        Example:
            >>> result.enrichment().query("direction == 'up'").groupby("cluster").head(3)
        """
        return enrichment(self.grouping(k), asked_collections(self.cohort, gene_sets))

    def with_agreement(self, progress: Progress | None = None, share: Share | None = None) -> Self:
        """Clusters the same values by a handful of other methods, to see which groups and samples hold.

        Args:
            progress: Called with the share done, from 0 to 1, and a few words.
            share: Lets several processes divide the work.

        Returns:
            A result that also has `agreement`, and the figures and tables "methods_by_group" and "methods_by_sample".
            This one is unchanged.

        Example:
            >>> result.with_agreement().save("results")
        """
        return replace(self, agreement=other_methods(self, Work(progress or quietly, share or in_turn)))

    def name_groups(self, names: Mapping[int, str], k: int | None = None) -> Self:
        """Gives groups your own names, which every figure, table and file then uses.

        Args:
            names: By group number. An empty name takes a name away.
            k: The number of groups at which they apply.

        Returns:
            A result with the names. This one is unchanged.

        Example:
            >>> result.name_groups({1: "Immune", 2: "Stromal"}).save("results")
        """
        return self.displayed(self.display.with_names(self.checked_k(k), names))

    def annotate(self, data: Any, key: str = "subtype", k: int | None = None) -> None:
        """Writes the groups into the `obs` of an AnnData or a MuData.

        Args:
            data: Its samples are matched by id. One that was not analysed gets no group.
            key: The column for the groups. The confidence goes beside it, in key + "_confidence".
            k: The number of groups. By default the verdict's, which is 1 where there are none.

        Example:
            >>> from anndata import AnnData
            >>>
            >>> result.annotate(AnnData(result.profiles))
        """
        write_groups(self, data.obs, key, self.k if k is None else k)

    def tabulate(self, name: str, k: int | None = None, **choices: Any) -> pd.DataFrame:
        """One of the tables of the report.

        Args:
            name: The name of its file, without ".csv".
            k: The number of groups.
            **choices: What the page lets you choose for it.

        Returns:
            The table as its CSV file has it.

        Example:
            >>> result.tabulate("groups", k=3)
        """
        return tables.table(self, name, View.parse({"k": k, **choices})).copy()

    def predict(self, new_samples: Any, k: int | None = None) -> pd.DataFrame:
        """Assigns new samples to the groups. A cohort from another platform is aligned; a single sample is refused.

        Args:
            new_samples: Anything that `subtyper.read` takes, or a Dataset, with values as they were measured. Human
                genes may have other ids than in the analysis. For layers, a dict by name of any of them.
            k: The number of groups. By default the strongest split.

        Returns:
            A row for each sample: cluster, confidence (0 to 1) and unlike_any. Notices are in `.attrs["warnings"]`.

        Example:
            >>> result.predict("new.tsv").head()
        """
        return predict(self, new_samples, k)

    def validate(self, cohort: Any, annotations: Any = None, k: int | None = None) -> Validation:
        """Assigns a second cohort, from any platform, and tests whether each group replicates in it.

        Args:
            cohort: As for `predict`, with at least ten subjects.
            annotations: A table, or a list of tables, that describe its samples.
            k: The number of groups. By default the strongest split.

        Returns:
            A Validation. Its `groups` has n, p_value and replicates for each, and its `assignments` are as from
            `predict`.

        Example:
            >>> result.validate("cohort.tsv", annotations="cohort_clinical.csv").groups
        """
        return validate(self, cohort, annotations, k)

    def with_validations(self, checks: Mapping[str, Validation | None]) -> Self:
        """Keeps second cohorts with the analysis: in its figures, tables, report and saved folder.

        Args:
            checks: What `validate` returned, by the name to show. None takes one away.

        Returns:
            A result that has them too. This one is unchanged.

        Example:
            >>> result.with_validations({"Second study": result.validate("cohort.tsv")}).save("results")
        """
        return self._keeping("validations", checks)

    def with_predictions(self, tables: Mapping[str, pd.DataFrame | None]) -> Self:
        """Keeps new samples with the analysis: in its tables, report and saved folder.

        Args:
            tables: What `predict` returned, by the name to show. None takes one away.

        Returns:
            A result that has them too. This one is unchanged.

        Example:
            >>> result.with_predictions({"March": result.predict("new.tsv")}).save("results")
        """
        return self._keeping("predictions", tables)

    def _keeping(self, field: str, given: Mapping[str, Any]) -> Self:
        kept = self.displayed()
        vars(kept)[field] = {name: each for name, each in {**getattr(self, field), **given}.items() if each is not None}
        return kept

    def figure(self, name: str, k: int | None = None, **view: Any) -> Any:
        """Draws one of the figures of the report.

        Args:
            name: Such as "heatmap", "map", "consensus" or "survival". A wrong name is answered with the right ones.
            k: The number of groups.
            **view: What the page lets you choose for it, such as `feature`; and `journal=True` for a set size.

        Returns:
            A Plotly figure, which a notebook shows.

        Example:
            >>> result.figure("heatmap", k=3, features="all")
        """
        from plotly.graph_objects import Figure

        return Figure(figures.figure(self, name, View.parse({"k": k, **view})))

    def methods(self, k: int | None = None) -> str:
        """Describes the analysis for a paper, as the report does.

        Args:
            k: The number of groups.

        Returns:
            The methods paragraph, and under it its numbered references.

        Example:
            >>> print(result.methods())
        """
        return str(methods(withheld(self), self.checked_k(k)))

    def save(self, folder: str | Path, k: int | None = None) -> Path:
        """Writes the tables and the report, and what `subtyper.load` needs. It replaces only files that it wrote.

        Args:
            folder: Made if it is not there.
            k: The number of groups in the tables and the report.

        Returns:
            The path of the report.

        Example:
            >>> result.save("results")
        """
        return exports.save(self, Path(folder), storage.store, k)

    def __repr__(self) -> str:
        return f"<Result: {self.verdict}>"

    def _repr_html_(self) -> str:
        return as_html(self)


def load(folder: str | Path) -> Result:
    """Opens a saved analysis, of this release or an earlier one.

    Args:
        folder: What `Result.save` or `subtyper run --out` wrote.

    Returns:
        The Result.

    Example:
        >>> result = subtyper.load("results")
    """
    return Result(**vars(storage.load(Path(folder))))

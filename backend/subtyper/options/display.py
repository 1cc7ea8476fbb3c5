"""How a finished analysis is shown. Unlike a Spec, it can change without a new run."""

from collections.abc import Mapping
from typing import Annotated, Any, Self, TypeVar

from pydantic import Field, StringConstraints, field_validator

from subtyper.errors import InputError, listed
from subtyper.options.choices import Choices
from subtyper.options.spec import MAX_K, Clusters, Spec

WITHHELD = "(withheld)"
"""Stands in for the name of a hidden annotation, and for its values."""

AnySpec = TypeVar("AnySpec", bound=Spec)
GroupName = Annotated[str, StringConstraints(strip_whitespace=True, max_length=60)]
GroupNumber = Annotated[int, Field(ge=1, le=MAX_K)]


class Display(Choices):
    """Every figure, table and file follows it, and it is saved with the result."""

    names: dict[Clusters, dict[GroupNumber, GroupName]] = Field(
        {}, description='Your names for the groups, by k and then by group: {"3": {"1": "Immune"}}.'
    )
    hidden: list[str] = Field([], description="Annotations that no figure, table, file or sentence may carry.")
    identifiers: list[str] = Field(
        [], description="Annotations that look like identifiers, such as record numbers, but are to be shown."
    )

    @field_validator("names")
    @classmethod
    def _tell_groups_apart(cls, names: dict[int, dict[int, str]]) -> dict[int, dict[int, str]]:
        given = {k: {group: name for group, name in groups.items() if name} for k, groups in names.items()}
        for k, groups in given.items():
            if groups and max(groups) > k:
                raise ValueError(f"at k = {k} there is no group {max(groups)}")
            if len(set(_titles(groups, k))) < k:
                raise ValueError(f"at k = {k} two groups have the same name")
        return {k: groups for k, groups in given.items() if groups}

    def group_titles(self, k: int) -> list[str]:
        """For each group in order, its name, or "Group 1", "Group 2" and so on."""
        return _titles(self.names.get(k, {}), k)

    def check_annotations(self, known: list[str]) -> None:
        """A mistyped name would hide nothing."""
        for name in *self.hidden, *self.identifiers:
            if name not in known:
                names = listed(dict.fromkeys(known), 20) or "none"
                raise InputError(f"There is no annotation '{name}'. There are: {names}.", "bad_option")

    def changed(self, **changes: Any) -> Self:
        return self.parse(dict(self) | changes) if changes else self

    def with_names(self, k: int, names: Mapping[int, str]) -> Self:
        """An empty name takes a group's name away."""
        return self.changed(names=self.names | {k: self.names.get(k, {}) | dict(names)})

    def forgetting_hidden(self) -> Self:
        """For a result that the hidden annotations have been taken out of."""
        hidden = set(self.hidden)
        return self.changed(
            hidden=[],
            identifiers=[name for name in self.identifiers if name not in hidden],
            survival=[columns for columns in self.survival if hidden.isdisjoint([*columns.time, columns.event])],
            adjust_for=self.adjust_for and [name for name in self.adjust_for if name not in hidden],
        )

    def without_hidden(self, spec: AnySpec) -> AnySpec:
        """The spec with WITHHELD for each hidden annotation. Run again, it is refused and does not quietly differ."""
        return spec.model_copy(update=self._without_hidden(dict(spec)))

    def _without_hidden(self, options: Mapping[str, Any]) -> dict[str, Any]:
        changed = dict(options)
        for option, value in options.items():
            if option in ("keep_where", "drop_where") and value.keys() & set(self.hidden):
                shown = {name: levels for name, levels in value.items() if name not in self.hidden}
                changed[option] = shown | {WITHHELD: [WITHHELD]}
            elif option == "layer_options":
                changed[option] = {layer: self._without_hidden(own) for layer, own in value.items()}
            elif option in _NAME_AN_ANNOTATION and isinstance(value, list):
                changed[option] = [WITHHELD if name in self.hidden else name for name in value]
            elif option in _NAME_AN_ANNOTATION and value in self.hidden:
                changed[option] = WITHHELD
        return changed


_NAME_AN_ANNOTATION = {"batch", "replicates", "subject", "protect", "run_order"}


def _titles(names: Mapping[int, str], k: int) -> list[str]:
    return [names.get(group, f"Group {group}") for group in range(1, k + 1)]

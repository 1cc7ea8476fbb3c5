"""What a comparison runs: every option of `compare`, and the grids behind the papers' tables."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Annotated, Any, Literal, Self, TypeAlias, get_args

from pydantic import Field, field_validator, model_validator

from subtyper.errors import InputError, listed
from subtyper.options.spec import Reduction, Spec
from subtyper.validation import UserOptions

MAX_SPECS = 100

Options: TypeAlias = dict[str, Any]
PresetName: TypeAlias = Literal["methods", "reductions", "distances", "starts", "noise"]


@dataclass(frozen=True)
class Preset:
    title: str
    specs: dict[str, Options]
    vary: dict[str, list[Any]]
    noise: tuple[float, ...] = ()


_FUZZY: dict[str, Options] = {"fcm": {"method": "fcm"}, "cwfcm": {"method": "cwfcm"}}
# Naming k, even as None, asks for a search where known labels would otherwise fix it.
_SCAN: Options = {"method": "mwa", "k": None}

PRESETS: dict[str, Preset] = {
    "methods": Preset("Consensus, FCM and CWFCM", {"consensus": {"method": "consensus"}, **_FUZZY}, {}),
    "reductions": Preset(
        "Replicate reductions by number of clusters",
        {"no reduction": _SCAN | {"replicates": "none"}}
        | {reduction: _SCAN | {"reduction": reduction} for reduction in get_args(Reduction)},
        {},
    ),
    "distances": Preset(
        "Distances by feature weighting",
        {"": {"method": "cwfcm"}},
        {
            "weights": ["none", "variance-mean", "sd", "entropy"],
            "distance": ["euclidean", "manhattan", "canberra", "minkowski", "mahalanobis"],
        },
    ),
    "starts": Preset(
        "Iterations by start", {"": {"method": "cwfcm", "restarts": 1}}, {"start": ["paper", "random", "kmeans++"]}
    ),
    "noise": Preset("Error under added noise", _FUZZY, {}, (0.05, 0.1, 0.2, 0.3)),
}


class Grid(UserOptions):
    """Specs to run side by side: a preset, or your own `specs`, each crossed with the values in `vary`."""

    preset: PresetName | None = Field(
        None, title="Preset", description="One of the papers' tables. Without specs or vary, it is methods."
    )
    specs: dict[str, Options] = Field({}, title="Specs", description="Options of each analysis, by name.")
    vary: dict[str, Annotated[list[Any], Field(min_length=1)]] = Field(
        {}, title="Vary", description="Values to try for each option, in every combination."
    )
    options: Options = Field({}, title="Shared options", description="Options that every analysis starts from.")
    labels: str | None = Field(
        None,
        title="Known classes",
        description="The annotation to score against; where data sets name it differently, list the names with commas. "
        "It sets k, unless k is given.",
    )
    noise: list[Annotated[float, Field(gt=0, le=10)]] = Field(
        [], title="Noise", description="Gaussian noise to add, in standard deviations of each feature.", max_length=10
    )
    repeats: int = Field(
        1, title="Repeats", description="Runs of each cell, with successive seeds, to average.", ge=1, le=100
    )

    @field_validator("specs", mode="before")
    @classmethod
    def _named(cls, specs: Any) -> Any:
        """Python callers may give Specs, and a list in place of names."""
        if isinstance(specs, list | tuple):
            specs = {f"spec {number}": spec for number, spec in enumerate(specs, 1)}
        if not isinstance(specs, Mapping):
            return specs
        return {
            name: spec.model_dump(mode="json", exclude_unset=True) if isinstance(spec, Spec) else spec
            for name, spec in specs.items()
        }

    @model_validator(mode="after")
    def _runnable(self) -> Self:
        count = len(self._layout().specs) * prod(len(values) for values in self.varied().values())
        if count > MAX_SPECS:
            raise InputError(f"The grid has {count:,} specs, and the limit is {MAX_SPECS}. Vary fewer options.")
        if self.noise_levels() != [0] and self.labels is None:
            raise InputError("Error under noise is counted against known classes. Name their annotation in labels.")
        for options in self.expanded().values():
            Spec.parse(options)
        return self

    def _layout(self) -> Preset:
        if self.preset is None and (self.specs or self.vary):
            return Preset("", self.specs or {"": {}}, {})
        preset = PRESETS[self.preset or "methods"]
        return Preset(preset.title, preset.specs | self.specs, preset.vary, preset.noise)

    def varied(self) -> dict[str, list[Any]]:
        varied = self._layout().vary | self.vary
        return {option: list({str(value): value for value in values}.values()) for option, values in varied.items()}

    def noise_levels(self) -> list[float]:
        return [0.0, *sorted(set(self.noise or self._layout().noise))]

    def crossed(self) -> Iterator[tuple[str, str, Options]]:
        """Each spec's full name, the name of the spec that it varies, and its values of the varied options."""
        varied = self.varied()
        for base, values in product(self._layout().specs, product(*varied.values())):
            chosen = dict(zip(varied, values, strict=True))
            words = [base, *(f"{option}={value}" for option, value in chosen.items())]
            yield ", ".join(filter(None, words)) or "spec", base, chosen

    def expanded(self) -> dict[str, Options]:
        """The options of every spec, by name. The test for structure is left out unless `nulls` is given."""
        specs = self._layout().specs
        # Shared options refine a preset, except those that tell its specs apart.
        own = {
            base: {
                option: value
                for option, value in options.items()
                if base in self.specs or option not in self.options or _tells_apart(option, specs)
            }
            for base, options in specs.items()
        }
        return {name: {"nulls": 0} | self.options | own[base] | chosen for name, base, chosen in self.crossed()}

    def labels_in(self, dataset: str, annotations: list[Any]) -> str | None:
        """The annotation that holds a data set's known classes."""
        if self.labels is None:
            return None
        for name in [self.labels, *(part.strip() for part in self.labels.split(","))]:
            if name in annotations:
                return name
        raise InputError(
            f"Option labels is '{self.labels}', but {dataset} has no such annotation. "
            f"It has: {listed(annotations, 20) or 'none'}.",
            "bad_option",
        )


def _tells_apart(option: str, specs: dict[str, Options]) -> bool:
    return len({repr(options.get(option)) for options in specs.values()}) > 1


def cell_count(grid: Grid, n_datasets: int) -> int:
    """The number of analyses that a comparison runs."""
    return n_datasets * len(grid.expanded()) * len(grid.noise_levels()) * grid.repeats

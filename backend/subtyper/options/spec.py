"""Every option of an analysis, defined once for Python, the command line, REST, the form and the docs."""

from typing import Annotated, Any, Literal, TypeAlias

from pydantic import Field, PlainValidator, WithJsonSchema, field_validator

from subtyper.errors import InputError, listed
from subtyper.options.algorithms import ALGORITHMS, checked_algorithm
from subtyper.options.presets import PRESETS
from subtyper.validation import UserOptions

MAX_K = 50
LAYER_OPTIONS = (
    "keep_features", "drop_features", "features_where", "keep_sex_linked", "impute", "max_missing", "min_prevalence",
    "normalize", "transform", "log_offset", "scale", "top_features", "batch", "batch_method", "protect", "run_order",
    "max_qc_variation", "weights", "polynomial", "distance", "minkowski_p",
)  # fmt: skip

Method: TypeAlias = Literal["auto", "consensus", "pwsc", "fcm", "cwfcm", "mwa"]
Transform: TypeAlias = Literal["auto", "none", "log", "asinh", "proportions", "hellinger", "clr", "presence"]
Weighting: TypeAlias = Literal[
    "auto", "none", "frequency", "softmax", "variance-mean", "entropy", "mean", "sd", "variance"
]
Distance: TypeAlias = Literal[
    "auto", "euclidean", "pearson", "spearman", "manhattan", "canberra", "jaccard", "bray-curtis", "minkowski",
    "mahalanobis",
]  # fmt: skip
Reduction: TypeAlias = Literal["geometric-median", "median", "mean", "pca", "cmds", "laplacian", "lle"]
Index: TypeAlias = Literal["entropy", "calinski_harabasz", "silhouette", "davies_bouldin"]
AlgorithmName: TypeAlias = Annotated[
    str, PlainValidator(checked_algorithm), WithJsonSchema({"type": "string", "enum": ["auto", *ALGORITHMS]})
]
Clusters: TypeAlias = Annotated[int, Field(ge=2, le=MAX_K)]


def _option(default: Any, group: str, title: str, description: str, form: Any = None, **limits: Any) -> Any:
    """`form` is whatever else the page needs to build the option's control."""
    extra = {"group": group} | (form or {})
    return Field(default, title=title, description=description, json_schema_extra=extra, **limits)


class Spec(UserOptions):
    """The options of an analysis. `method` is a preset, and any other option overrides one of its stages."""

    method: Method = _option("auto", "Method", "Method", "A preset. auto picks each stage from the data and says why.")
    k: Clusters | tuple[Clusters, Clusters] | None = _option(
        None,
        "Method",
        "Number of groups",
        "One number fixes k; a range is searched. By default 2 to 10, or fewer on small data.",
    )
    seed: int = _option(0, "Method", "Seed", "Picks the draws. The verdict and k do not depend on it.", ge=0, lt=2**32)

    keep_samples: list[str] | None = _option(None, "Selection", "Keep samples", "Analyse only these sample ids.")
    drop_samples: list[str] = _option([], "Selection", "Drop samples", "Leave out these sample ids.")
    keep_where: dict[str, list[str]] = _option(
        {}, "Selection", "Keep samples where", "Keep samples whose annotation has one of these values."
    )
    drop_where: dict[str, list[str]] = _option(
        {}, "Selection", "Drop samples where", "Leave out samples whose annotation has one of these values."
    )
    keep_controls: bool = _option(
        False, "Selection", "Keep controls", "Also analyse samples marked as quality controls or blanks."
    )
    keep_features: list[str] | None = _option(None, "Selection", "Keep features", "Analyse only these features.")
    drop_features: list[str] = _option([], "Selection", "Drop features", "Leave out these features.")
    features_where: dict[str, list[str]] = _option(
        {}, "Selection", "Keep features where", "Keep features whose annotation has one of these values."
    )
    keep_sex_linked: bool = _option(
        False, "Selection", "Keep sex-linked genes", "Also cluster on Y genes, XIST, and X and Y methylation probes."
    )

    impute: Literal["auto", "by-pattern", "half-minimum", "median", "zero"] = _option(
        "auto",
        "Preparation",
        "Missing values",
        "What replaces a missing value. auto is usually by-pattern: a low value where several features are undetected "
        "in the same samples, and otherwise the feature's median.",
    )
    max_missing: float = _option(
        0.5,
        "Preparation",
        "Most missing",
        "Drop features that are missing in more than this share of samples. From 0.5, those that are undetected "
        "together in the same samples are kept.",
        ge=0,
        le=1,
    )
    min_prevalence: float = _option(
        0.0,
        "Preparation",
        "Least prevalence",
        "Drop features that are non-zero in less than this share of samples.",
        ge=0,
        le=1,
    )
    normalize: Literal["auto", "none", "total", "median-quotient"] = _option(
        "auto", "Preparation", "Normalisation", "Removes differences in depth or dilution between samples."
    )
    transform: Transform = _option(
        "auto",
        "Preparation",
        "Transform",
        "none uses the values as given, with no automatic normalising, scaling or selection either.",
    )
    log_offset: float | None = _option(
        None,
        "Preparation",
        "Added before the logarithm",
        "By default 1 for counts and otherwise 0; method auto adds more where weak features are mostly noise.",
        ge=0,
        le=1e100,
    )
    scale: Literal["auto", "none", "centre", "z-score"] = _option(
        "auto", "Preparation", "Scaling", "Centre each feature, or also give it unit variance."
    )
    top_features: int | None = _option(
        None,
        "Preparation",
        "Most variable features",
        "Cluster on this many features, those that vary most. 0 keeps all; by default the method decides.",
        ge=0,
    )

    batch: str | None = _option(
        None,
        "Batches",
        "Batch column",
        "Remove the differences between the values of this annotation. By default that is done where the groups follow "
        "a technical one; none never does.",
    )
    batch_method: Literal["centre", "combat"] = _option(
        "centre", "Batches", "Batch correction", "centre evens out the batches' means; combat their variances too."
    )
    protect: list[str] = _option(
        [], "Batches", "Protected annotations", "Annotations whose differences the batch correction must keep."
    )
    run_order: str | None = _option(
        None, "Batches", "Run order column", "Correct drift along this annotation, from the quality controls."
    )
    max_qc_variation: float | None = _option(
        None,
        "Batches",
        "Most variation in controls",
        "Drop features whose SD in the quality controls is over this share of their mean. 0.3 is usual.",
        gt=0,
    )

    subject: str = _option(
        "auto",
        "Replicates",
        "Subject column",
        "The annotation that names each sample's subject, whose samples count once in every test; auto; or none.",
    )
    replicates: str = _option(
        "auto",
        "Replicates",
        "Replicates",
        "The annotation that names each sample's specimen; name-prefix or name-suffix for a part of the sample id; "
        "auto; or none.",
    )
    reduction: Reduction = _option(
        "geometric-median", "Replicates", "Reduction", "How a specimen's replicates become one profile."
    )

    weights: Weighting | dict[str, Annotated[float, Field(ge=0)]] = _option(
        "auto", "Weights", "Feature weights", "A weighting, or your own weight for each feature by name."
    )
    polynomial: list[float] = _option(
        [0, 0, 0, 0, 1],
        "Weights",
        "Polynomial",
        "For frequency weights: the coefficients of P(η), constant first. The default is η⁴.",
        min_length=1,
        max_length=21,
    )

    layer_weights: dict[str, Annotated[float, Field(gt=0)]] = _option(
        {}, "Layers", "Layer weights", "How much each layer counts, by its name. A layer that is not listed has 1."
    )
    layer_options: dict[str, dict[str, Any]] = _option(
        {},
        "Layers",
        "Options for one layer",
        "By a layer's name, the options of feature selection, preparation, batches, weights and distance that hold for "
        "it alone.",
        {"options": list(LAYER_OPTIONS)},
    )

    algorithm: AlgorithmName = _option(
        "auto",
        "Clustering",
        "Algorithm",
        "What clusters each resample in a consensus. In Python, also any scikit-learn clusterer.",
    )
    distance: Distance = _option("auto", "Clustering", "Distance", "How unlike two samples are.")
    minkowski_p: float = _option(3.0, "Clustering", "Minkowski power", "For the Minkowski distance.", ge=1, le=20)
    linkage: Literal["auto", "ward", "average", "complete"] = _option(
        "auto", "Clustering", "Linkage", "For hierarchical clustering only. auto is Ward."
    )
    resamples: int | None = _option(
        None,
        "Clustering",
        "Resamples",
        "Draws in a consensus. By default 1,000, and fewer for slow algorithms or above 2,000 samples.",
        ge=1,
        le=50_000,
    )
    sample_fraction: float = _option(
        0.8, "Clustering", "Share of samples", "The share of samples in each draw.", gt=0, le=1
    )
    feature_fraction: float = _option(
        1.0, "Clustering", "Share of features", "The share of features in each draw.", gt=0, le=1
    )
    exact_limit: int | None = _option(
        None,
        "Clustering",
        "Exact limit",
        "Above this many distinct samples, alike samples are clustered as one. By default 5,000, or fewer for slow "
        "algorithms.",
        ge=100,
    )

    fuzzifier: float | None = _option(
        None, "Fuzzy c-means", "Fuzzifier", "m. By default it comes from the data.", gt=1, le=10
    )
    start: Literal["auto", "paper", "random", "kmeans++"] = _option(
        "auto", "Fuzzy c-means", "Start", "CWFCM's deterministic start, random memberships, or k-means++ centres."
    )
    restarts: int = _option(
        10, "Fuzzy c-means", "Restarts", "Seeded starts, of which the best fit is kept.", ge=1, le=1000
    )
    choose_by: Literal["silhouette", "tang_sun_sun", "xie_beni"] = _option(
        "silhouette", "Fuzzy c-means", "Choose c by", "The index that picks the number of fuzzy clusters."
    )

    nulls: int = _option(
        99, "Evidence", "Null data sets", "Data sets without groups to compare with. 0 skips the test.", ge=0, le=9999
    )
    indices: list[Index] = _option(
        ["entropy", "calinski_harabasz", "silhouette"], "Evidence", "Indices", "Scores to list for each k."
    )

    @field_validator("k")
    @classmethod
    def _rises(cls, k: int | tuple[int, int] | None) -> int | tuple[int, int] | None:
        if isinstance(k, tuple) and k[0] > k[1]:
            raise ValueError(f"the range starts at {k[0]}, above its end, {k[1]}")
        return k

    @field_validator("layer_options")
    @classmethod
    def _suit_a_layer(cls, layers: dict[str, dict[str, Any]]) -> dict[str, dict[str, Any]]:
        for layer, options in layers.items():
            if others := [name for name in options if name not in LAYER_OPTIONS]:
                message = f"{named('layer_options')} sets {listed(others)} for '{layer}'. One layer can only have its "
                raise InputError(f"{message}own {listed(LAYER_OPTIONS, len(LAYER_OPTIONS))}.", "bad_option")
            Spec.parse(options)
        return layers

    def for_layer(self, name: str) -> "Spec":
        """The options that hold for one layer."""
        return Spec.parse(dict(self) | self.layer_options.get(name, {}))

    @property
    def reads_gap_patterns(self) -> bool:
        """Whether `impute` is by-pattern, or will be. Under the papers' methods and transform none it is not."""
        is_open = self.transform not in ("none", "presence") and PRESETS[self.method].transforms is None
        return self.impute == "by-pattern" or (self.impute == "auto" and is_open)

    @property
    def fits_once(self) -> bool:
        """Whether the answer is one fit for each k, and not a consensus."""
        preset = PRESETS[self.method]
        return preset.fits_once and self.algorithm in ("auto", preset.choices["algorithm"])


def named(option: str) -> str:
    """An option as a message names it: by its label in the page, and by its name in a script."""
    return f"“{Spec.model_fields[option].title}” ({option})"

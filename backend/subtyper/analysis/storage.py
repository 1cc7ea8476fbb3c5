"""A Result on disk: result.json, and beside it a folder of JSON and .npy files."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subtyper.analysis.migrations import upgrade
from subtyper.cluster.scores import WeightingComparison
from subtyper.cluster.solving import load_solution
from subtyper.errors import InputError, Notice
from subtyper.evidence.judgement import Judgement
from subtyper.findings import FORMAT, Findings, json_rows
from subtyper.formats import Dataset
from subtyper.numerics.arrays import Array
from subtyper.options.display import Display
from subtyper.options.recipe import Recipe
from subtyper.options.spec import Spec
from subtyper.prepare.preparation import Preparation
from subtyper.prepare.prepared import Prepared
from subtyper.prepare.replicates.merging import Replicates
from subtyper.steps import Step

STATE = "state"
_AS_STORED = "k", "best_k", "p_value", "verdict", "supported", "outliers", "provenance"


def store(result: Findings, folder: str | Path) -> None:
    """Into an empty folder. result.json comes last, so a folder that has it is whole."""
    folder, prepared = Path(folder), result.prepared
    state, summary = folder / STATE, folder / "result.json"
    prepared.data.save(state)
    arrays: dict[str, Array] = {
        "detected": np.packbits(prepared.detected, axis=1),
        "depth": prepared.depth,
        "columns": prepared.preparation.columns,
        "clustered": result.input_features.get_indexer(prepared.weights.index),
        "weights": prepared.weights.to_numpy(),
        **{f"learnt_{name}": values for name, values in prepared.preparation.learnt.items()},
    }
    if prepared.missing is not None:
        arrays["missing"] = np.packbits(prepared.missing, axis=1)
    result.solution.store(state)
    if prepared.replicates:
        prepared.replicates.store(state)
    for name, values in arrays.items():
        np.save(state / f"{name}.npy", values, allow_pickle=False)
    comparison = result.weighting_comparison
    extras = {"learnt": list(prepared.preparation.learnt), "weighting": comparison and json_rows(comparison.table)}
    extras |= {"steps": [asdict(step) for step in result.record], "display": result.display.model_dump(mode="json")}
    extras["judgement"] = result.judgement.model_dump(mode="json")
    (state / "analysis.json").write_text(json.dumps(extras), encoding="utf-8")
    summary.write_text(json.dumps(result.summary(), indent=1, allow_nan=False), encoding="utf-8")


def load(folder: Path) -> Findings:
    state = folder / STATE
    if not (folder / "result.json").is_file() or not (state / "analysis.json").is_file():
        raise InputError(
            f"'{folder}' is not a saved analysis: it needs result.json and the folder {STATE}.", "not_found"
        )
    summary, extras = (json.loads(path.read_bytes()) for path in (folder / "result.json", state / "analysis.json"))
    if summary["format"] > FORMAT:
        raise InputError("This analysis was saved by a later Subtyper. Upgrade to open it.", "newer_format")
    upgrade(summary, extras)

    def array(name: str) -> Array:
        return np.asarray(np.load(state / f"{name}.npy"))

    def mask(name: str) -> Array:
        return np.unpackbits(array(name), axis=1, count=data.matrix.shape[1]).view(np.bool_)

    data, recipe, table = Dataset.load(state), Recipe(**summary["recipe"]), _table(summary["table"])
    prepared = Prepared(
        data=data,
        detected=mask("detected"),
        missing=mask("missing") if (state / "missing.npy").exists() else None,
        depth=array("depth"),
        weights=pd.Series(array("weights"), data.matrix.columns[array("clustered")], name="weight"),
        preparation=Preparation(
            recipe, summary["kind"], array("columns"), {name: array(f"learnt_{name}") for name in extras["learnt"]}
        ),
        replicates=None if recipe.replicates == "none" else Replicates.load(state),
    )
    return Findings(
        **{name: summary[name] for name in _AS_STORED},
        spec=Spec(**summary["spec"]),
        table=table,
        warnings=[Notice(**warning) for warning in summary["warnings"]],
        weighting_comparison=extras["weighting"] and WeightingComparison(_table(extras["weighting"])),
        prepared=prepared,
        judgement=Judgement(**extras["judgement"]),
        display=Display(**extras["display"]),
        solution=load_solution(state, recipe, range(summary["ks"][0], summary["ks"][-1] + 1)),
        record=[Step(step["kind"], step["words"], tuple(step["cites"])) for step in extras["steps"]],
    )


def _table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    defined = [{name: np.nan if value is None else value for name, value in row.items()} for row in rows]
    return pd.DataFrame(defined).set_index("k")

"""A Result on disk: result.json, and beside it a folder of JSON and .npy files."""

import json
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from subtyper.analysis.migrations import upgrade
from subtyper.cluster.agreement import MethodAgreement
from subtyper.cluster.scores import WeightingComparison
from subtyper.cluster.solving import load_solution
from subtyper.describe.validation import load_kept, store_kept
from subtyper.errors import InputError, Notice
from subtyper.evidence.judgement import Judgement
from subtyper.findings import FORMAT, Findings, json_rows
from subtyper.layers.joint import Joint
from subtyper.layers.storage import load_joint, store_joint
from subtyper.options.display import Display
from subtyper.options.recipe import Recipe
from subtyper.options.spec import Spec
from subtyper.prepare.storage import load_prepared, store_prepared
from subtyper.steps import Step

STATE = "state"
_AS_STORED = "k", "best_k", "p_value", "verdict", "supported", "outliers", "provenance"


def store(result: Findings, folder: str | Path) -> None:
    """Into an empty folder. result.json comes last, so a folder that has it is whole."""
    folder, prepared = Path(folder), result.prepared
    state, summary = folder / STATE, folder / "result.json"
    if isinstance(prepared, Joint):
        store_joint(prepared, state)
    else:
        store_prepared(prepared, state)
    result.solution.store(state)
    if result.agreement:
        result.agreement.store(state)
    store_kept(result.validations, result.predictions, state)
    comparison = result.weighting_comparison
    extras = {
        "weighting": comparison and json_rows(comparison.table),
        "steps": [asdict(step) for step in result.record],
        "display": result.display.model_dump(mode="json"),
        "judgement": result.judgement.model_dump(mode="json"),
    }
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

    recipe = Recipe(**summary["recipe"])
    return Findings(
        **{name: summary[name] for name in _AS_STORED},
        **load_kept(state),
        spec=Spec(**summary["spec"]),
        table=_table(summary["table"]),
        warnings=[Notice(**warning) for warning in summary["warnings"]],
        weighting_comparison=extras["weighting"] and WeightingComparison(_table(extras["weighting"])),
        prepared=load_joint(state, recipe) if summary.get("layers") else load_prepared(state, recipe, summary["kind"]),
        judgement=Judgement(**extras["judgement"]),
        display=Display(**extras["display"]),
        agreement=MethodAgreement.load(state),
        solution=load_solution(state, recipe, range(summary["ks"][0], summary["ks"][-1] + 1)),
        record=[Step(step["kind"], step["words"], tuple(step["cites"])) for step in extras["steps"]],
    )


def _table(rows: list[dict[str, Any]]) -> pd.DataFrame:
    defined = [{name: np.nan if value is None else value for name, value in row.items()} for row in rows]
    return pd.DataFrame(defined).set_index("k")

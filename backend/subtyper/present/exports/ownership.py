"""Which files in a folder Subtyper can prove that it wrote. A saved result.json lists their fingerprints."""

import hashlib
import json
import re
from pathlib import Path
from typing import Any, Literal, TypeAlias

from subtyper.errors import InputError

Kind: TypeAlias = Literal["analysis", "comparison", "validation"]

SUMMARY, STATE = "result.json", "state"
# Hashing an array of gigabytes would take longer than writing it, and nobody edits one by hand.
_START_OF_AN_ARRAY = 1 << 20
_LIST_OF_0_1 = ".subtyper-files"
_STATE_OF_0_1 = re.compile(
    r"(analysis|dataset|fuzzy|replicates)\.json|(matrix|detected|depth|columns|clustered|weights|missing|votes"
    r"|summaries|point_of_sample|fuzzy_(weights|whitening|(centres|memberships)_\d+)"
    r"|learnt_(total|reference|fill|knee|floor|batches|batch_means|overall|centre|spread))\.npy"
)


def fingerprint(path: Path) -> str:
    with path.open("rb") as file:
        if path.suffix == ".npy":
            return hashlib.sha256(b"%d " % path.stat().st_size + file.read(_START_OF_AN_ARRAY)).hexdigest()
        return hashlib.file_digest(file, "sha256").hexdigest()


def signed(summary: dict[str, Any], kind: Kind, fingerprints: dict[str, str]) -> str:
    """The text of result.json."""
    saved = {"by": "subtyper", "kind": kind, "files": fingerprints}
    return json.dumps(summary | {"saved": saved}, indent=1, allow_nan=False)


def files_within(folder: Path, pattern: str = "**/*") -> dict[str, Path]:
    return {path.relative_to(folder).as_posix(): path for path in sorted(folder.glob(pattern)) if path.is_file()}


def owned(folder: Path, kind: Kind) -> set[str]:
    """The files that an earlier save left in a folder, if they are as it left them.

    Raises an InputError where the folder cannot take this kind of result without loss.
    """
    names = _earlier_files(folder, kind) if _is_there(folder / SUMMARY) else set()
    state = folder / STATE
    foreign = _is_there(state) and not any(name.startswith(f"{STATE}/") for name in names)
    if kind == "analysis" and foreign and (not state.is_dir() or any(state.iterdir())):
        raise in_the_way(state)
    return names


def in_the_way(path: Path) -> InputError:
    message = f"'{path}' is in the way: Subtyper did not write it, or it has been changed since."
    return InputError(f"{message} Move it, or save somewhere else.", "not_ours")


def _is_there(path: Path) -> bool:
    return path.exists() or path.is_symlink()


def _earlier_files(folder: Path, kind: Kind) -> set[str]:
    # Only names that are found in the folder count, so that no list can point outside it.
    present = files_within(folder, "*") | files_within(folder, f"{STATE}/**/*")
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
        if "saved" in summary and summary["saved"]["by"] == "subtyper":
            found, listed = summary["saved"]["kind"], summary["saved"]["files"]
            names = {name for name, path in present.items() if name in listed and listed[name] == fingerprint(path)}
        else:
            found, names = _unsigned(summary, present)
    except (ValueError, LookupError, TypeError, IsADirectoryError):
        raise in_the_way(folder / SUMMARY) from None
    if found != kind:
        raise InputError(f"'{folder}' holds a saved {found}. Save this {kind} in a folder of its own.", "not_ours")
    return {SUMMARY, *names} & present.keys()


def _unsigned(summary: dict[str, Any], present: dict[str, Path]) -> tuple[Kind, set[str]]:
    """Release 0.1.0 kept names and no fingerprints. Raises a LookupError for a result.json that is not Subtyper's."""
    provenance = summary["provenance"]
    if "grid" in summary and provenance["subtyper"]:
        return "comparison", {f"{table['name']}.csv" for table in summary["tables"]}
    if not provenance["versions"]["subtyper"]:
        raise LookupError
    names = set(present[_LIST_OF_0_1].read_text(encoding="utf-8").split()) if _LIST_OF_0_1 in present else set()
    state = {name for name in present if _STATE_OF_0_1.fullmatch(name.removeprefix(f"{STATE}/")) and "/" in name}
    return "analysis", {_LIST_OF_0_1, *names, *state}

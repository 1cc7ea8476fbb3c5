"""An analysis keeps its summary, sources, display, attachments and additions. A dataset's reading can be replaced."""

import json
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import context, op

revision = "0002"
down_revision = "0001"

_ALPHA = 0.05  # of the verdicts that were stored
_JOBS = sa.table(
    "jobs",
    sa.column("key"),
    sa.column("kind"),
    *(sa.column(name, sa.JSON) for name in ("dataset_keys", "sources", "summary")),
)


def upgrade() -> None:
    for name in "replaced_by", "layer", "taken_from":
        op.add_column("datasets", sa.Column(name, sa.Text))
    op.add_column("jobs", sa.Column("parent", sa.Text))
    op.add_column("jobs", sa.Column("shared", sa.Boolean, nullable=False, server_default=sa.false()))
    op.add_column("jobs", sa.Column("summary", sa.JSON))
    for name, empty in {"sources": "[]", "display": "{}", "attachments": "[]"}.items():
        op.add_column("jobs", sa.Column(name, sa.JSON, nullable=False, server_default=empty))
    op.create_index("ix_jobs_parent", "jobs", ["parent"])

    connection, data_dir = op.get_bind(), context.config.attributes["data_dir"]
    examples: dict[str, str | None] = dict(connection.execute(sa.text("SELECT key, example FROM datasets")).all())
    analyses = sa.select(_JOBS.c.key, _JOBS.c.dataset_keys).where(_JOBS.c.kind == "analysis")
    for key, (dataset,) in connection.execute(analyses).all():
        result = _json(data_dir / "results" / key / "result.json")
        preview = _json(data_dir / "datasets" / dataset / "preview.json")
        reading = preview.get("reading") or result.get("provenance", {}).get("reading", {})
        source = _source(data_dir / "datasets" / dataset / "upload" / "files", reading, examples.get(dataset))
        filled = _JOBS.update().values(sources=[source], summary=_summary(result) if result else None)
        connection.execute(filled.where(_JOBS.c.key == key))


def _json(path: Path) -> dict[str, Any]:
    return dict(json.loads(path.read_bytes())) if path.is_file() else {}


def _source(folder: Path, reading: dict[str, Any], example: str | None) -> dict[str, Any]:
    files = sorted(path.name for path in folder.rglob("*") if path.is_file())
    return {
        "example": example,
        "files": files or [reading.get("file") or "table"],
        "annotation_files": [] if example else reading.get("annotation_files", []),
        "options": {name: value for name, value in reading.get("options", {}).items() if value not in (None, [])},
    }


def _summary(result: dict[str, Any]) -> dict[str, Any]:
    sizes = result["sizes"].get(str(result["k"]), [result["n_samples"]])
    outcome = "none" if (result["p_value"] or 0) > _ALPHA else "groups"
    kept = {name: result[name] for name in ("verdict", "k", "n_samples", "n_features")}
    return kept | {"sizes": sizes, "outcome": outcome}

"""What a caller is shown of a row. The response's model picks its fields from these."""

import json
from collections.abc import Sequence
from typing import Any

from subtyper.api.access import Identity
from subtyper.examples import EXAMPLES, files
from subtyper.formats import Reading
from subtyper.jobs.requests.intake import Upload
from subtyper.options.display import WITHHELD, Display
from subtyper.options.spec import Spec
from subtyper.present.code import Repeat, Source
from subtyper.store.store import Store
from subtyper.store.tables import DatasetRow, Item, JobRow


def shown_item(caller: Identity, row: Item) -> dict[str, Any]:
    return {column.name: getattr(row, column.name) for column in row.__table__.columns} | {"mine": caller.owns(row)}


def shown_dataset(store: Store, caller: Identity, row: DatasetRow) -> dict[str, Any]:
    example, upload = EXAMPLES.get(row.example or ""), Upload(store.datasets.folder(row.key))
    return shown_item(caller, row) | {
        "preview": preview_of(store, row),
        "spec": example.spec if example else {},
        "files": upload.files(),
        "annotation_files": upload.annotation_files(),
    }


def source_of(store: Store, row: DatasetRow) -> Source:
    upload = Upload(store.datasets.folder(row.key))
    options = Reading.model_validate(preview_of(store, row)["reading"]).options.given()
    given, annotations = upload.files(), upload.annotation_files()
    if row.example in EXAMPLES:
        matrix, tables = files(str(row.example))
        if given == [matrix.name] and annotations[: len(tables)] == [table.name for table in tables]:
            return Source(
                example=row.example, files=given, annotation_files=annotations[len(tables) :], options=options
            )
    return Source(files=given, annotation_files=annotations, options=options)


def preview_of(store: Store, row: DatasetRow) -> Any:
    return json.loads((store.datasets.folder(row.key) / "preview.json").read_bytes())


def shown_jobs(store: Store, caller: Identity, rows: Sequence[JobRow]) -> list[dict[str, Any]]:
    # A dataset's id would outlast the withdrawal of the job's link, so readers of the link do not get it.
    keys = {key for row in rows if caller.owns(row) for key in row.dataset_keys}
    ids = store.datasets.ids(keys) if keys else {}
    return [_described(caller, row, [ids[key] for key in row.dataset_keys if key in ids]) for row in rows]


def shown_job(store: Store, caller: Identity, row: JobRow) -> dict[str, Any]:
    return shown_jobs(store, caller, [row])[0]


def _described(caller: Identity, row: JobRow, ids: list[str]) -> dict[str, Any]:
    shown = shown_item(caller, row) | {"dataset_ids": ids}
    if row.kind != "analysis":
        return shown | {"grid": row.options}
    options = shown_options(caller, row)
    return shown | {
        "dataset_id": ids[0] if len(ids) == len(row.dataset_keys) else None,
        "dataset_name": row.dataset_names[0],
        "spec": options.spec,
        "changed_options": options.spec.model_dump(mode="json", exclude_defaults=True),
        "display": options.display,
        "summary": row.summary if caller.owns(row) else None,
    }


def shown_options(caller: Identity, row: JobRow, k: int | None = None) -> Repeat:
    """All that an analysis was asked for. Readers of its link are not told even the names of hidden annotations."""
    spec, display = Spec.parse(row.options), Display.parse(row.display)
    sources = dict(zip(row.dataset_names, map(Source.model_validate, row.sources), strict=True))
    if caller.owns(row):
        return Repeat(sources, spec, display, k)
    for source in sources.values():
        source.options = {option: _without(display.hidden, value) for option, value in source.options.items()}
    return Repeat(sources, display.without_hidden(spec), display.forgetting_hidden(), k)


def _without(hidden: list[str], value: Any) -> Any:
    if isinstance(value, list):
        return [_without(hidden, each) for each in value]
    return WITHHELD if value in hidden else value

"""What a caller is shown of a row. The response's model picks its fields from these."""

import json
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Any

from subtyper.api.access import Identity
from subtyper.errors import listed
from subtyper.examples import EXAMPLES
from subtyper.formats import Reading
from subtyper.jobs.requests.intake import Upload, example_files, stem
from subtyper.options.display import WITHHELD, Display
from subtyper.options.spec import Spec
from subtyper.present.code import Repeat, Source
from subtyper.store.store import Store
from subtyper.store.tables import DatasetRow, Item, JobRow


def shown_item(caller: Identity, row: Item) -> dict[str, Any]:
    return {column.name: getattr(row, column.name) for column in row.__table__.columns} | {"mine": caller.owns(row)}


def listed_dataset(caller: Identity, row: DatasetRow) -> dict[str, Any]:
    return shown_item(caller, row) | {"layer_name": layer_name(row)}


def layer_name(row: DatasetRow) -> str:
    return (row.layer or stem(row.name)).replace(":", "")  # a colon parts a layer's name from a feature's


def shown_dataset(store: Store, caller: Identity, row: DatasetRow) -> dict[str, Any]:
    example, upload = EXAMPLES.get(row.example or ""), Upload(store.datasets.folder(row.key))
    return listed_dataset(caller, row) | {
        "preview": preview_of(store, row),
        "spec": example.spec if example else {},
        "files": upload.files(),
        "annotation_files": upload.annotation_files(),
    }


def source_of(store: Store, row: DatasetRow) -> Source:
    upload, reading = Upload(store.datasets.folder(row.key)), reading_of(store, row)
    given, annotations, options = upload.files(), upload.annotation_files(), reading.options.given()
    if row.example in EXAMPLES:
        matrices, tables = example_files(str(row.example))
        if given == sorted(matrices) and annotations[: len(tables)] == [table.name for table in tables]:
            if len(matrices) > 1:
                options["sheet"] = stem(PurePosixPath(str(reading.used.sheet)).name)
            added = annotations[len(tables) :]
            return Source(example=row.example, files=given, annotation_files=added, options=options)
    return Source(files=given, annotation_files=annotations, options=options)


def reading_of(store: Store, row: DatasetRow) -> Reading:
    return Reading.model_validate(preview_of(store, row)["reading"])


def preview_of(store: Store, row: DatasetRow) -> Any:
    return json.loads((store.datasets.folder(row.key) / "preview.json").read_bytes())


def additions_of(store: Store, caller: Identity, row: JobRow) -> list[JobRow]:
    """Those that the caller may see, newest first."""
    return [each for each in store.jobs.where(JobRow.parent == row.key) if each.shared or caller.owns(row)]


def shown_jobs(store: Store, caller: Identity, rows: Sequence[JobRow]) -> list[dict[str, Any]]:
    # A dataset's id would outlast the withdrawal of the job's link, so readers of the link do not get it.
    keys = {key for row in rows if caller.owns(row) for key in row.dataset_keys}
    ids = store.datasets.ids(keys) if keys else {}
    return [_described(caller, row, [ids[key] for key in row.dataset_keys if key in ids]) for row in rows]


def shown_job(store: Store, caller: Identity, row: JobRow) -> dict[str, Any]:
    return shown_jobs(store, caller, [row])[0]


def _described(caller: Identity, row: JobRow, ids: list[str]) -> dict[str, Any]:
    shown = shown_item(caller, row) | {"dataset_ids": ids}
    if row.parent:
        return shown | {"k": (row.summary or row.options).get("k")}
    if row.kind == "comparison":
        return shown | {"grid": row.options}
    options = shown_options(caller, row)
    return shown | {
        "dataset_id": ids[0] if ids and not row.has_layers else None,
        "dataset_name": listed(row.dataset_names),
        "spec": options.spec,
        "changed_options": options.spec.model_dump(mode="json", exclude_defaults=True),
        "display": options.display,
        "gene_sets": row.attachments,
        "summary": row.summary if caller.owns(row) else None,
    }


def shown_options(caller: Identity, row: JobRow, k: int | None = None) -> Repeat:
    """All that an analysis was asked for. Readers of its link are not told even the names of hidden annotations."""
    spec, display = Spec.parse(row.options), Display.parse(row.display)
    sources = dict(zip(row.dataset_names, map(Source.model_validate, row.sources), strict=True))
    if not caller.owns(row):
        for source in sources.values():
            source.options = {option: _without(display.hidden, value) for option, value in source.options.items()}
        spec, display = display.without_hidden(spec), display.forgetting_hidden()
    return Repeat(sources, spec, display, k, {each["name"]: each["file"] for each in row.attachments})


def _without(hidden: list[str], value: Any) -> Any:
    if isinstance(value, list):
        return [_without(hidden, each) for each in value]
    return WITHHELD if value in hidden else value

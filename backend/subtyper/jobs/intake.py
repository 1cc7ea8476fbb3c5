"""An upload's files, and the errand that reads them."""

import shutil
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any, BinaryIO

import subtyper
from subtyper.jobs.failures import Failure, as_failure

if TYPE_CHECKING:
    from subtyper.prepare.preview import Preview

_NAME_BYTES = 200


class Upload:
    """The files of a dataset as they were given, kept so that they can be read again in another way."""

    def __init__(self, dataset: Path) -> None:
        self._folder = dataset / "upload"
        self._files = self._folder / "files"
        self._annotations = self._folder / "annotations"

    def add_file(self, name: str, content: BinaryIO) -> None:
        path = self._files / file_name(name)
        _write(self._files / str(_count(self._files)) / path.name if path.exists() else path, content)

    def add_annotations(self, name: str, content: BinaryIO) -> None:
        _write(self._annotations / f"{_count(self._annotations):04}" / file_name(name), content)

    def copy_files(self, matrix: Path, annotations: list[Path]) -> None:
        for add, path in [(self.add_file, matrix), *((self.add_annotations, path) for path in annotations)]:
            with path.open("rb") as content:
                add(path.name, content)

    def copy_upload(self, other: "Upload") -> None:
        for path in filter(Path.is_file, other._folder.rglob("*")):
            with path.open("rb") as content:
                _write(self._folder / path.relative_to(other._folder), content)

    def file_names(self) -> list[str]:
        return sorted(path.name for path in self._files.rglob("*") if path.is_file())

    def read(self, reader: "Callable[..., subtyper.Dataset]", options: dict[str, Any]) -> "subtyper.Dataset":
        first, *others = self._files.iterdir()
        annotations = sorted(self._annotations.glob("*/*"))
        try:
            return reader(self._files if others else first, annotations=annotations, **options)
        except Exception as error:
            failure = as_failure(error)
            if failure.status == 500:
                raise Failure("reader_error", f"The file could not be read. {failure.message}") from None
            raise failure from None


def file_name(given: str) -> str:
    """The last part of a name from a client, made safe for any file system. Its extension is kept."""
    name = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in PureWindowsPath(given).name)
    return name.encode()[-_NAME_BYTES:].decode(errors="ignore").strip(" .") or "table"


def _count(folder: Path) -> int:
    return len(list(folder.glob("*")))


def _write(path: Path, content: BinaryIO) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)


def read_dataset(draft: Path, options: dict[str, Any]) -> "Preview":
    """Read the draft's upload, and store the dataset and its preview beside it."""
    from subtyper.prepare.preview import preview

    dataset = Upload(draft).read(subtyper.read, options)
    dataset.save(draft / "data")
    shown = preview(dataset)
    (draft / "preview.json").write_text(shown.model_dump_json(), encoding="utf-8")
    return shown

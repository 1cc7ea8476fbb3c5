"""An upload's files, and the reading of them."""

import shutil
from collections.abc import Callable
from pathlib import Path, PureWindowsPath
from typing import Any, BinaryIO

from subtyper.errors import InputError, listed
from subtyper.formats import Dataset, read
from subtyper.jobs.failures import Failure, as_failure
from subtyper.options.spec import Spec
from subtyper.prepare.preview import Grouping, Preview, grouping, preview
from subtyper.present.code import outermost

_NAME_BYTES = 200
_MOST_LEVELS = 6  # of folders, which keeps a path inside every system's limit on its length


class Upload:
    """The files of a dataset as they were given, kept so that they can be read again in another way."""

    def __init__(self, dataset: Path) -> None:
        self._folder = dataset / "upload"
        self._files = self._folder / "files"
        self._annotations = self._folder / "annotations"

    def add_file(self, name: str, content: BinaryIO) -> None:
        """Its folders are kept: where each sample has its own file, they may be what names the sample."""
        given = PureWindowsPath(name)
        folders = [] if given.anchor else [file_name(part) for part in given.parts[:-1] if part != ".."]
        relative = Path(*folders[-_MOST_LEVELS:], file_name(name))
        path, copy = self._files / relative, 1
        while path.exists() or any(parent.is_file() for parent in path.parents):
            copy += 1
            path = self._files / str(copy) / relative
        _write(path, content)

    def add_annotations(self, name: str, content: BinaryIO) -> None:
        last = max((int(folder.name) for folder in self._annotations.glob("*")), default=-1)
        _write(self._annotations / f"{last + 1:04}" / file_name(name), content)

    def copy_files(self, matrix: Path, annotations: list[Path]) -> None:
        for add, path in [(self.add_file, matrix), *((self.add_annotations, path) for path in annotations)]:
            with path.open("rb") as content:
                add(path.name, content)

    def copy_upload(self, other: "Upload", without_files: list[str], without_annotations: list[str]) -> None:
        for unwanted, names in (without_files, other.files()), (without_annotations, other.annotation_files()):
            if unknown := set(unwanted) - set(names):
                raise InputError(f"There is no file {listed(unknown)} to remove. There are: {listed(names) or 'none'}.")
        kept = [other._files / name for name in other.files() if name not in without_files]
        for path in [*kept, *(path for path in other._annotation_paths() if path.name not in without_annotations)]:
            with path.open("rb") as content:
                _write(self._folder / path.relative_to(other._folder), content)

    def files(self) -> list[str]:
        return sorted(path.relative_to(self._files).as_posix() for path in self._files.rglob("*") if path.is_file())

    def annotation_files(self) -> list[str]:
        return [path.name for path in self._annotation_paths()]

    def name(self) -> str:
        """After the largest file or, where a folder was given, after that."""
        largest_first = sorted(self.files(), key=lambda name: -(self._files / name).stat().st_size)
        return listed(outermost(largest_first), most=1)

    def read(self, reader: Callable[..., Dataset], options: dict[str, Any]) -> Dataset:
        if not self.files():
            raise InputError("No table is left to read. Keep at least one file, or add one.")
        given = [self._files / name for name in outermost(self.files())]
        try:
            return reader(given[0] if len(given) == 1 else self._files, annotations=self._annotation_paths(), **options)
        except Exception as error:
            failure = as_failure(error)
            if failure.status == 500:
                raise Failure("reader_error", f"The file could not be read. {failure.message}") from None
            raise failure from None

    def _annotation_paths(self) -> list[Path]:
        return sorted(self._annotations.glob("*/*"))


def file_name(given: str) -> str:
    """The last part of a name from a client, made safe for any file system. Its extension is kept."""
    name = "".join(c if c.isprintable() and c not in '<>:"|?*' else "_" for c in PureWindowsPath(given).name)
    return name.encode()[-_NAME_BYTES:].decode(errors="ignore").rstrip(" .").lstrip() or "table"


def _write(path: Path, content: BinaryIO) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        shutil.copyfileobj(content, file)


def read_dataset(draft: Path, options: dict[str, Any]) -> Preview:
    """Read the draft's upload, and store the dataset and its preview beside it."""
    dataset = Upload(draft).read(read, options)
    dataset.save(draft / "data")
    shown = preview(dataset)
    (draft / "preview.json").write_text(shown.model_dump_json(), encoding="utf-8")
    return shown


def replicates(folder: Path, spec: Spec) -> Grouping | None:
    return grouping(Dataset.load(folder / "data"), spec)

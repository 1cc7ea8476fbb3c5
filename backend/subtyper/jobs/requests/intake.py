"""An upload's files, and the reading of them."""

import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Any

from subtyper import examples
from subtyper.errors import InputError, listed
from subtyper.formats import Dataset, read
from subtyper.jobs.failures import Failure, as_failure
from subtyper.jobs.inputs import Inputs
from subtyper.jobs.requests.loading import StoredAnalysis
from subtyper.layers.info import Overlap
from subtyper.options.spec import Spec
from subtyper.prepare.preview import Grouping, Preview, grouping, preview
from subtyper.present.code import outermost
from subtyper.store.folders import duplicate

_NAME_BYTES = 200
_ENDINGS = re.compile(r"(\.[a-z][a-z0-9]{0,6})?(\.(gz|bz2|xz|zst))?$", re.IGNORECASE)
_MOST_LEVELS = 6  # of folders, which keeps a path inside every system's limit on its length


class Upload:
    """The files of a dataset as they were given, kept so that they can be read again in another way."""

    def __init__(self, dataset: Path) -> None:
        self.dataset = dataset
        self._folder = dataset / "upload"
        self._files = self._folder / "files"
        self._annotations = self._folder / "annotations"

    def add_file(self, name: str, content: Path) -> None:
        """Its folders are kept: where each sample has its own file, they may be what names the sample."""
        given = PureWindowsPath(name)
        folders = [] if given.anchor else [file_name(part) for part in given.parts[:-1] if part != ".."]
        relative = Path(*folders[-_MOST_LEVELS:], file_name(name))
        path, copy = self._files / relative, 1
        while path.exists() or any(parent.is_file() for parent in path.parents):
            copy += 1
            path = self._files / str(copy) / relative
        duplicate(content, path)

    def add_annotations(self, name: str, content: Path) -> None:
        last = max((int(folder.name) for folder in self._annotations.glob("*")), default=-1)
        duplicate(content, self._annotations / f"{last + 1:04}" / file_name(name))

    def copy_example(self, name: str) -> None:
        """Copies, and no second names: the package's files may be read-only, and an upgrade may change them."""
        matrices, annotations = example_files(name)
        places = {self._files / relative: path for relative, path in matrices.items()}
        places |= {self._annotations / f"{place:04}" / path.name: path for place, path in enumerate(annotations)}
        for copy, path in places.items():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(path, copy)

    def copy_upload(self, other: "Upload", without_files: list[str], without_annotations: list[str]) -> None:
        for unwanted, names in (without_files, other.files()), (without_annotations, other.annotation_files()):
            if unknown := set(unwanted) - set(names):
                raise InputError(f"There is no file {listed(unknown)} to remove. There are: {listed(names) or 'none'}.")
        kept = [other._files / name for name in other.files() if name not in without_files]
        for path in [*kept, *(path for path in other._annotation_paths() if path.name not in without_annotations)]:
            duplicate(path, self._folder / path.relative_to(other._folder))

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


def stem(name: str) -> str:
    return _ENDINGS.sub("", name) or name


def example_files(name: str) -> tuple[dict[str, Path], list[Path]]:
    """Its matrices, under the names that an upload of them would give, and its annotation tables."""
    matrix, annotations = examples.files(name)
    paths = sorted(matrix.iterdir()) if matrix.is_dir() else [matrix]
    return {path.relative_to(matrix.parent).as_posix(): path for path in paths}, annotations


@dataclass(frozen=True)
class Like:
    """The analysis, or the layer of it, whose features tell which way round a file of new samples is."""

    analysis: StoredAnalysis
    layer: str | None = None

    def read(self, source: Path, **options: Any) -> Dataset:
        from subtyper.predict.prediction import read_new

        return read_new(self.analysis.open_whole(), source, self.layer, **options)


def read_dataset(upload: Upload, options: dict[str, Any], like: Like | None) -> Preview:
    """Read a draft's upload, and store the dataset and its preview beside it."""
    dataset = upload.read(like.read if like else read, options)
    dataset.save(upload.dataset / "data")
    shown = preview(dataset)
    (upload.dataset / "preview.json").write_text(shown.model_dump_json(), encoding="utf-8")
    return shown


def replicates(folder: Path, spec: Spec) -> Grouping | None:
    return grouping(Dataset.load(folder / "data", mapped=True), spec)


def overlap(inputs: Inputs) -> Overlap:
    from subtyper.layers import overlap

    return overlap.overlap(inputs.load_all())

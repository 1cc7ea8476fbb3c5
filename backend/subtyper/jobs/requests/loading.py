"""Opening a stored analysis in a child, which keeps the last few."""

import gc
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from subtyper.errors import InputError
from subtyper.jobs.additions import Additions
from subtyper.options.display import Display

if TYPE_CHECKING:
    from subtyper.analysis.result import Result

_RESULTS_KEPT = 2
_loaded: "dict[Path, _Loaded]" = {}
_loading = threading.Lock()


@dataclass(frozen=True)
class StoredAnalysis:
    folder: Path
    display: Display
    gene_sets: dict[str, Path] = field(default_factory=dict)
    """Users' GMT files, by name."""
    additions: Additions = field(default_factory=Additions)

    def open(self) -> "Result":
        """Without what its display hides."""
        return self._load().shown

    def open_whole(self) -> "Result":
        """For the owner's eyes only."""
        return self._load().whole

    def _load(self) -> "_Loaded":
        """Markers and maps are remembered on the object, so the same one should answer the next request."""
        from subtyper.analysis.result import load
        from subtyper.present.withholding import withheld

        with _loading:
            loaded = _loaded.pop(self.folder, None)
            if loaded is None or loaded.stored != self:
                if loaded and loaded.stored.additions == self.additions:
                    whole = self._displayed(loaded.whole)
                else:
                    whole = self._displayed(self.additions.added_to(load(self.folder)))
                loaded = _Loaded(self, whole, withheld(whole))
            _loaded[self.folder] = loaded
            if len(_loaded) > _RESULTS_KEPT:
                del _loaded[next(iter(_loaded))]
        return loaded

    def _displayed(self, result: "Result") -> "Result":
        """A subgroup inherits choices that it may not bear, such as an event that none of its samples had."""
        from subtyper.genes.gene_sets import read_gmt
        from subtyper.present.withholding import check_display

        display = self.display.changed(gene_sets={name: read_gmt(path) for name, path in self.gene_sets.items()})
        usable = Display(identifiers=[name for name in display.identifiers if name in result.annotations])
        for choice in "survival", "adjust_for":
            with suppress(InputError):
                check_display(result, tried := usable.changed(**{choice: getattr(display, choice)}))
                usable = tried
        return result.displayed(display, survival=usable.survival, adjust_for=usable.adjust_for)


@dataclass(frozen=True)
class _Loaded:
    stored: StoredAnalysis
    whole: "Result"
    shown: "Result"


def warm_up() -> None:
    """Import all that the first request would wait for."""
    from subtyper.analysis import admission, result  # noqa: F401
    from subtyper.present import exports, registry  # noqa: F401

    registry.all_figures()
    registry.all_tables()
    threading.Thread(target=_let_go_of_deleted_results, daemon=True).start()


def _let_go_of_deleted_results() -> None:
    """A loaded result maps its files, and would keep them on the disk."""
    while True:
        time.sleep(1)
        with _loading:
            for folder in [folder for folder in _loaded if not (folder / "result.json").exists()]:
                del _loaded[folder]
                gc.collect()

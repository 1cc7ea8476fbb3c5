"""The shape of the package, as docs/architecture.md describes it."""

from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import grimp

ROOT = Path(__file__).parents[1]
PACKAGE = ROOT / "backend" / "subtyper"


def test_no_imports_form_a_circle_not_even_local_or_typing_ones():
    graph = grimp.build_graph("subtyper", cache_dir=None)
    imports = {module: graph.find_modules_directly_imported_by(module) - {module} for module in graph.modules}
    assert len(list(TopologicalSorter(imports).static_order())) == len(imports) > 100


def test_no_folder_is_crowded():
    sizes = Counter(path.parent for path in PACKAGE.rglob("*.py") if path.name != "__init__.py")
    assert {str(folder): size for folder, size in sizes.items() if size > 17} == {}


def test_the_architecture_page_names_every_folder():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    assert [path.parent.name for path in PACKAGE.glob("*/__init__.py") if f"{path.parent.name}/" not in page] == []

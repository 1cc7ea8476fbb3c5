"""GCT 1.2 and 1.3: a version line, a line of sizes, then features x samples with their annotations."""

from subtyper.errors import InputError
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.rows import Header


def read(text: Delimited, context: Context) -> Parts | None:
    version = text.head[0].cells[0].strip()
    if version not in ("#1.2", "#1.3") or len(text.head) < 3:
        return None
    sizes = " ".join(text.head[1].cells).split()
    if len(sizes) < 2 or not all(size.isdecimal() and len(size) < 10 for size in sizes):
        raise InputError(f"Row 2 of a GCT file gives its sizes, but in {text.name} it does not.", "bad_layout")
    n_features, n_samples, n_about_features, n_about_samples = [*map(int, sizes), 0, 0][:4]
    if version == "#1.2":
        n_about_features, n_about_samples = 1, 0
    text.header = Header(text.head[2].names, text.head[2].line)
    table = read_table(text, context)
    found = (int((table.lines > 0).sum()) - n_about_samples, len(table.names) - 1 - n_about_features)
    if found != (n_features, n_samples):
        raise InputError(
            f"{text.name} says it has {n_features:,} features and {n_samples:,} samples, but it has {found[0]:,} and "
            f"{found[1]:,}. If it was edited and not cut short, correct its second row.",
            "bad_layout",
        )
    table.id_column, table.n_described_rows = table.names[0], n_about_samples
    table.described = frozenset(range(n_about_features + 1))
    parts = read_grid(table, context, f"GCT {version[1:]}", "columns", is_known=True)
    # -666 is the Connectivity Map's mark for a missing annotation. Among the data it is a value.
    for _, texts in parts.of_samples + parts.of_features:
        texts[:] = ["" if cell in ("-666", "-666.0") else cell for cell in texts]
    return parts

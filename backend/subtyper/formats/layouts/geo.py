"""A GEO series matrix: `!Sample_` rows that describe the samples, then probes x samples."""

from subtyper.errors import InputError
from subtyper.formats.inference.grid import read_grid
from subtyper.formats.parts import Context, Parts
from subtyper.formats.text.body import read_table
from subtyper.formats.text.delimited import Delimited
from subtyper.formats.text.rows import Header, Row


def read(text: Delimited, context: Context) -> Parts | None:
    if not text.head[0].cells[0].lower().startswith(("!series_", "!sample_")):
        return None
    about: list[Row] = []
    rows = text.rows(text.lines())
    for row in rows:
        if not row.is_comment:
            break
        if row.cells[0].lower().startswith("!sample_"):
            about.append(row)
    if row.is_comment or all(below.is_comment for below in rows):
        raise InputError(
            f"{text.name} is a GEO series matrix without values, as those of sequencing studies are. Give the series' "
            "supplementary table of counts instead.",
            "no_numbers",
        )
    text.header = Header(row.names, row.line)
    parts = read_grid(read_table(text, context), context, "GEO series matrix", "columns")
    by_sample = _annotations(about, text.header.names[1:])
    described, ids = (
        (parts.of_samples, parts.samples) if parts.samples_in == "columns" else (parts.of_features, parts.features)
    )
    described += [(name, [values.get(sample, "") for sample in ids]) for name, values in by_sample.items()]
    return parts


def _annotations(rows: list[Row], samples: list[str]) -> dict[str, dict[str, str]]:
    """Characteristics are `name: value`, and the same row may hold different names for different samples."""
    found: dict[str, dict[str, str]] = {}
    for row in rows:
        field, cells = row.cells[0][len("!Sample_") :].strip(), row.cells[1 : len(samples) + 1]
        is_characteristic = field.lower().startswith("characteristics")
        if not is_characteristic and (len(set(cells)) < 2 or field.startswith(("geo_", "supplementary", "relation"))):
            continue
        for sample, cell in zip(samples, cells, strict=False):
            name, colon, value = cell.partition(":")
            if not (is_characteristic and colon):
                name, value = field, cell
            elif not field.endswith("_ch1"):
                name += field[-4:]
            if cell.strip():
                found.setdefault(name.strip(), {}).setdefault(sample, value.strip())
    return found

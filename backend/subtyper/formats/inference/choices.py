"""The roles that the user has given to rows and columns. No rule overrides them."""

from subtyper.errors import InputError, listed
from subtyper.formats.inference.roles import Lines
from subtyper.formats.options import named
from subtyper.formats.parts import Context


def apply_choices(rows: Lines, columns: Lines, context: Context) -> None:
    """A name that is not found here may be a display name, and is looked for when those are known."""
    options = context.options
    for role in "as_annotation", "set_aside", "as_data":
        if not (wanted := set(getattr(options, role))):
            continue
        for lines in rows, columns:
            for at, name in enumerate(lines.names):
                if found := wanted.intersection((name, name.lstrip("#"), f"{lines.noun} {lines.number(at)}")):
                    lines.is_data[at], lines.reasons[at] = role == "as_data", "your choice"
                    (lines.aside.add if role == "set_aside" else lines.aside.discard)(at)
                    lines.chosen.add(at)
                    context.placed |= found
    require_data(rows, columns)


def require_data(one: Lines, other: Lines) -> None:
    if not one.is_data.any() or not other.is_data.any():
        raise InputError(
            f"The table has no data: its columns ({listed((other if one.are_rows else one).names)}) hold words or are "
            "named like annotations. If it describes the samples, give it as annotations beside their matrix. If a "
            f"column is data, name it in {named('as_data')}.",
            "no_numbers",
        )

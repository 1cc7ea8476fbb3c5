"""Finds the rows of FIGURES and TABLES in the modules of two packages, so that a new one edits no shared file."""

import pkgutil
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import Any, TypeVar

from subtyper.errors import InputError, listed
from subtyper.findings import Findings
from subtyper.present.catalogue import Figure, TableEntry
from subtyper.present.info import EntryInfo
from subtyper.present.sections import SECTIONS, Section
from subtyper.present.view import View

Row = TypeVar("Row", Figure, TableEntry)
Info = TypeVar("Info", bound=EntryInfo)


def _rows(package: str, name: str) -> list[Any]:
    modules = pkgutil.walk_packages(import_module(package).__path__, f"{package}.")
    rows = [row for module in modules for row in getattr(import_module(module.name), name, ())]
    return sorted(rows, key=lambda row: (list(SECTIONS).index(row.section), row.order))


@cache
def all_figures() -> list[Figure]:
    return _rows("subtyper.present.figures", "FIGURES")


@cache
def all_tables() -> list[TableEntry]:
    return _rows("subtyper.present.tables", "TABLES")


def applying(rows: Sequence[Row], result: Findings) -> list[Row]:
    return [row for row in rows if row.applies(result)]


def named(rows: Sequence[Row], result: Findings, name: str, noun: str) -> Row:
    for row in rows:
        if row.name == name and row.applies(result):
            return row
    names = listed((row.name for row in applying(rows, result)), most=len(rows))
    raise InputError(f"This result has no {noun} '{name}'. It has {names}.", "not_found")


def described(row: Figure | TableEntry, result: Findings, model: type[Info]) -> Info:
    """A control is offered only where it has something to choose between."""
    controls = [control.info(result) for control in row.controls]
    useful = [each for each in controls if each.kind != "choice" or len(each.options) > 1]
    return model.model_validate({**vars(row), "controls": useful})


def check_choices(view: View) -> None:
    known = {control.name for row in (*all_figures(), *all_tables()) for control in row.controls}
    if unknown := view.choices.keys() - known:
        names = listed(sorted(known | View.model_fields.keys()), most=100)
        raise InputError(f"There is no option '{min(unknown)}'. There are {names}.", "bad_option")


def sections(result: Findings) -> list[Section]:
    """The sections that have something to show or to say, in reading order."""
    filled = {row.section for row in (*applying(all_figures(), result), *applying(all_tables(), result))}
    return [section for name, section in SECTIONS.items() if name in filled or section.if_empty]

"""The options that say how a result is shown and saved, and the words printed about it."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, TypeVar

import click

from subtyper.errors import InputError
from subtyper.options.display import Display

if TYPE_CHECKING:
    from subtyper.analysis.result import Result

Command = TypeVar("Command", bound=Callable[..., Any])

_LISTS = {"top_markers": "Raised features", "top_processes": "Raised processes"}
_OPTIONS = [
    click.option("--show-k", type=int, help="The number of groups in the tables and the report. By default the best."),
    click.option("--name", multiple=True, metavar="GROUP=NAME", help="Your name for a group. May be repeated."),
    click.option("--hide", multiple=True, help="An annotation to keep out of every file. May be repeated."),
    click.option("--show-identifier", multiple=True, help="An identifier to show all the same. May be repeated."),
    click.option("--time", multiple=True, help="The annotation with survival times; or two, for events and the rest."),
    click.option("--event", help="The annotation that says whether the event happened."),
    click.option("--event-value", multiple=True, help="Its value for an event. May be repeated."),
    click.option("--adjust-for", multiple=True, help='A covariate of the Cox models, or "" for none. May be repeated.'),
    click.option(
        "--gene-sets",
        type=click.Path(exists=True, dir_okay=False, path_type=Path),
        multiple=True,
        help="A GMT file of sets to test for enrichment. May be repeated.",
    ),
    click.option("--agreement", is_flag=True, help="Also run other methods, to see whether they find the same groups."),
]


def show_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command


@dataclass(frozen=True)
class Showing:
    display: Display
    names: dict[int, str]
    """For the groups at k, which may be known only after the run."""
    k: int | None
    agreement: bool

    @classmethod
    def given(cls, arguments: dict[str, Any]) -> Self:
        """From what `show_options` added to a command's arguments."""
        fields = {"hidden": arguments["hide"], "identifiers": arguments["show_identifier"]}
        if any((survival := {name: arguments[name] for name in ("time", "event", "event_value")}).values()):
            fields["survival"] = [survival]
        if arguments["adjust_for"]:
            fields["adjust_for"] = list(filter(None, arguments["adjust_for"]))
        if files := arguments["gene_sets"]:
            from subtyper.genes.gene_sets import read_gmt

            fields["gene_sets"] = {file.stem: read_gmt(file) for file in files}
        names = dict(map(_group_and_name, arguments["name"]))
        return cls(Display.parse(fields), names, arguments["show_k"], arguments["agreement"])

    def applied(self, result: "Result") -> "Result":
        """What was not given stays as the result has it."""
        from subtyper.present.withholding import check_display

        given = {name: value for name, value in self.display if value != Display.model_fields[name].default}
        display = result.display.changed(**given).with_names(result.checked_k(self.k), self.names)
        check_display(result, display)
        return result.displayed(display)


def _group_and_name(text: str) -> tuple[int, str]:
    group, equals, name = text.partition("=")
    if not (equals and group.strip().isdecimal()):
        raise InputError(f"--name takes a group's number and its name, as in 1=Immune; not '{text}'.", "bad_option")
    return int(group), name


def print_result(result: "Result", k: int | None, report: Path) -> None:
    """The answer first, then the groups, the scores and the steps."""
    from subtyper.present.notices import notices_at, split_shown

    shown = result.checked_k(k)
    words = [result.verdict, split_shown(result, shown), result.agreement.words(shown) if result.agreement else ""]
    click.echo("\n".join(filter(None, words)) + "\n")
    groups = result.tabulate("groups", shown).to_dict("records")
    for title, group in zip(result.display.group_titles(shown), groups, strict=True):
        lists = "".join(f"\n  {words}: {group[name]}" for name, words in _LISTS.items() if group.get(name))
        click.echo(f"{title}: {group['size']:,} of {len(result.profiles):,}{lists}")
    for table in [result.layers_at(shown)] * bool(result.fusion) + [result.table]:
        click.echo("\n" + table.reset_index().to_string(index=False, float_format="{:.3g}".format, na_rep="-"))
    click.echo("\n" + "\n".join(f"- {step}" for step in result.steps))
    for notice in notices_at(result, shown):
        options = " Use --time, --event and --event-value." * notice.code.startswith("survival")
        click.echo(f"Warning: {notice.message}{options}", err=True)
    click.echo(f"\nThe report is {report}")

"""The `subtyper` command. Each subcommand is the function `command` in the module of its name."""

import atexit
import gc
import io
import sys
from importlib import import_module
from typing import Any

import click

from subtyper.errors import InputError
from subtyper.version import __version__

COMMANDS = {
    "serve": "Serve the page and the REST API. This is what bare `subtyper` does.",
    "run": "Analyse a file and write the tables and a report.",
    "export": "Write a finished analysis's files again: at another k, with names, or with survival.",
    "inspect": "Show how a file is read.",
    "predict": "Assign new samples to the groups of a finished analysis.",
    "validate": "Say whether the groups of a finished analysis replicate in a second cohort.",
    "compare": "Run several methods side by side on one or more files.",
    "worker": "Run a Celery worker.",
    "admin": "List and delete what a server has stored.",
}
OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


class BadInput(click.ClickException):
    exit_code = 2


class Commands(click.Group):
    """Imports a subcommand only to run it, so that --help answers at once."""

    def main(self, *arguments: Any, **options: Any) -> Any:
        # Redirected output may be in an encoding that lacks η, or a letter of a sample's name.
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(errors="backslashreplace")
        # Looking for garbage while libraries load, and again at exit, would take a fifth of a short run.
        gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
        atexit.register(gc.freeze)
        return super().main(*arguments, **options)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return import_module(f"subtyper.cli.{cmd_name}").command if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # as when the output goes to `head`, which click ends quietly
        except (InputError, OSError) as error:
            raise BadInput(str(error)) from None


@click.group(cls=Commands, invoke_without_command=True, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
@click.pass_context
def main(context: click.Context) -> None:
    """Do the samples in an omics table fall into groups, how many, and what marks each?"""
    if context.invoked_subcommand is None:
        context.invoke(import_module("subtyper.cli.serve").command)

"""The `adagm` command. Each package adds its own through the `adagm.commands` entry points."""

import logging
from importlib.metadata import entry_points
from typing import Any

import click

from adagm.errors import AdagmError


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(entry_points(group="adagm.commands").names)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return next(
            (entry.load() for entry in entry_points(group="adagm.commands", name=cmd_name)), None
        )

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click leaves quietly, as `| head` expects
        except (AdagmError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(package_name="adagm")
def main() -> None:
    """Scored keyphrases for documents: those in the text and those it only implies."""
    logging.basicConfig(format="%(message)s")

"""Flags that several subcommands share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import fields
from functools import wraps
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

import click

from adagm.errors import MissingExtraError
from adagm.formats.reading import READERS
from adagm.formats.records import Layout
from adagm.options import Options
from adagm.runtime.devices import DeviceChoice

Command = Callable[..., None]

PATH = click.Path(path_type=Path)
model_flag = click.option(
    "--model", type=PATH, help="A bundle's folder. Default: the shipped model."
)
device_flag = click.option(
    "--device", type=click.Choice(get_args(DeviceChoice)), default="auto", show_default=True
)
skip_bad_flag = click.option(
    "--skip-bad", is_flag=True, help="Report bad records and go on without them."
)

_LAYOUT_KINDS: dict[str, dict[str, Any]] = {
    "format": {"type": click.Choice(list(READERS)), "help": "Default: by the suffix or the look."},
    "encoding": {"help": "Default: as found."},
    "sheet": {"help": "The sheet of a spreadsheet."},
}


def request_flags(command: Command) -> Command:
    """A flag for each request option; the command gets them as `options`."""
    flags = {
        name: _kind(field.annotation) | {"help": field.description}
        for name, field in Options.model_fields.items()
    }
    flags["thesaurus"] = {"metavar": "PATH", "help": "Give subjects from this index or thesaurus."}
    return _gathered(command, "options", flags, Options.parse)


def _kind(annotation: Any) -> dict[str, Any]:
    if get_origin(annotation) is Literal:
        return {"type": click.Choice(get_args(annotation))}
    if get_origin(annotation) is list:
        return {"multiple": True, "metavar": "TEXT"}
    if annotation is bool:
        return {"is_flag": True, "default": None}
    plain = next(iter(get_args(annotation)), annotation)  # without None, and then its constraints
    return {"type": next(iter(get_args(plain)), plain)}


def layout_flags(command: Command) -> Command:
    """Flags that describe the input files; the command gets them as `layout`."""
    column = {"metavar": "NAME", "help": "Default: found by its usual names."}
    flags = {field.name: _LAYOUT_KINDS.get(field.name, column) for field in fields(Layout)}
    return _gathered(command, "layout", flags, lambda given: Layout(**given))


def _gathered(
    command: Command,
    name: str,
    flags: dict[str, dict[str, Any]],
    build: Callable[[dict[str, Any]], object],
) -> Command:
    @wraps(command)
    def gathering(**arguments: Any) -> None:
        given = {flag: value for flag in flags if (value := arguments.pop(flag)) is not None}
        command(**arguments, **{name: build(given)})

    decorated: Command = gathering
    for flag, kind in reversed(flags.items()):
        spelt = flag.replace("_", "-")
        negation = f"/--no-{spelt}" if kind.get("is_flag") else ""
        decorated = click.option(f"--{spelt}{negation}", **kind)(decorated)
    return decorated


class ListingCommand(click.Command):
    """Lets a repeatable flag take several paths at once, as a shell's wildcards give them."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        listing = {
            option.opts[0]
            for option in self.params
            if isinstance(option, click.Option) and option.multiple and option.type is PATH
        }
        return super().parse_args(ctx, _repeat_flags(args, listing))


def _repeat_flags(args: Sequence[str], listing: set[str]) -> list[str]:
    repeated: list[str] = []
    flag = None
    for argument in args:
        if argument.startswith("-"):
            flag = argument.partition("=")[0]
        elif flag in listing and repeated[-1] != flag:
            repeated.append(str(flag))
        repeated.append(argument)
    return repeated


@contextmanager
def needing(extra: str, feature: str) -> Iterator[None]:
    """Around the imports that a command puts off, so that `adagm --help` needs no extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(feature, extra) from error

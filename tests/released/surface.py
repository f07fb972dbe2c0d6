"""Everything that a program may rely on, as a flat set of lines that a release may only add to."""

import inspect
import re
from dataclasses import fields, is_dataclass

import click

import adagm
from adagm.cli import main
from service.problems import STATUSES
from service.settings import Settings


def surface(http):
    settings = (f"setting ADAGM_{name.upper()}" for name in Settings.model_fields)
    problems = (f"problem {code} {status}" for code, status in STATUSES.items())
    return sorted({*_python(), *_commands(), *settings, *problems, *_routes(http), *_metrics(http)})


def _python():
    for name in adagm.__all__:
        exported = getattr(adagm, name)
        yield f"export {name}"
        if not isinstance(exported, type):
            continue
        yield from (f"base {name} {base.__name__}" for base in exported.__mro__[1:-1])
        if is_dataclass(exported):
            yield from (
                f"field {name} {i} {field.name}" for i, field in enumerate(fields(exported))
            )
            continue
        own = [base for base in exported.__mro__ if base.__module__.startswith("adagm")]
        for member, value in (member for base in own for member in vars(base).items()):
            if member.startswith("_") and member not in ("__init__", "__enter__"):
                continue
            yield f"member {name}.{member}"
            parameters = inspect.signature(value).parameters.values() if callable(value) else ()
            for place, given in enumerate(parameters):
                where = place if given.kind is given.POSITIONAL_OR_KEYWORD else "keyword"
                default = "" if given.default is given.empty else f"={given.default!r}"
                yield f"argument {name}.{member} {where} {given.name}{default}"


def _commands():
    context = click.Context(main)
    for name in main.list_commands(context):
        for parameter in main.get_command(context, name).params:
            for flag in parameter.opts:
                yield f"flag {name} {flag}"
                choices = getattr(parameter.type, "choices", ())
                yield from (f"flag {name} {flag} {choice}" for choice in choices)


def _routes(http):
    schema = http.get("/openapi.json").json()
    for path, methods in schema["paths"].items():
        yield from (f"route {method.upper()} {path}" for method in methods)
    for name, shape in schema["components"]["schemas"].items():
        yield from (f"json {name} {field}" for field in shape.get("properties", ()))


def _metrics(http):
    http.post("/keyphrases", json={"text": "Heat pumps"})
    for name, labels in re.findall(r"^(adagm_\w+)(\S*)", http.get("/metrics").text, re.MULTILINE):
        yield f"metric {name}"
        yield from (f"metric {name} {label}" for label in re.findall(r'(\w+)="', labels))

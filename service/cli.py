"""`adagm serve`."""

import click
from pydantic import ValidationError

from adagm.options import explain
from service.settings import Settings
from service.supervisor import supervise


def _serve(thesaurus: tuple[str, ...], **flags: str | None) -> None:
    flags["thesaurus"] = ",".join(thesaurus) or None
    try:
        settings = Settings(**{name: value for name, value in flags.items() if value is not None})  # type: ignore[arg-type]
    except ValidationError as error:
        raise click.UsageError(
            f"a flag or its ADAGM_* variable is wrong: {explain(error)}"
        ) from None
    supervise(settings)


serve = click.Command(
    "serve",
    callback=_serve,
    help="Serve keyphrases over HTTP.",
    epilog="Each flag is also a variable: --max-body-bytes is ADAGM_MAX_BODY_BYTES. "
    "ADAGM_API_KEY, which has no flag, makes clients send it as a bearer token.",
    params=[
        click.Option(
            [f"--{name.replace('_', '-')}"],
            metavar="VALUE",
            multiple=field.default == {},
            help=field.description
            + f" [default: {field.default}]" * (field.default not in (None, {})),
        )
        for name, field in Settings.model_fields.items()
        if field.description
    ],
)

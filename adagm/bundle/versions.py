"""Reading the versioned JSON that describes a bundle or a training run."""

import json
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from adagm.errors import BundleError
from adagm.text import TEXT_VERSION

Model = TypeVar("Model", bound=BaseModel)


def read_versioned(path: Path, model: type[Model], format_version: int, noun: str) -> Model:
    """Versions are checked first, since a newer file may differ in any other way."""
    try:
        fields = json.loads(path.read_bytes())
        for name, newest in (("format_version", format_version), ("text_version", TEXT_VERSION)):
            if fields[name] > newest:
                raise BundleError(
                    f"the {noun} in {path.parent} has {name} {fields[name]}, and this release "
                    f"reads up to {newest}: upgrade adagm"
                )
        return model.model_validate(fields)
    except (FileNotFoundError, NotADirectoryError):
        raise BundleError(f"{path.parent} is not a {noun}: it has no {path.name}") from None
    except ValidationError as error:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
    except KeyError as error:
        cause = f"it has no {error}"
    except (OSError, ValueError, TypeError) as error:
        cause = str(error)
    raise BundleError(f"{path} is damaged: {cause}")

"""One file a protocol, each with `add_routes`. A route needs the API key unless it is `OPEN`."""

from enum import Enum

OPEN: list[str | Enum] = ["open"]
"""As a route's `tags`."""

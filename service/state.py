"""What the routes of one worker share."""

from collections.abc import Callable
from dataclasses import dataclass

from adagm.model import Model
from service.batcher import Batcher
from service.health import Heartbeats
from service.settings import Settings


@dataclass(frozen=True)
class State:
    settings: Settings
    model: Model
    batcher: Batcher
    heartbeats: Heartbeats
    draining: Callable[[], bool]

"""What the routes of one worker share."""

from collections.abc import Callable
from dataclasses import dataclass

from adagm.pipeline.model import Model
from service.admission import Admission
from service.health import Heartbeats
from service.settings import Settings


@dataclass(frozen=True)
class State:
    settings: Settings
    model: Model
    admission: Admission
    heartbeats: Heartbeats
    draining: Callable[[], bool]

"""What the routes of one worker share."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from adagm.pipeline.model import Model
from service.admission import Admission
from service.bodies import BodyReader
from service.health import Heartbeats
from service.settings import Settings


@dataclass
class State:
    settings: Settings
    model: Model
    admission: Admission
    heartbeats: Heartbeats
    draining: Callable[[], bool]
    spare_worker: bool = False
    """Another worker is idle, and no connection has been sent its way since that was seen."""

    @cached_property
    def bodies(self) -> BodyReader:
        return BodyReader(self.settings)

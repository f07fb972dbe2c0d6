"""A container of the image that `tests.image.build` made."""

import json
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any

import psutil

from tests.commands import until
from tests.image.build import BUILDAH, output


@dataclass
class Container:
    name: str
    config: Any
    flags: list[str]

    def command(self, *arguments: str, as_root: bool = False) -> list[str]:
        flags = self.flags + ["--user=0"] * as_root
        return [*BUILDAH, "run", "--isolation=chroot", *flags, self.name, *arguments]

    def run(self, *arguments: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(self.command(*arguments), capture_output=True, text=True, timeout=90)

    def is_healthy(self) -> bool:
        _, *check = self.config["Healthcheck"]["Test"]
        return self.run(*check).returncode == 0

    @contextmanager
    def serving(self) -> Iterator[tuple[subprocess.Popen[bytes], psutil.Process]]:
        """Gives buildah's process, which ends with the service's status, and the service's."""
        entry = self.config["Entrypoint"] + self.config["Cmd"]
        with subprocess.Popen(self.command(*entry)) as buildah:
            try:
                until(lambda: buildah.poll() is not None or self.is_healthy())
                assert buildah.poll() is None, "the service did not start"
                inside = psutil.Process(buildah.pid).children(recursive=True)
                alike = [each for each in inside if each.cmdline()[1:] == entry]
                yield buildah, alike[-1]  # buildah's helper, its parent, has the same arguments
            finally:
                if buildah.poll() is None:
                    for process in psutil.Process(buildah.pid).children(recursive=True):
                        with suppress(psutil.NoSuchProcess):
                            process.kill()


@contextmanager
def created(image: str, *flags: str) -> Iterator[Container]:
    name = output(*BUILDAH, "from", "--pull-never", image)
    try:
        config = json.loads(output(*BUILDAH, "inspect", name))["Docker"]["config"]
        yield Container(name, config, list(flags))
    finally:
        output(*BUILDAH, "rm", name)


def flags_of(service: Any) -> list[str]:
    """What Compose would tell an engine, in buildah's words."""
    return [
        *(f"--env={name}={value}" for name, value in service["environment"].items()),
        *(
            f"--volume={each['source']}:{each['target']}:{'ro' if each.get('read_only') else 'rw'}"
            for each in service["volumes"]
        ),
        *(f"--mount=type=tmpfs,target={target}" for target in service["tmpfs"]),
        *(f"--cap-drop={capability}" for capability in service["cap_drop"]),
    ]

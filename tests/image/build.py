"""`python -m tests.image.build cpu|cuda`: Compose's build, by buildah, with no engine or registry.

It needs only the standard library, so it can run while the tests' environment is being installed.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[2]
STORE = ROOT / "build/image"  # apart from the user's images, since the base is only a stand-in
BUILDAH = ["buildah", f"--root={STORE}/layers", f"--runroot={STORE}/run", "--storage-driver=vfs"]
OVERLAYS = {"cpu": ["-f", "docker/compose.cpu.yml"], "cuda": []}


def output(*command: str | Path, env: dict[str, str] | None = None) -> str:
    return subprocess.check_output(command, cwd=ROOT, env=env, text=True).strip()


def compose(variant: str, **variables: str) -> Any:
    """The services as Compose resolves them, given these variables and none of the caller's."""
    files = ["--env-file", os.devnull, "-f", "docker-compose.yml", *OVERLAYS[variant]]
    env = {"PATH": os.environ["PATH"], **variables}
    config = output("docker-compose", *files, "config", "--format", "json", env=env)
    return json.loads(config)["services"]


def bootstrap(base: str, folder: Path) -> None:
    """Debian with its own Python, from apt's mirror, under the name of the Dockerfile's base."""
    suite = base.rpartition("-")[2]
    where = ["--format", "$(REPO_URI)", "Label: Debian", f"Codename: {suite}"]
    mirror = output("apt-get", "indextargets", *where).split()[:1]
    packages = "--include=ca-certificates,python-is-python3,python3-venv"
    output("mmdebstrap", "--quiet", "--variant=apt", packages, suite, folder, *mirror)
    container = output(*BUILDAH, "from", "scratch")
    output(*BUILDAH, "add", "--quiet", container, folder, "/")
    output(*BUILDAH, "commit", "--quiet", "--rm", container, base)


def pip_mounts(config: Path) -> list[str]:
    """Lends the build the index and the certificates that pip uses on this host."""
    listing = output(sys.executable, "-m", "pip", "config", "list")
    settings = dict(re.findall(r"\.(index-url|trusted-host|proxy|cert)='(.*)'", listing))
    config.write_text("[global]\n" + "".join(f"{key} = {settings[key]}\n" for key in settings))
    mounts = [f"--volume={config}:/etc/pip.conf:ro"]
    if cert := settings.get("cert"):
        mounts.append(f"--volume={cert}:{cert}:ro")
    return mounts


def build(variant: str) -> None:
    service = compose(variant)["adagm"]
    recipe = service["build"]
    dockerfile = Path(recipe["context"], recipe["dockerfile"])
    [base] = set(re.findall(r"^FROM (\S+)", dockerfile.read_text(), re.MULTILINE))
    STORE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=STORE) as folder:
        if base not in output(*BUILDAH, "images", "--format={{.Name}}:{{.Tag}}"):
            bootstrap(base, Path(folder, "base"))
        flags = [
            "--isolation=chroot",
            "--pull-never",
            "--no-cache",
            "--force-rm",
            "--format=docker",  # OCI's has no health check
            f"--file={dockerfile}",
            f"--tag={service['image']}",
            *(f"--build-arg={name}={value}" for name, value in recipe.get("args", {}).items()),
            *pip_mounts(Path(folder, "pip.conf")),
        ]
        with (STORE / f"{variant}.log").open("w") as log:
            command = [*BUILDAH, "build", *flags, recipe["context"]]
            if subprocess.call(command, stdout=log, stderr=log):
                sys.exit(Path(log.name).read_text()[-5000:])
    output(*BUILDAH, "rmi", "--prune")
    print("built", service["image"])


if __name__ == "__main__":
    build(sys.argv[1])

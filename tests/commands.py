"""Ways to run things as a user would."""

import subprocess
import time

from click.testing import CliRunner

from adagm.cli import main
from benchmarks.server import ADAGM


def adagm(*arguments, status=0, **options):
    """Runs the command in this process, which spares the tests torch's import."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == status, result.output
    return result


def start(*arguments, **options):
    return subprocess.Popen([ADAGM, *map(str, arguments)], **options)


def until(condition, seconds=90):
    """Waits for something that is bound to happen. The limit only keeps a failure from hanging."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return value

"""A parser can be slow or greedy, and only a process of its own can be stopped."""

import subprocess
import sys

from adagm.errors import InputError


def run_alone(module: str, job: bytes, seconds: float, remedy: str) -> bytes:
    """What the module prints for this input. If it fails, that is the `InputError`'s message."""
    try:
        done = subprocess.run(
            [sys.executable, "-P", "-m", module], input=job, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        raise InputError(f"it could not be read within {seconds:g} s: {remedy}") from None
    if done.returncode:
        raise InputError(done.stdout.decode(errors="replace") or f"it could not be read: {remedy}")
    return done.stdout

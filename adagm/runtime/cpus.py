"""How many cores this process may really use."""

import math
import os
from pathlib import Path

_QUOTA_FILES = (("cpu.max",), ("cpu/cpu.cfs_quota_us", "cpu/cpu.cfs_period_us"))  # cgroup 2, 1


def usable_cpus(cgroup: Path = Path("/sys/fs/cgroup")) -> int:
    """The cores in the affinity mask, or a container's CPU limit where that is lower."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    for names in _QUOTA_FILES:
        try:
            quota, period = map(
                int, " ".join((cgroup / name).read_text() for name in names).split()
            )
        except (OSError, ValueError):  # no such file, or a quota of "max"
            continue
        if quota > 0:
            return min(cores, math.ceil(quota / period))
    return cores

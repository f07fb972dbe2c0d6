"""The processes that train together: one a core or a GPU, on one machine or several."""

import ctypes
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import timedelta

import torch
from torch import distributed
from torch.multiprocessing.spawn import start_processes

from adagm.errors import DeviceError
from adagm.runtime.cpus import usable_cpus
from adagm.runtime.processes import exit_with_parent

_PATIENCE = timedelta(hours=2)  # the others wait while the leader prepares the corpus
_M_TRIM_THRESHOLD, _M_MMAP_MAX = -1, -4


@dataclass(frozen=True)
class Team:
    rank: int
    size: int
    device: torch.device

    @property
    def leads(self) -> bool:
        return self.rank == 0

    def total(self, *values: float) -> list[float]:
        """Each value, summed over the team. Also waits for everyone."""
        sums = torch.tensor(values, dtype=torch.float64, device=self.device)
        if self.size > 1:
            distributed.all_reduce(sums)
        return list(sums.tolist())


def uses_cuda(device: str) -> bool:
    if device == "cuda" and not torch.cuda.is_available():
        raise DeviceError(f"torch {torch.__version__} finds no CUDA device")
    return device != "cpu" and torch.cuda.is_available()


def under_torchrun() -> bool:
    return "WORLD_SIZE" in os.environ


@contextmanager
def joined_team(cuda: bool) -> Iterator[Team]:
    """Join the team that the environment describes in torchrun's terms, or work alone."""
    rank, size = int(os.environ.get("RANK", 0)), int(os.environ.get("WORLD_SIZE", 1))
    device = torch.device("cpu")
    if cuda:
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    _tune_cpu()
    if size > 1:
        distributed.init_process_group("nccl" if cuda else "gloo", timeout=_PATIENCE)
    try:
        yield Team(rank, size, device)
    finally:
        torch.set_flush_denormal(False)  # it would change all later arithmetic on this thread
        if size > 1:
            distributed.destroy_process_group()


def launch(work: Callable[[Team], None], cuda: bool, processes: int | None, most: int) -> None:
    """Run `work` in a team on this machine."""
    size = processes or min(torch.cuda.device_count() if cuda else usable_cpus(), most)
    if size == 1:
        with joined_team(cuda) as team:
            work(team)
        return
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    start_processes(_member, (size, port, cuda, work), size)  # type: ignore[no-untyped-call]


def _member(rank: int, size: int, port: int, cuda: bool, work: Callable[[Team], None]) -> None:
    exit_with_parent()  # an orphan would go on writing checkpoints beside the run that resumes it
    os.environ.update(RANK=str(rank), LOCAL_RANK=str(rank), WORLD_SIZE=str(size))
    os.environ.update(MASTER_ADDR="127.0.0.1", MASTER_PORT=str(port))
    with joined_team(cuda) as team:
        work(team)


def _tune_cpu() -> None:
    torch.set_num_threads(1)  # a second process adds far more than a second thread
    torch.set_flush_denormal(True)
    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        # glibc would hand each large tensor back to the kernel, and fault it in again next step.
        mallopt(_M_MMAP_MAX, 0)
        mallopt(_M_TRIM_THRESHOLD, 2**31 - 1)

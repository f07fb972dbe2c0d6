"""A bundle, loaded and warmed up."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from adagm.decoding.beams import Search
from adagm.decoding.fixed import fixed
from adagm.ranking.ranker import Ranker
from adagm.runtime.bundle import RANKER, Bundle, Manifest
from adagm.runtime.cpus import usable_cpus
from adagm.runtime.devices import Device, DeviceChoice
from adagm.runtime.network import Network
from adagm.text.lexicon import Lexicon
from adagm.text.windows import read_windows

_MOST_USEFUL_THREADS = 4


def default_threads(processes: int = 1) -> int:
    return min(max(usable_cpus() // processes, 1), _MOST_USEFUL_THREADS)


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    lexicon: Lexicon
    ranker: Ranker
    network: Network

    @property
    def name(self) -> str:
        return f"{self.manifest.name} {self.manifest.version}"

    @property
    def device(self) -> Device:
        return self.network.device

    @classmethod
    def load(
        cls,
        folder: str | Path | None = None,
        device: DeviceChoice = "auto",
        threads: int | None = None,
        gpu_memory_mb: int = Device.gpu_memory_mb,
    ) -> Self:
        bundle = Bundle.open(folder)
        lexicon = Lexicon.load(bundle.folder)
        network = Network.on(
            device,
            bundle.folder,
            bundle.manifest.states,
            lexicon.vocabulary.generated,
            threads=threads or default_threads(),
            gpu_memory_mb=gpu_memory_mb,
        )
        model = cls(bundle.manifest, lexicon, Ranker.load(bundle.folder / RANKER), network)
        model._warm_up()
        return model

    def _warm_up(self) -> None:
        """On CUDA, a full batch: kernels are chosen and memory is claimed before any request."""
        source = self.lexicon.source(next(read_windows("", "warm the model up " * 64)))
        count = self.device.batch_tokens // len(source.ids) if self.device.kind == "cuda" else 1
        search = Search(self.manifest.decoders["adaptive"].beam_size, max_words=2)
        fixed(self.network.encode([source] * count), [search] * count)

"""A bundle, loaded and warmed up."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.manifest import RANKER, Bundle, Manifest
from adagm.decoding.beams import Search
from adagm.decoding.fixed import fixed
from adagm.errors import DeviceError
from adagm.ranking.ranker import Ranker
from adagm.runtime.cpus import usable_cpus
from adagm.runtime.devices import GPU_MEMORY_MB, Device, DeviceChoice
from adagm.runtime.network import Network
from adagm.text import language_of
from adagm.text.windows import MAX_TOKENS, read_windows
from adagm.thesaurus.loading import load_thesauri
from adagm.thesaurus.subjects import Thesaurus

log = logging.getLogger("adagm")

_MOST_USEFUL_THREADS = 4


def default_threads(processes: int = 1) -> int:
    return min(max(usable_cpus() // processes, 1), _MOST_USEFUL_THREADS)


def by_own_name(thesaurus: str | None) -> dict[str, Path]:
    """Outside a service, the name of a thesaurus is its path."""
    return {} if thesaurus is None else {thesaurus: Path(thesaurus).absolute()}


@dataclass(frozen=True)
class Model:
    manifest: Manifest
    lexicon: Lexicon
    ranker: Ranker
    network: Network
    thesauri: Mapping[str, Thesaurus] = field(default_factory=dict)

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
        gpu_memory_mb: int = GPU_MEMORY_MB,
        batch_tokens: int | None = None,
        thesauri: Mapping[str, Path] | None = None,
    ) -> "Model":
        """Each of the `thesauri` is an index, or a file to make one from."""
        if device not in ("auto", "cpu", "cuda"):
            raise DeviceError(f"unknown device '{device}': choose auto, cpu or cuda")
        bundle = Bundle.open(folder)
        manifest, lexicon = bundle.manifest, bundle.lexicon()
        ranker, limits = Ranker.load(bundle.folder / RANKER), (gpu_memory_mb, batch_tokens)
        loaded = load_thesauri(thesauri or {}, bundle, lexicon)

        def on(device: Device) -> "Model":
            network = Network(bundle.folder, manifest.states, lexicon.vocabulary.generated, device)
            model = cls(manifest, lexicon, ranker, network, loaded)
            model._warm_up()
            return model

        if device != "cpu":
            try:
                model = on(Device("cuda", threads or default_threads(), *limits))
            except DeviceError as error:
                if device == "cuda":
                    raise
                log.info("using the CPU: %s", error)
            else:
                log.info("using CUDA")
                return model
        return on(Device("cpu", threads or default_threads(), *limits))

    def _warm_up(self) -> None:
        """On CUDA, the largest batch: kernels are chosen and memory claimed before any request."""
        device, on_cuda = self.device, self.device.kind == "cuda"
        text = "warm " * (MAX_TOKENS if on_cuda else 1)
        window = next(read_windows(self.lexicon.analyser(), "", text))
        source = self.lexicon.source(window)
        self.ranker.rank(
            [[]], [window], ["keyphrases"], self.lexicon.phrasebook
        )  # builds its indexes
        language_of(self.lexicon.text_version, None, "", text)
        count = max(device.batch_tokens // MAX_TOKENS * on_cuda, 1)
        search = Search(self.manifest.decoders["adaptive"].beam_size, max_words=2)
        try:
            fixed(self.network.encode([source] * count), [search] * count)
        except Exception as error:  # ONNX Runtime's errors share no base class
            raise DeviceError(
                f"{device.kind} cannot run a batch of {device.batch_tokens} tokens within "
                f"{device.gpu_memory_mb} MB: {str(error).strip()}"
            ) from error

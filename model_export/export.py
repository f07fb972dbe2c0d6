"""From a run or a bundle to a new bundle, which appears only when it has passed its checks."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from safetensors.torch import save

from adagm.bundle import manifest as bundle
from adagm.bundle.lexicon import PIECES
from adagm.bundle.manifest import Bundle, Cuts, Manifest, SearchDefaults
from adagm.errors import BundleError
from adagm.formats.records import Record
from adagm.options import DecoderName
from adagm.pipeline.model import Model
from adagm.ranking.ranker import Ranker
from adagm.runtime.devices import Device
from adagm.runtime.network import ENCODER, STEP, Network
from adagm.text import language_of
from adagm.text.v2.languages import ENGLISH, LANGUAGES
from model_export.calibration import calibrate, untrained_ranker
from model_export.encoder_graph import encoder_graph
from model_export.parity import check_parity
from model_export.step_graph import state_names, step_graph
from training.trained import Trained, is_bundle

DECODERS: dict[DecoderName, SearchDefaults] = {
    "adaptive": SearchDefaults(beam_size=16, alpha=0.006),
    "parallel": SearchDefaults(beam_size=16, alpha=0.006),
    "beam": SearchDefaults(beam_size=20),
    "sibling": SearchDefaults(beam_size=50),
    "bsdar": SearchDefaults(beam_size=50),
}
_NARROW: dict[DecoderName, SearchDefaults] = {
    "adaptive": SearchDefaults(beam_size=12, alpha=0.012),
    "parallel": SearchDefaults(beam_size=12, alpha=0.012),
}
"""From text version 2 on, a search settles only the default answer and a list's first places."""
_WITHOUT_RESET: dict[DecoderName, SearchDefaults] = {"greedy": SearchDefaults(beam_size=1)}
_MEASURED_SHARE = 0.005
"""Of the calibration documents. A rarer language is likelier a slip of detection."""
_VERBATIM = ".gitattributes"
"""Or git on Windows would change line ends, and with them checksums."""


def export(source: Path, out: Path, records: Sequence[Record], name: str | None = None) -> Manifest:
    """Calibrates on `records`. Without any, `source` is a bundle and keeps its calibration."""
    if out.exists() and not is_bundle(out) and (out.is_file() or any(out.iterdir())):
        raise BundleError(f"{out} exists and is not a bundle: choose another --out")
    trained = Trained.load(source)
    before = Bundle.open(source).manifest if is_bundle(source) else None
    inherited = source / bundle.RANKER
    ranker = Ranker.load(inherited) if inherited.exists() else untrained_ranker()
    version = trained.lexicon.text_version
    spoken = (language_of(version, r.language, r.title, r.text) for r in records if version > 1)
    counts = Counter(spoken) or Counter(
        dict.fromkeys(before.measured_languages if before else [ENGLISH], 1)
    )
    measured = sorted(
        code for code, count in counts.items() if count >= _MEASURED_SHARE * counts.total()
    )
    decoders = DECODERS | _NARROW if version > 1 else DECODERS
    if before and not records:  # its cuts are for its own search
        decoders = decoders | before.decoders
    manifest = Manifest(
        text_version=version,
        name=name or (before.name if before else f"adagm-{trained.recipe.name}"),
        version="",
        recipe=trained.recipe.model_dump(mode="json"),
        states=state_names(trained.recipe.model),
        decoders=decoders if trained.recipe.model.reset == "all" else decoders | _WITHOUT_RESET,
        languages=sorted(LANGUAGES) if trained.lexicon.pieces else measured,
        measured_languages=measured,
        cuts=before.cuts if before else Cuts(present=0, absent=0),
        training=trained.summary,
        calibration=before.calibration if before else {},
        checksums={},
    )
    out.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=out.parent, prefix=f".{out.name}-") as scratch:
        folder = Path(scratch)
        write_graphs(trained, folder)
        network = Network(folder, manifest.states, trained.model.generated, Device("cpu"))
        check_parity(trained.model, network)
        if records or not before:
            fitted = calibrate(Model(manifest, trained.lexicon, ranker, network), records)
            ranker, manifest.cuts, manifest.calibration = fitted.ranker, fitted.cuts, fitted.report
            if fitted.wider_search:
                manifest.decoders |= dict.fromkeys(_NARROW, fitted.wider_search)
        trained.lexicon.save(folder)
        ranker.save(folder / bundle.RANKER)
        manifest.checksums = bundle.checksums(folder, bundle.files_of(manifest))
        manifest.version = "".join(
            manifest.checksums[file][:4] for file in (bundle.WEIGHTS, bundle.RANKER)
        )
        (folder / bundle.MANIFEST).write_text(manifest.model_dump_json(indent=2) + "\n", "utf-8")
        (folder / _VERBATIM).write_bytes(b"* -text\n")
        (out / PIECES).unlink(missing_ok=True)  # an earlier model's; a model card would stay
        for file in (*bundle.files_of(manifest), _VERBATIM, bundle.MANIFEST):
            (folder / file).replace(out / file)
    return manifest


def write_graphs(trained: Trained, folder: Path) -> None:
    """Also rounds the torch model to the half precision that the bundle stores."""
    halves = {
        name: tensor.half() if tensor.is_floating_point() else tensor
        for name, tensor in trained.model.state_dict().items()
    }
    trained.model.load_state_dict(halves)
    weights, recipe = folder / bundle.WEIGHTS, trained.recipe.model
    weights.write_bytes(save(halves))
    encoder_graph(recipe, weights).save(folder / ENCODER)
    step_graph(recipe, trained.model.generated, weights).save(folder / STEP)

"""Everything that a run does once: read the files, build the lexicon, set the first weights."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.manifest import RANKER, Bundle
from adagm.bundle.vocabulary import Vocabulary
from adagm.errors import InputError
from adagm.formats.reading import find_files, read_labelled
from adagm.formats.records import Record
from adagm.text import analyser_for
from adagm.text.source import UNKNOWN
from training.corpus import Corpus, CorpusBuilder, make_example
from training.embeddings import word_vectors
from training.lexicon import build_phrasebook, build_vocabulary
from training.model import AdaGM
from training.model.pretrained import PretrainedEmbedding
from training.run import Progress, Run, RunInfo, save_checkpoint
from training.spelling import Speller
from training.trained import Trained

_OUTPUT_LAYER = ("decoder.tied_bias", "decoder.output.weight", "decoder.output.bias")
_HALF_TRUSTED_COUNT = 200
"""What a trained table holds for a word with far fewer occurrences is mostly noise."""


def prepare(run: Run, info: RunInfo) -> None:
    recipe = info.recipe
    bundle = info.init or info.weights
    base = Trained.from_bundle(Bundle.open(bundle)) if bundle else None
    # A lexicon that had counted these documents before would give their labels away.
    kept = base.lexicon if base and info.init else None
    valid = _collect(info.valid, info, "validation")
    train = _collect(info.train, info, "training")
    speller = Speller(train, analyser_for(info.text_version))
    vocabulary = build_vocabulary(train, speller, recipe.data, kept.vocabulary if kept else None)
    corpus = train.build(vocabulary)
    phrasebook = build_phrasebook(train, speller, corpus, kept.phrasebook if kept else None)

    torch.manual_seed(recipe.training.seed)
    vectors = None
    if not kept and (repository := recipe.training.pretrained_embeddings):
        usual = speller.units()
        words = [usual.get(unit, unit) for unit in vocabulary.units]
        vectors = torch.from_numpy(word_vectors(repository, words, recipe.model.embedding_size))
    model = AdaGM(recipe.model, vocabulary, vectors)
    if base:
        _inherit(model, vocabulary, corpus, base)

    run.folder.mkdir(parents=True, exist_ok=True)
    if info.init:
        shutil.copyfile(info.init / RANKER, run.folder / RANKER)  # export starts from it
    Lexicon(vocabulary, phrasebook, info.text_version).save(run.folder)
    corpus.save(run.corpus("train"))
    valid.build(vocabulary).save(run.corpus("valid"))
    save_checkpoint(run.last, model.state_dict(), Progress())
    run.describe(info)


def _collect(paths: Sequence[Path], info: RunInfo, split: str) -> CorpusBuilder:
    builder = CorpusBuilder(info.recipe.data.units)
    records = _read_once(paths, info)
    counted = tqdm(records, f"reading {split} files", unit=" documents", leave=False, disable=None)
    read = kept = 0
    for record, repeats in counted:
        read += 1
        if example := make_example(record, info.recipe.data):
            kept += 1
            builder.add(example, repeats)
    print(f"{kept} of {read} {split} documents have labels and fit the recipe", file=sys.stderr)
    if not builder.types:
        raise InputError(f"the {split} files have no labelled document within the recipe's limits")
    return builder


def _read_once(paths: Sequence[Path], info: RunInfo) -> Iterator[tuple[Record, int]]:
    """Each record, and how often its file is given. A copy would give its labels away."""
    mentions = defaultdict(list)
    for file in find_files(paths, info.layout):
        mentions[file.path.resolve()].append(file.path)
    for repeats in sorted(set(map(len, mentions.values()))):
        files = [given[0] for given in mentions.values() if len(given) == repeats]
        for record in read_labelled(files, info.layout, info.skip_bad):
            yield record, repeats


def _inherit(model: AdaGM, vocabulary: Vocabulary, corpus: Corpus, base: Trained) -> None:
    """A new word starts as the unknown word that it was, and as unlikely as the rarest output."""
    old, weights = base.lexicon.vocabulary, base.model.state_dict()
    rows = [old.ids.get(unit, UNKNOWN) for unit in vocabulary.units]
    table = weights.pop("embedding.weight")[rows]
    if isinstance(model.embedding, PretrainedEmbedding):
        counts = np.bincount(corpus.type_ids[corpus.tokens], minlength=len(vocabulary))
        trust = torch.from_numpy(counts / (counts + _HALF_TRUSTED_COUNT)).float()
        trust[: vocabulary.generated] = 1  # these rows are the output layer too
        model.embedding.imitate(table, trust)
    else:
        model.embedding.load_state_dict({"weight": table})
    rarest = old.generated - 1
    generated = vocabulary.units[: vocabulary.generated]
    outputs = [min(old.ids.get(unit, rarest), rarest) for unit in generated]
    for name in _OUTPUT_LAYER[:1] if base.recipe.model.tied_output else _OUTPUT_LAYER[1:]:
        weights[name] = weights[name][outputs]
    model.load_state_dict(model.state_dict() | weights)

"""Everything that a run does once: read the files, build the lexicon, set the first weights."""

import shutil
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from adagm.bundle.lexicon import Lexicon
from adagm.bundle.manifest import RANKER, Bundle
from adagm.errors import InputError
from adagm.formats.reading import find_files, read_labelled
from adagm.formats.records import Record
from training.corpus import CorpusBuilder, make_example
from training.embeddings import word_vectors
from training.inheritance import inherit
from training.lexicon import build_phrasebook, build_vocabulary
from training.model import AdaGM
from training.pieces import pretrained_pieces
from training.run import Progress, Run, RunInfo, save_checkpoint
from training.spelling import Speller
from training.trained import Trained


def prepare(run: Run, info: RunInfo) -> None:
    recipe = info.recipe
    bundle = info.init or info.weights
    base = Trained.from_bundle(Bundle.open(bundle)) if bundle else None
    # A lexicon that had counted these documents before would give their labels away.
    kept = base.lexicon if base and info.init else None
    valid = _collect(info.valid, info, "validation")
    train = _collect(info.train, info, "training")
    speller = Speller(train, info.text_version)
    vocabulary = build_vocabulary(train, speller, recipe.data, kept.vocabulary if kept else None)
    pieces, piece_vectors = base.lexicon.pieces if base else None, None
    if recipe.data.pieces and not pieces:
        sizes = recipe.data.pieces, recipe.model.piece_size
        pieces, piece_vectors = pretrained_pieces(recipe.training.pretrained_pieces, *sizes)
    corpus = train.build(vocabulary, pieces)
    phrasebook = build_phrasebook(train, speller, corpus, kept.phrasebook if kept else None)
    lexicon = Lexicon(vocabulary, phrasebook, info.text_version, pieces)

    torch.manual_seed(recipe.training.seed)
    vectors, usual = None, speller.units()
    words = [usual.get(unit, unit) for unit in vocabulary.units]
    if not kept and (repository := recipe.training.pretrained_embeddings):
        vectors = torch.from_numpy(word_vectors(repository, words, recipe.model.embedding_size))
    model = AdaGM(recipe.model, lexicon, vectors)
    if piece_vectors is not None:
        model.get_parameter("encoder.details.pieces.table").copy_(torch.from_numpy(piece_vectors))
    if base:
        inherit(model, lexicon, words, corpus, base)

    run.folder.mkdir(parents=True, exist_ok=True)
    if info.init:
        shutil.copyfile(info.init / RANKER, run.folder / RANKER)  # export starts from it
    lexicon.save(run.folder)
    corpus.save(run.corpus("train"))
    valid.build(vocabulary, pieces).save(run.corpus("valid"))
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

import os
import pickle
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from copy import copy, deepcopy
from itertools import permutations
from pathlib import Path

import pandas
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from adagm import (
    Client,
    DeviceError,
    Document,
    DocumentError,
    KeyphraseGenerator,
    OptionError,
    Result,
)
from adagm.cli.predict import predict
from adagm.options import OptionArguments, Options
from adagm.runtime.cpus import usable_cpus
from adagm.runtime.devices import Device
from adagm.text import TEXT_VERSION, analyser_for
from tests.corpus import ABSTRACT, TITLE, papers
from tests.text.test_text import messy

phrase_key = analyser_for(TEXT_VERSION).key
RELEASED = Path(__file__).parents[1] / "released/0.1.0/bundle"
TEXTS = [ABSTRACT, TITLE, "Tunnels", ABSTRACT * 4, *(paper["abstract"] for paper in papers(8))]


def scores(result):
    return {phrase.key: phrase.score for phrase in result.keyphrases}


@pytest.mark.device
@settings(max_examples=25)
@given(
    st.lists(st.sampled_from(TEXTS), min_size=2, max_size=8),
    st.sampled_from(
        [{}, {"top_k": 20}, *({"decoder": d} for d in ("parallel", "sibling", "bsdar"))]
    ),
)
def test_an_answer_does_not_depend_on_its_batch_mates(generator, texts, options):
    for text, together in zip(texts, generator.generate_many(texts, **options), strict=True):
        batched, alone = scores(together), scores(generator.generate(text, **options))
        assert batched == pytest.approx(alone, abs=1e-4)


@given(messy, messy)
def test_any_text_gets_a_sound_answer(generator, title, rest):
    text = f"{rest} heat pumps {rest}"
    phrases = generator.generate(text, title=title, top_k=8).keyphrases
    assert [p.score for p in phrases] == sorted((p.score for p in phrases), reverse=True)
    assert len({p.key for p in phrases}) == len(phrases) <= 8
    for phrase in phrases:
        assert 0 <= phrase.score <= 1
        assert phrase.present == bool(phrase.spans) == bool(phrase.occurrences)
        assert all(
            0 <= s.start < s.end <= len(title if s.field == "title" else text) for s in phrase.spans
        )


def test_one_generator_serves_many_threads(generator):
    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(generator.generate, TEXTS * 3))
    assert [a.keyphrases for a in answers] == [
        generator.generate(text).keyphrases for text in TEXTS
    ] * 3


def test_documents_come_in_three_forms(generator):
    forms = [ABSTRACT, Document(ABSTRACT), {"id": 7, "text": ABSTRACT, "title": None}]
    assert len({tuple(scores(result)) for result in generator.generate_many(iter(forms))}) == 1


def test_top_k_lifts_the_cut_and_fills(generator):
    assert len(generator.generate(ABSTRACT).keyphrases) < 15
    assert len(generator.generate(ABSTRACT, top_k=30).keyphrases) == 30
    assert len(generator.generate(ABSTRACT, top_k=2).keyphrases) == 2


def test_min_score_is_the_only_cut_when_given(generator):
    low, high = (
        generator.generate(ABSTRACT, min_score=cut, top_k=100).keyphrases for cut in (0.01, 0.3)
    )
    assert len(low) > len(high) > 0
    assert low[-1].score >= 0.01
    assert high[-1].score >= 0.3


@pytest.mark.parametrize("kind", ["present", "absent"])
def test_include_comes_before_top_k(generator, kind):
    phrases = generator.generate(ABSTRACT, include=kind, top_k=6).keyphrases
    assert [phrase.present for phrase in phrases] == [kind == "present"] * 6


def test_exclude_matches_by_key_and_comes_before_top_k(generator):
    assert phrase_key("coastal erosion") in scores(generator.generate(ABSTRACT, top_k=3))
    others = scores(generator.generate(ABSTRACT, top_k=3, exclude=("COASTAL-EROSIONS",)))
    assert len(others) == 3
    assert phrase_key("coastal erosion") not in others


def test_the_cut_comes_after_the_windows_are_merged(generator):
    text = "\n\n".join([f"{ABSTRACT} {ABSTRACT}"] * 6)
    everything, high = (
        scores(generator.generate(text, min_score=cut, beam_size=24, alpha=0.01))
        for cut in (0, 0.4)
    )
    assert high == {key: score for key, score in everything.items() if score >= 0.4}


def test_excluding_the_default_answer_brings_up_the_next_phrase(generator):
    present = [phrase.text for phrase in generator.generate(ABSTRACT).keyphrases if phrase.present]
    assert sum(p.present for p in generator.generate(ABSTRACT, exclude=present).keyphrases) == 1


def test_min_and_max_words(generator):
    def sizes(**options):
        phrases = generator.generate(ABSTRACT, top_k=8, **options).keyphrases
        return {len(phrase.text.replace("-", " ").split()) for phrase in phrases}

    assert sizes(max_words=1) == {1}
    assert sizes(min_words=3, max_words=3) == {3}


@pytest.mark.parametrize("bundle", [None, RELEASED])
def test_stop_words_and_nested_work_with_either_text_version(bundle):
    generator, wide = (
        KeyphraseGenerator(bundle, threads=1),
        {"top_k": 60, "beam_size": 200, "alpha": 0},
    )

    def texts(**options):
        text = "We study soil erosion. Soil and erosion shape heat pumps, and pumps move heat."
        return [p.text.lower() for p in generator.generate(text, **wide, **options).keyphrases]

    def nests(found):
        return any(f" {a} " in f" {b} " for a, b in permutations(found, 2))

    assert any("pump" in text for text in texts())
    assert {"pump" in text for text in texts(stop_words=["Pump"])} == {False}
    assert (nests(texts()), nests(texts(nested=False))) == (True, False)


def test_a_model_of_text_version_1_has_one_language_and_one_style():
    generator = KeyphraseGenerator(RELEASED)
    result = generator.generate(ABSTRACT, language="de")
    assert (result.language, result.warnings[0].code) == ("en", "unsupported_language")
    with pytest.raises(OptionError, match="style"):
        generator.generate(ABSTRACT, style="tags")


def test_raw_is_the_decoders_own_list_of_the_first_window(generator):
    result = generator.generate(ABSTRACT, raw=True)
    log_probs = [phrase.log_prob for phrase in result.keyphrases]
    assert log_probs == sorted(log_probs, reverse=True)
    assert len(log_probs) == result.metrics.beam_width
    assert not result.warnings
    long = generator.generate(f"{ABSTRACT} " * 30, raw=True)
    assert (long.metrics.windows, [warning.code for warning in long.warnings]) == (1, ["truncated"])


def test_a_filter_that_nothing_passes_gives_an_empty_list(generator):
    result = generator.generate(ABSTRACT, alpha=1)
    assert (result.keyphrases, result.metrics.beam_width) == ((), 0)


@pytest.mark.parametrize(
    "options",
    [
        {"topk": 3},
        {"top_k": 0},
        {"beam_size": 201},
        {"min_score": float("nan")},
        {"exclude": "one"},
        {"alpha": 0.1, "decoder": "beam"},
        {"decoder": "greedy"},
        {"length_penalty": 1},
        {"language": "German"},
        {"min_words": 7},
    ],
)
def test_a_bad_option_is_named(generator, options):
    with pytest.raises(OptionError, match=f"^{next(iter(options))}: "):
        generator.generate(ABSTRACT, **options)


@pytest.mark.parametrize(
    ("documents", "cause"),
    [
        ([" \n"], "blank"),
        ([b"x"], "strings"),
        ([{"abstract": "x"}], "abstract"),
        ("one", "several"),
    ],
)
def test_a_bad_document_is_named(generator, documents, cause):
    with pytest.raises(DocumentError, match=cause):
        generator.generate_many(documents)


def test_an_unknown_device_is_named():
    with pytest.raises(DeviceError, match="gpu"):
        KeyphraseGenerator(device="gpu")


@pytest.mark.parametrize(("quota", "cores"), [("50000 100000", 1), ("max 100000", None)])
def test_threads_follow_a_containers_cpu_limit(tmp_path, quota, cores):
    unlimited = usable_cpus(tmp_path)
    (tmp_path / "cpu.max").write_text(quota)
    assert usable_cpus(tmp_path) == (cores or unlimited)


def test_serving_does_not_import_torch():
    check = "import sys, service.worker, adagm.cli.predict; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", check]).returncode == 0


def test_steps_count_the_longest_phrase_and_its_end(generator):
    assert generator.generate(ABSTRACT, max_words=2).metrics.steps == 3


def test_a_generator_is_pickled_and_copied(toy_bundle, monkeypatch):
    monkeypatch.chdir(toy_bundle.parent)
    generator = KeyphraseGenerator(toy_bundle.name, threads=1)
    monkeypatch.chdir("/")
    for twin in (pickle.loads(pickle.dumps(generator)), copy(generator), deepcopy(generator)):
        assert twin.generate(ABSTRACT).keyphrases == generator.generate(ABSTRACT).keyphrases


FORK = """
import os, sys
from adagm import KeyphraseGenerator

generator = KeyphraseGenerator(device="cpu", threads=3)
expected = generator.generate("Heat pumps").keyphrases
for tags in (False, True):
    if os.fork() == 0:
        sys.exit(tags and generator.generate("Heat pumps").keyphrases != expected)
    assert os.wait()[1] == 0
"""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this platform does not fork")
def test_a_forked_child_tags_and_exits():
    with subprocess.Popen([sys.executable, "-c", FORK], start_new_session=True) as process:
        try:
            assert process.wait(60) == 0
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def test_a_data_frame_is_refused_with_a_remedy_that_works(generator):
    table = pandas.DataFrame({"title": [TITLE], "text": [ABSTRACT]})
    with pytest.raises(DocumentError, match=r"to_dict\('records'\)"):
        generator.generate_many(table)
    for documents in (table["text"], table[["title", "text"]].to_dict("records")):
        assert [bool(r.keyphrases) for r in generator.generate_many(documents)] == [True]


@pytest.mark.parametrize("remote", [False, True])
def test_a_failing_document_is_named_or_has_its_error_in_its_place(generator, server, remote):
    tagger, documents = Client(server.url) if remote else generator, [TITLE, " ", 3, ABSTRACT]
    with pytest.raises(DocumentError, match=r"^document 1: .*blank"):
        tagger.generate_many(documents)
    outcomes = tagger.generate_many(documents, errors="return")
    assert list(map(type, outcomes)) == [Result, DocumentError, DocumentError, Result]
    with pytest.raises(OptionError, match="errors"):
        tagger.generate_many(documents, errors="ignore")


@pytest.mark.parametrize("tagger", [KeyphraseGenerator, Client])
def test_public_methods_have_docstrings(tagger):
    names = [name for name in dir(tagger) if not name.startswith("_")]
    assert "generate_many" in names
    assert [name for name in names if not getattr(tagger, name).__doc__] == []


def test_the_typed_arguments_flags_and_docs_have_every_option():
    assert list(OptionArguments.__annotations__) == list(Options.model_fields)
    assert Options.model_fields.keys() <= {parameter.name for parameter in predict.params}
    page = (Path(__file__).parents[2] / "docs/api.md").read_text()
    assert [name for name in Options.model_fields if f"`{name}`" not in page] == []


def test_values_bound_as_on_cuda_give_the_same_answers(generator, monkeypatch):
    for options in ({}, {"decoder": "bsdar"}):
        free = [result.keyphrases for result in generator.generate_many(TEXTS, **options)]
        with monkeypatch.context() as patch:
            patch.setattr(Device, "binds", True)
            assert [r.keyphrases for r in generator.generate_many(TEXTS, **options)] == free

import pytest

from adagm.ranking import selection, v1
from adagm.ranking.candidates import Candidate
from adagm.ranking.ranker import Candidates
from adagm.ranking.wanted import Wanted
from adagm.text import analyser_for
from adagm.text.windows import read_windows

DEFAULT, LISTED = Wanted(200, (0.05, 0.1), True), Wanted(10, (0, 0), False)


def ranked(scores, text=None, version=2):
    window = next(read_windows(analyser_for(version), "", text or ", ".join(scores)))
    phrases = []
    for phrase in scores:
        words = window.analyser.tokenise(phrase).words
        stems = f" {' '.join(word.stem for word in words)} "
        phrases.append(Candidate(words, stems, 0.1, 0.1, window.find(stems), 0, ""))
    return Candidates(window, phrases, scores=list(scores.values()))


def texts(windows, wanted, select=selection.select):
    return [phrase.text for phrase in select([(200, windows)], wanted)]


@pytest.mark.parametrize(("version", "select"), [(1, v1.select), (2, selection.select)])
def test_each_window_of_a_long_document_gets_its_say(version, select):
    loud = ranked({f"topic{n}": 0.9 - n / 100 for n in range(20)}, version=version)
    windows = [loud, ranked({"mead": 0.25}, version=version)]
    assert texts(windows, DEFAULT, select) == [*(f"topic{n}" for n in range(10)), "mead"]
    assert texts(windows, LISTED._replace(limit=11), select)[-1] == "topic10"


def test_the_opening_holds_the_main_subject():
    assert texts([ranked({"bees": 0.4}), ranked({"mead": 0.6})], LISTED) == ["bees", "mead"]


def test_a_wider_search_neither_passes_nor_rescores_the_settled_places():
    text = "bees, mead, wax, honey"
    narrow, wide = {"bees": 0.5, "mead": 0.3, "wax": 0.1}, {"honey": 0.9, "mead": 0.8}
    found = selection.select([(2, [ranked(narrow, text)]), (9, [ranked(wide, text)])], LISTED)
    assert [(p.text, p.score) for p in found] == [
        ("bees", 0.5),
        ("mead", 0.3),
        ("honey", 0.3),
        ("wax", 0.1),
    ]


def test_a_stem_that_stands_for_two_words_gives_two_phrases():
    window = ranked({"universe": 0.8}, "the universe, a universe, one university")
    first, second = selection.select([(200, [window])], LISTED)
    assert [(p.text, p.occurrences) for p in (first, second)] == [
        ("universe", 2),
        ("university", 1),
    ]
    assert second.score < 0.1


def test_spans_cover_every_spelling_of_a_key():
    [phrase] = selection.select([(200, [ranked({"WiFi": 0.5}, "WiFi, Wi-Fi and WiFi")])], LISTED)
    assert (phrase.text, phrase.occurrences) == ("WiFi", 3)


@pytest.mark.parametrize(
    ("text", "scores", "expected"),
    [
        ("We met Ada Quill. Quill writes.", {"Quill": 0.6, "Ada Quill": 0.1}, ["Ada Quill"]),
        (
            "Quill is an app. Quill Maps too.",
            {"Quill": 0.6, "Quill Maps": 0.3},
            ["Quill", "Quill Maps"],
        ),
        ("Bake banana bread.", {"bread": 0.6, "banana bread": 0.2}, ["banana bread"]),
        (
            "Bake banana bread, or any bread.",
            {"bread": 0.6, "banana bread": 0.2},
            ["bread", "banana bread"],
        ),
    ],
)
def test_a_fragment_gives_way_to_its_whole(text, scores, expected):
    assert texts([ranked(scores, text)], DEFAULT) == expected


@pytest.mark.parametrize(
    ("text", "phrase", "alias"),
    [
        ("We run a life cycle assessment (LCA).", "LCA", "life cycle assessment"),
        ("An MRI (magnetic resonance imaging) scan.", "magnetic resonance imaging", "MRI"),
        ("We track interleukin 6 (IL-6) daily.", "interleukin 6", "IL-6"),
        ("Large language models err, as LLMs do.", "Large language models", "LLMs"),
        ("We sell heat pumps (UK).", "heat pumps", None),
    ],
)
def test_aliases(text, phrase, alias):
    [found] = selection.select([(200, [ranked({phrase: 0.5}, text)])], LISTED)
    assert found.aliases == (alias,) * bool(alias)

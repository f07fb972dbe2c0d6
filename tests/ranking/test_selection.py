from adagm.ranking.candidates import Candidate
from adagm.ranking.ranker import Candidates
from adagm.ranking.selection import Selection, select
from adagm.text import analyser_for
from adagm.text.windows import read_windows

DEFAULT = Selection(200, (0.1, 0.1), True, (False, True), frozenset())


def ranked(scores):
    window = next(read_windows(analyser_for(1), "", ", ".join(scores)))
    phrases = [
        Candidate([word], f" {word.stem} ", 0.1, 0.1, window.find(f" {word.stem} "), 0, "")
        for word in map(window.analyser.word, scores)
    ]
    return Candidates(window, phrases, scores=list(scores.values()))


def test_each_window_of_a_long_document_gets_its_say():
    loud = ranked({f"topic{number}": 0.9 - number / 100 for number in range(20)})
    windows = [loud, ranked({"mead": 0.2})]
    assert [phrase.text for phrase in select(windows, DEFAULT)][-2:] == ["topic9", "mead"]
    by_score = DEFAULT._replace(limit=11, own_cuts=False)
    assert select(windows, by_score)[-1].text == "topic10"

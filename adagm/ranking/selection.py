"""A document's list: its phrases in order, each once and whole, and where to cut.

A phrase's place depends only on those before it, so a short list is the head of a long one.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice

from adagm.ranking.acronyms import other_names
from adagm.ranking.mentions import Mention, is_modifier, spelling
from adagm.ranking.phrases import Phrase, default_length, drafted, merge_windows
from adagm.ranking.ranker import Candidates
from adagm.ranking.wanted import Found, Wanted, key_of
from adagm.results import Keyphrase
from adagm.text.v2.languages import ENGLISH

Search = tuple[int, Sequence[Candidates]]
"""How many places of the list a search settles, and its candidates in each window."""

_OPENING_SHARE = 0.6
"""Of a long document's scores. Its main subjects are nearly always in its first window."""
_SECOND_WORD = 0.25
"""A stem's score goes to its commonest word. Another ("animals" by "animation") gets less."""
_CUT_SHARE, _LOWEST_CUT = 0.45, 0.4
"""F1 peaks at a cut of about half its own value. So where even the best three score low, the cut
falls to a share of their mean, though not below a share of the bundle's."""
_MAIN_SUBJECTS = 3
_WHOLE_SHARE, _NAME_SHARE = 0.6, 0.03
"""A fragment gives its place to a phrase, or a name, that scores this share of its own score."""
_BARE_WORD_SHARE = 0.2
"""The same for one word of a default answer, such as the "bread" of "banana bread". It is divided
by the number of places, since each repetition shows that the words belong together."""
_ARTICLES = ("a", "an", "the")


def select(searches: Sequence[Search], wanted: Wanted) -> list[Keyphrase]:
    if not (windows := searches[0][1]):
        return []
    listing = _Listing(windows, wanted)
    if wanted.own_cuts:
        return listing.default()
    waiting: list[Phrase] = []
    seen: set[str] = set()
    for places, candidates in searches:
        scored = listing.phrases if candidates is windows else _scored(candidates)
        new = [phrase for phrase in scored if phrase.stems not in seen]
        seen.update([phrase.stems for phrase in new])
        waiting = listing.fill(waiting + new, min(places, wanted.limit))
    answer, most = [], 1.0
    for phrase, _ in listing.taken:  # what a wider search adds cannot pass what was settled
        most = min(most, phrase.score)
        answer.append(phrase if most == phrase.score else replace(phrase, score=most))
    return answer


def _scored(windows: Sequence[Candidates]) -> list[Phrase]:
    phrases = merge_windows(windows)
    if len(windows) == 1:
        return phrases
    opening = {phrase.stems: phrase.score for phrase in merge_windows(windows[:1])}
    mixed = (
        p._replace(score=p.score + _OPENING_SHARE * (opening.get(p.stems, 0) - p.score))
        for p in phrases
    )
    return sorted(mixed, key=lambda phrase: -phrase.score)


class _Listing:
    def __init__(self, windows: Sequence[Candidates], wanted: Wanted) -> None:
        self.taken: list[Found] = []
        self._candidates, self._wanted = windows, wanted
        self._windows = [each.window for each in windows]
        self._keys: set[str] = set()
        self.phrases = _scored(windows)
        self._analyser = self._windows[0].analyser

    def default(self) -> list[Keyphrase]:
        """The cuts decide, but no window is crowded out, and the best present phrase is listed."""
        (absent_cut, cut), limit = self._wanted.cuts, self._wanted.limit
        present = [phrase for phrase in self.phrases if phrase.copied]
        best_three = sum([phrase.score for phrase in present[:3]]) / (len(present[:3]) or 1)
        topic_cut = cut
        cut = min(max(_CUT_SHARE * best_three, _LOWEST_CUT * cut), cut)
        self._wanted = self._wanted._replace(cuts=(absent_cut, cut))
        passing = [p for p in self.phrases if p.score >= (cut if p.copied else absent_cut)]
        if len(self._windows) > 1:
            limit = default_length(len(self._windows))
            topics = {topic for window in self._candidates for topic in _topic(window, topic_cut)}
            eligible = passing + [phrase for phrase in present if phrase.stems in topics]
            passing = passing[:_MAIN_SUBJECTS] + drafted(eligible, self._candidates)
        self._take(passing, limit)
        if not any(found.keyphrase.present for found in self.taken):
            self._take(present, len(self.taken) + 1)
        return sorted([found.keyphrase for found in self.taken], key=lambda phrase: -phrase.score)

    def fill(self, phrases: list[Phrase], places: int) -> list[Phrase]:
        """Take the best of these until the list is that long. Returns those left."""
        cut = self._wanted.cuts[True]
        return self._take(
            sorted([p for p in phrases if p.score >= cut], key=lambda p: -p.score), places
        )

    def _take(self, phrases: list[Phrase], places: int) -> list[Phrase]:
        phrases = [*reversed(phrases)]
        while phrases and len(self.taken) < places:
            phrase = phrases.pop()
            if phrase.copied and True not in self._wanted.kinds:
                continue
            if not phrase.key:
                phrase, *others = self._by_key(phrase)
                for other in (o for o in others if o.score >= self._wanted.cuts[True]):
                    phrases.insert(sum([each.score < other.score for each in phrases]), other)
            if phrase.key not in self._keys and (found := self._found(phrase)):
                self._keys.update((phrase.key, self._other_names.get(phrase.key, phrase.key)))
                self.taken.append(found)
        return phrases[::-1]

    def _by_key(self, phrase: Phrase) -> list[Phrase]:
        """Its stems may stand for several words, such as "universe" and "university"."""
        mentions = phrase.mentions(self._windows) if phrase.copied else []
        keys = [key_of(mention.words) for mention in mentions]
        if len(set(keys)) < 2:
            return [phrase._replace(key=keys[0] if keys else self._analyser.key(phrase.usual))]
        usual, votes = self._analyser.key(phrase.usual), dict.fromkeys(keys, 0.0)
        for key, mention in zip(keys, mentions, strict=True):
            vote = (
                1.5
                if key == usual
                else 0.1
                if self._is_modifier(phrase, mention.text, [mention])
                else 1
            )
            votes[key] += vote * (1 + (mention.start < mention.window.title_length))
        first, *others = sorted(votes, key=votes.__getitem__, reverse=True)
        return [phrase._replace(key=first)] + [
            phrase._replace(
                key=key, score=phrase.score * _SECOND_WORD * (votes[key] / votes[first]) ** 2
            )
            for key in others
        ]

    def _found(self, phrase: Phrase) -> Found | None:
        wanted, listed, mentions = self._wanted, phrase.first.entry > 0, self._mentions(phrase.key)
        words = mentions[0].words if mentions else self._analyser.tokenise(phrase.usual).words
        if bool(mentions) not in wanted.kinds or not wanted.allows(phrase.key, words):
            return None
        if not mentions:
            if phrase.copied or self._is_garbled(phrase):
                return None
            found = Found(phrase.keyphrase(phrase.usual, phrase.key, ()), words)
        else:
            text = spelling(mentions, phrase.usual, listed)
            # A guess that turns up after all has to meet the standards of a present phrase.
            if not text or (not phrase.copied and phrase.score < wanted.cuts[True]):
                return None
            if self._is_modifier(phrase, text, mentions) or self._gives_way(phrase, mentions):
                return None
            aliases: tuple[str, ...] = ()
            if others := self._mentions(other := self._other_names.get(phrase.key, "")):
                if other in wanted.excluded:
                    return None
                aliases = (spelling(others, "", True) or others[0].text,)
                mentions = sorted(
                    mentions + others, key=lambda m: (self._windows.index(m[0]), m[1])
                )
            found = Found(phrase.keyphrase(text, phrase.key, mentions, aliases), words)
        return found if wanted.nested or not any(map(found.nests_with, self.taken)) else None

    def _mentions(self, key: str) -> list[Mention]:
        return [Mention(w, *place) for w in self._windows for place in w.locate(key)] if key else []

    def _is_garbled(self, absent: Phrase) -> bool:
        """It reshuffles a better or present phrase, or is the "Web 2" of the text's "Web 2.0"."""
        stems, size = sorted(absent.stems.split()), len(absent.stems)
        rivals = (
            p for p in self.phrases if len(p.stems) == size and (p.copied or p.score > absent.score)
        )
        if any(sorted(rival.stems.split()) == stems for rival in rivals):
            return True
        return any(f"{absent.stems[:-1]}." in window.stems for window in self._windows)

    def _is_modifier(self, phrase: Phrase, text: str, mentions: Sequence[Mention]) -> bool:
        if self._analyser.language != ENGLISH or (" " in text and text.istitle()):
            return False
        listed = phrase.first.entry > 0
        return is_modifier(text, phrase.usual, listed) and not any(map(_is_noun, mentions))

    def _gives_way(self, phrase: Phrase, mentions: Sequence[Mention]) -> bool:
        """To a good longer phrase that it only ever stands in, or to the name that it shortens."""
        is_bare = self._wanted.own_cuts and len(phrase.first.words) == 1
        share = _BARE_WORD_SHARE / len(mentions) if is_bare else _WHOLE_SHARE
        for whole in self.phrases:
            if whole.score < _NAME_SHARE * phrase.score:
                break
            if phrase.stems in whole.stems != phrase.stems and (
                outer := whole.mentions(self._windows)
            ):
                always = len(outer) == len(mentions) and whole.score >= share * phrase.score
                is_part = always or _is_full_name(outer, mentions[0])
                if is_part and self._takes_place(self._by_key(whole)[0], phrase.score):
                    return True
        return False

    def _takes_place(self, whole: Phrase, score: float) -> bool:
        before = len(self.taken)
        self._take([whole._replace(score=score)], before + 1)
        return whole.key in self._keys or len(self.taken) > before

    @cached_property
    def _other_names(self) -> dict[str, str]:
        return other_names(self._windows, [p.first.words for p in self.phrases if p.copied])


def _topic(window: Candidates, cut: float) -> list[str]:
    """The stems of its best present phrase that is not the title's, if that passes the cut."""
    own = (
        p for p in merge_windows([window]) if p.copied and p.first.starts[0] >= window.window.echo
    )
    return [phrase.stems for phrase in islice(own, 1) if phrase.score >= cut]


def _is_noun(mention: Mention) -> bool:
    """As in "the animal was fed", or where it is a sentence by itself."""
    (window, start, end), words = mention, mention.window.tokens.words
    ends = end == len(words) or not words[end].is_content
    return ends and (window.tokens.opens_sentence(start) or words[start - 1].form in _ARTICLES)


def _is_full_name(mentions: Sequence[Mention], part: Mention) -> bool:
    """A text has "Harwick United" in full, and not just in its title, before it says "Harwick"."""
    first = mentions[0]
    return (
        first.window is part.window
        and first.start <= part.start < first.end
        and all(word.written.istitle() for mention in mentions for word in mention.words)
        and any(mention.start >= mention.window.title_length for mention in mentions)
    )

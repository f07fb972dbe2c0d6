"""The baseline without a model: a document's n-grams by TF-IDF among the documents evaluated."""

import math
from collections import Counter
from collections.abc import Sequence

from adagm.formats.records import Record
from adagm.text import analyser_for

_LONGEST = 5


def tfidf(records: Sequence[Record], top_k: int) -> list[list[str]]:
    """N-grams have no stop word or mark. Of those that tie, the first in the text wins."""
    documents = [_ngrams(record) for record in records]
    spread = Counter(stems for counts, _ in documents for stems in counts)
    lists = []
    for counts, spellings in documents:
        weights = Counter(
            {s: count * math.log((1 + len(records)) / spread[s]) for s, count in counts.items()}
        )
        lists.append([spellings[stems] for stems, _ in weights.most_common(top_k)])
    return lists


def _ngrams(record: Record) -> tuple[Counter[tuple[str, ...]], dict[tuple[str, ...], str]]:
    counts: Counter[tuple[str, ...]] = Counter()
    spellings: dict[tuple[str, ...], str] = {}
    for tokens in map(analyser_for(1).tokenise, (record.title, record.text)):
        for start in range(len(tokens)):
            stems: tuple[str, ...] = ()
            for word in tokens.words[start : start + _LONGEST]:
                if not word.is_content:
                    break
                stems += (word.stem,)
                counts[stems] += 1
                spellings.setdefault(stems, tokens.spell(start, start + len(stems)))
    return counts, spellings

"""Find how words and phrases are usually written in running text.

Authors capitalise their keyword lists at will, so the case of a label says little. Case is taken
from the middle of the abstracts' sentences; hyphens and inflection are taken from the labels.
"""

from collections import Counter
from itertools import pairwise

from adagm.text.english import STOP_WORDS
from adagm.text.tokens import SENTENCE_ENDS, tokenise
from adagm.text.windows import Window
from adagm.text.words import analyse


class Speller:
    def __init__(self) -> None:
        self._written: Counter[str] = Counter()
        self._usual: dict[str, str] = {}

    def observe(self, window: Window) -> None:
        text = window.tokens.written[window.title_length :]
        self._written.update([token for last, token in pairwise(text) if last not in SENTENCE_ENDS])

    def forms(self) -> dict[str, str]:
        """Each folded form's commonest spelling, the commonest form first."""
        if not self._usual:
            for token, _ in self._written.most_common():
                self._usual.setdefault(token.lower(), token)
        return self._usual

    def phrase(self, labels: Counter[str]) -> str:
        folded: Counter[str] = Counter()
        for label, count in labels.items():
            folded[label.lower()] += count
        commonest = folded.most_common(1)[0][0]
        variants = [label for label, _ in labels.most_common() if label.lower() == commonest]
        tokens = tokenise(variants[0])
        # A later word that some author wrote in lower case shows which capitals are meant.
        mixed = next((label for label in variants if _is_sentence_case(label)), None)
        usual = self.forms()
        if mixed is not None and len(tokenise(mixed)) == len(tokens):
            tokens = tokenise(mixed)
        for index, token in enumerate(tokens.written):
            if mixed is None or (index == 0 and token[1:] == token[1:].lower()):
                tokens.written[index] = usual.get(token.lower(), token)
        return tokens.spell(0, len(tokens))

    def words(self) -> dict[str, str]:
        """The commonest spelling of each stem."""
        spellings: dict[str, str] = {}
        for token in self.forms().values():
            spellings.setdefault(analyse(token).stem, token)
        return spellings


def _is_sentence_case(label: str) -> bool:
    later = (word for word in label.split()[1:] if word not in STOP_WORDS)
    return label != label.lower() and any(word.islower() for word in later)

"""Undo what pasting does to text, and remember where each character came from."""

import html
import re
import unicodedata
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

IsCompound = Callable[[str, str], bool]
"""Whether two halves around a line-break hyphen are written with a hyphen elsewhere too."""

_INLINE = "a|abbr|b|big|bold|cite|code|em|font|i|inf|italic|mark|math|m[ino]|mrow|msu[bp]|mtext"
_INLINE += "|q|s|sc|small|span|strong|sub|sup|tt|u|var|wbr"
_BLOCK = "abstract(?:text)?|article|aside|blockquote|body|caption|d[dlt]|div|figcaption|figure"
_BLOCK += "|footer|h[1-6]|head|header|hr|html|img|li|link|main|meta|nav|[ou]l|p|pre|sec|section"
_BLOCK += "|table|tbody|t[dhr]|thead|title"
_ATTRIBUTE = r"""\s++(?:[\w:-]++=(?:"[^"<]*+"|'[^'<]*+'|[^\s<>"']++)|hidden|async|defer)"""
# A tag has a known name or a name=value attribute, so that "a<b and c>d" stays text.
_TAG = rf"(?:<|&lt;)/?(?:[a-z][a-z\d]{{0,3}}:)?(?i:%s)(?:{_ATTRIBUTE})*+\s*+/?(?:>|&gt;)"
_OTHER_TAG = rf"<[\w:-]++(?:{_ATTRIBUTE})++\s*+/?>|</[a-zA-Z][\w:-]*+>|<[a-z]{{2,4}}:[\w-]++/?>"

_DAMAGE = re.compile(
    rf"""(?P<nothing>{_TAG % _INLINE}|\xad\s{{0,8}}|[\u200b-\u200f\u2060\ufeff])
    |(?P<space>{_TAG % "br"}|[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff])
    |(?P<paragraph>{_TAG % _BLOCK}|<!(?i:doctype)[^<>]*+>|<!--[^<]{{0,2000}}?-->
        |<(?i:script|style)\b[^<]*+</(?i:script|style)>)
    |(?P<other_tag>{_OTHER_TAG})
    |(?P<entity>&(?:amp;)?(?:\#\d{{1,7}}|\#[xX][0-9a-fA-F]{{1,6}}|[a-zA-Z][a-zA-Z0-9]{{1,30}});)
    |(?P<hyphen>(?<=[^\W_])[-\u2010](?:[ \t]{{0,4}}\r?\n[ \t]{{0,16}}|[ ])(?=[^\W_]))
    |(?P<letter>[^\W_][\u0300-\u036f]{{1,4}}|[\ufb00-\ufb06\uff01-\uff5e\u2010\u2011‘’ʼ“”])""",
    re.VERBOSE,
)
_SUSPECT = re.compile(r"[^\t-\r -%'-,.-;=-~\x80-\xac\xae-\u02bb\u0370-\u200a\u3000-\ud7ff]")
"""Where damage may be. One class of characters is searched far faster than `_DAMAGE` is."""
_FIXED = {"nothing": "", "space": " ", "other_tag": " ", "paragraph": "\n\n"}
_PLAIN_MARKS = str.maketrans("\u2010\u2011‘’ʼ“”", "--'''\"\"", "\xad\u200b\u200c\u200d")
_LETTERS = re.compile(r"[^\W_]{1,32}")


class Cleaned(NamedTuple):
    text: str
    offset: int
    """Of the text in its field."""
    sources: list[tuple[int, int, int, int]]
    """For each repair that moved characters: where it starts and ends here, and in the field."""

    def places(self, edges: list[int]) -> tuple[list[int], list[int]]:
        """Where tokens start and end in the field, given the `edges` of gaps and tokens here."""
        starts, ends = edges[1:-1:2], edges[2::2]
        if not self.sources:
            return starts, ends
        first, last, old_first, old_last = np.array([(-1, -1, -1, -1), *self.sources]).T
        characters = np.array([starts, ends], np.int64) - [[0], [1]]
        repair = first.searchsorted(characters, side="right") - 1
        inside, moved = characters < last[repair], characters + (old_last - last)[repair]
        return (
            np.where(inside[0], old_first[repair[0]], moved[0]).tolist(),
            np.where(inside[1], old_last[repair[1]], moved[1] + 1).tolist(),
        )


class Cleaner:
    def __init__(self, no_endings: Iterable[str] | None, spelling: str = "(?!)") -> None:
        """After a hyphen and a space, `no_endings` start a new word. With None, any word does.

        What matches `spelling` is no damage in this language.
        """
        self._spelling = re.compile(spelling)
        words = r"\w+" if no_endings is None else "|".join(sorted(no_endings))
        self._new_word = re.compile(rf" (?i:{words})\b")

    def clean(self, text: str, offset: int = 0, is_compound: IsCompound | None = None) -> Cleaned:
        """Fold markup, ligatures, split accents, curly quotes and line-break hyphens."""
        if (
            text.isascii()
            and text.isprintable()
            and not ("<" in text or "&" in text or "- " in text)
        ):
            return Cleaned(text, offset, [])
        parts, sources, position, length = list[str](), [], 0, offset
        for suspect in _SUSPECT.finditer(text):
            start = suspect.start() - ("\u0300" <= suspect[0] <= "\u036f")
            if start < position or not (match := _DAMAGE.match(text, start)):
                continue
            if self._spelling.match(text, start):
                continue
            if match.lastgroup == "hyphen" and self._new_word.match(text, start + 1):
                repaired, end = "-", start + 1
            else:
                repaired, end = _repair(match, is_compound), match.end()
            parts += text[position:start], repaired
            length += start - position + len(repaired)
            if not len(repaired) == end - start == 1:
                sources.append((length - len(repaired), length, offset + start, offset + end))
            position = end
        return Cleaned("".join(parts) + text[position:], offset, sources)


def _repair(match: re.Match[str], is_compound: IsCompound | None) -> str:
    if match.lastgroup in _FIXED:
        return _FIXED[match.lastgroup]
    if match.lastgroup == "hyphen":
        return "-" if _keeps_hyphen(match, is_compound) else ""
    found = html.unescape(html.unescape(match[0])) if match.lastgroup == "entity" else match[0]
    # NFKC would also flatten "CO₂" and "m²", so it is kept for ligatures and wide forms.
    return unicodedata.normalize("NFKC" if found >= "\ufb00" else "NFC", found).translate(
        _PLAIN_MARKS
    )


def _keeps_hyphen(match: re.Match[str], is_compound: IsCompound | None) -> bool:
    text, start, end = match.string, match.start(), match.end()
    left = _LETTERS.findall(text, max(start - 32, 0), start)[-1]
    right = _LETTERS.findall(text, end, end + 32)[0]
    if not (left + right).isalpha() or left.isupper() != right.isupper():
        return True
    nearby = text[max(start - 2000, 0) : end + 2000].lower()
    if f"{left}-{right}".lower() in nearby:
        return True
    if (left + right).lower() in nearby:
        return False
    return is_compound is not None and is_compound(left, right)

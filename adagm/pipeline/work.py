"""The unit of work: a token, times its plan's cost. Here it is foreseen without tokenising."""

from adagm.results import Document

LEAST_TOKENS = 80
"""What any window is charged: decoding costs the same for a short one."""
_MOST_CHARS_A_TOKEN = 7
"""Long words and scripts without spaces cost by their length."""
_TOKENS_AN_IDEOGRAPH = 0.6
_CONTINUATIONS = bytes(range(0x80, 0xC0))


def _kind(first_byte: int) -> int:
    """Of a character in UTF-8: a space, a mark or symbol, an ideograph, or part of a word."""
    alone = bytes([first_byte])
    if alone.isspace():
        return ord(" ")
    if first_byte in (0xC2, 0xE2, 0xEF, 0xF0) or (alone.isascii() and not alone.isalnum()):
        return ord(".")
    return ord("i" if 0xE3 <= first_byte <= 0xE9 else "w")


_KINDS = bytes(map(_kind, range(256)))


def expected_tokens(document: Document) -> int:
    text = f" {document.title} {document.text}"
    kinds = text.encode(errors="replace").translate(_KINDS, _CONTINUATIONS)
    words = kinds.count(b" w") + kinds.count(b".w") + _TOKENS_AN_IDEOGRAPH * kinds.count(b"i")
    return max(round(words) + kinds.count(b"."), len(text) // _MOST_CHARS_A_TOKEN, LEAST_TOKENS)

"""English function words, and telling English from other languages."""

from collections.abc import Callable, Sequence

from adagm.text.tokens import Word


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


STOP_WORDS = _words("""
    a about above across after again against all along also although am among an and another any
    are around as at be because been before being below between both but by can cannot could did do
    does doing don't during each either et etc few for from further had has have having he her here
    hers him his how however i if in into is isn't it its itself just least less many may me might
    more most much must my neither no nor not of off on once only onto or other our ours out over
    own per rather same several shall she should since so some such than that the their theirs them
    then there therefore these they this those though through thus to too toward towards under
    until up upon us using versus very via vs was we were what when where whereas whether which
    while who whom whose why will with within without would yet you your
""")
NO_ENDINGS = STOP_WORDS - {"her", "out", "over", "per", "less", "on", "et", "us"}
"""After "- " these start a new word: "pre- and post-war", "Results- we found"."""

_ONLY_ENGLISH = _words("the and of with that this these are by from which have has it its their")
_NEVER_ENGLISH = _words("""
    der die das und ist sind von mit fur den dem des ein eine einer im zu zur zum auf nicht wird
    werden wir bei le les la du une et est dans pour sur par aux nous qui que ce cette au el los las
    del una en con por para se su es y como da dos das em uma com nao os ao di della delle dei degli
    che il gli nel nella sono het een van zijn voor wordt worden niet och att som av og ett pa til
    jest sie na oraz dla nie ve bir ile bu icin yang dan dengan untuk ini pada dari ja ei de
""")


def is_english(words: Sequence[Word], known: Callable[[Word], bool]) -> bool:
    """Judged by script, then function words, then vocabulary. Too little text passes as English."""
    english, enough = 0, 0.08 * len(words)
    for word in words:
        if word.form in _ONLY_ENGLISH and (english := english + 1) >= enough:
            return True
    alphabetic = [word for word in words if word.form.isalpha()]
    letters = "".join([word.form for word in alphabetic])
    if sum(letter > "\u024f" for letter in letters) > len(letters) / 2:
        return False
    foreign = sum(word.form in _NEVER_ENGLISH for word in alphabetic)
    strange = sum(not known(word) for word in alphabetic) / (len(alphabetic) or 1)
    if foreign > english and (strange >= 0.25 or foreign >= 4):
        return False
    return len(alphabetic) < 6 or strange < 0.6 or english > 0

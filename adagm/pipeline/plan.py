"""A request's options, settled against a bundle's defaults."""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

from adagm.bundle.manifest import Cuts, Manifest
from adagm.decoding.beams import Search
from adagm.errors import OptionError
from adagm.options import MAX_BEAMS, MAX_PHRASES, Options
from adagm.ranking.wanted import Wanted
from adagm.text.analyser import Analyser

PAPER_SEARCH = Search(beam_size=20, alpha=0.015)
_USUAL_YIELD = 5
"""A list this long fills without a wider search."""
_MORE_BEAMS = {3: 0, 15: 24, 50: 78, MAX_PHRASES: MAX_BEAMS}
"""For a list up to each length, one more search, with this many beams beyond the bundle's."""
_MORE_BEAMS_FOR_RARE = {5: 78, MAX_PHRASES: MAX_BEAMS}
WIDENED_WINDOWS = 8
"""Later windows get only the first search. So long a document has candidates enough."""
_LOWEST_FLOOR = 1e-6
"""Ranked answers do not pursue a phrase that is less likely than alpha, or than this."""
_ROW_COSTS = {"sibling": 1.6, "bsdar": 4, "greedy": 60}
"""The work for each of `beam_size`, beside 1 for the batched beam searches."""


@dataclass(frozen=True)
class Plan:
    options: Options
    searches: dict[int, Search]
    """Narrowest first, by the places of the list that each settles. A longer list takes further
    searches, never another, and so begins as a shorter one does."""
    manifest: Manifest
    _wanted: dict[Analyser, Wanted] = field(default_factory=dict)

    @classmethod
    def make(cls, options: Options, manifest: Manifest, thesauri: Collection[str] = ()) -> Self:
        _check(options, manifest)
        _check_thesaurus(options, thesauri)
        if manifest.text_version == 1:
            widths = {MAX_PHRASES: _more_beams_at_once(options, manifest.cuts)}
        elif (
            options.raw
            or options.beam_size
            or options.alpha is not None
            or options.decoder == "greedy"
        ):
            widths = {MAX_PHRASES: 0}
        else:  # few of a narrow search's phrases are absent, or long
            narrow = options.include != "absent" and options.min_words == 1
            widths = _MORE_BEAMS if narrow else _MORE_BEAMS_FOR_RARE
            asked = min(_phrases_asked(options, manifest.cuts), MAX_PHRASES)
            last = next(places for places in widths if places >= asked)
            widths = {
                n if n < last else MAX_PHRASES: more for n, more in widths.items() if n <= last
            }
        return cls(
            options, {n: _search(options, manifest, more) for n, more in widths.items()}, manifest
        )

    @cached_property
    def way(self) -> tuple[str, bool, int]:
        """Windows share a batch only if this is equal."""
        return self.options.decoder, self.options.raw, len(self.searches)

    @cached_property
    def beams(self) -> int:
        return self.searches[MAX_PHRASES].beam_size

    @cached_property
    def cost(self) -> float:
        """The work for a token, relative to default options."""
        return self._cost_of(self.searches.values())

    @cached_property
    def nominal_cost(self) -> float:
        """As if the list took one search. Size limits count this, whatever the text version."""
        more = _more_beams_at_once(self.options, self.manifest.cuts)
        return self._cost_of([_search(self.options, self.manifest, more)])

    @cached_property
    def narrowed(self) -> Self:
        """For the windows after `WIDENED_WINDOWS`."""
        return replace(self, searches={MAX_PHRASES: next(iter(self.searches.values()))})

    def _cost_of(self, searches: Iterable[Search]) -> float:
        """The share of the text work and the encoder is fixed."""
        usual, row = self.manifest.decoders["adaptive"], _ROW_COSTS.get(self.options.decoder, 1)
        rows = sum(
            search.beam_size * (1 if search.alpha >= (usual.alpha or 0) else search.max_words / 3)
            for search in searches
        )
        return max(1.0, 0.8 + 0.2 * rows * row / usual.beam_size)

    def wanted(self, analyser: Analyser) -> Wanted:
        """Lazy, so that a service tokenises nothing before it has admitted the request."""
        if analyser not in self._wanted:
            options, cuts = self.options, self.manifest.cuts
            lifted = options.raw or options.top_k is not None or options.include == "absent"
            own_cuts = options.min_score is None and not lifted
            self._wanted[analyser] = Wanted(
                options.top_k or MAX_PHRASES,
                (cuts.absent, cuts.present) if own_cuts else (options.min_score or 0.0,) * 2,
                own_cuts,
                {"all": (False, True), "absent": (False,), "present": (True,)}[options.include],
                frozenset(map(analyser.key, options.exclude)),
                frozenset(map(analyser.key, options.stop_words)),
                options.min_words,
                options.nested,
            )
        return self._wanted[analyser]


def _search(options: Options, manifest: Manifest, more_beams: int) -> Search:
    defaults = manifest.decoders[options.decoder]
    size, alpha = defaults.beam_size, defaults.alpha or 0.0
    if options.raw and defaults.alpha is not None:
        size, alpha = PAPER_SEARCH[:2]
    elif not options.raw and options.decoder != "greedy":
        wider = min(size + more_beams, MAX_BEAMS)
        size, alpha = wider, alpha * (size / wider) ** 2
    size = options.beam_size or size
    alpha = alpha if options.alpha is None else options.alpha
    floor, least = (0.0, 0) if options.raw else (max(alpha, _LOWEST_FLOOR), size // 2)
    return Search(size, alpha, options.max_words, floor, least, options.length_penalty or 0.0)


def _check(options: Options, manifest: Manifest) -> None:
    decoder = options.decoder
    if decoder not in manifest.decoders:
        raise OptionError(f"decoder: this model supports only {', '.join(manifest.decoders)}")
    if options.alpha is not None and manifest.decoders[decoder].alpha is None:
        raise OptionError(f"alpha: the {decoder} decoder has no first-word filter")
    if decoder == "greedy" and options.beam_size not in (None, 1):
        raise OptionError("beam_size: the greedy decoder has one beam")
    if options.length_penalty and not (decoder == "beam" and options.raw):
        raise OptionError("length_penalty: it needs the beam decoder and raw, or has no effect")
    if options.style == "tags" and manifest.text_version == 1:
        raise OptionError("style: a model of text version 1 has only keyphrases")
    if options.min_words > options.max_words:
        raise OptionError(f"min_words: it is above max_words, which is {options.max_words}")
    if options.raw and not options.nested:
        raise OptionError("nested: a raw list is the decoder's own, nested phrases and all")


def _check_thesaurus(options: Options, loaded: Collection[str]) -> None:
    if options.thesaurus is None:
        return
    if options.thesaurus not in loaded:
        known = f"choose among {', '.join(loaded)}" if loaded else "none is loaded"
        raise OptionError(f"thesaurus: there is none of that name; {known}")
    if options.raw:
        raise OptionError("thesaurus: a raw list is the decoder's own, and has no subjects")


def _more_beams_at_once(options: Options, cuts: Cuts) -> int:
    """For one search that is as wide as the list calls for."""
    per_phrase = {"all": 1, "present": 2, "absent": 4}[options.include]
    return 2 * max(_phrases_asked(options, cuts) * per_phrase - _USUAL_YIELD, 0)


def _phrases_asked(options: Options, cuts: Cuts) -> int:
    """How many phrases a lifted or lowered cut may let through."""
    if options.min_score is None:
        return options.top_k or (10 if options.include == "absent" else 0)
    if options.min_score >= max(cuts.present, cuts.absent):
        return 0
    return min(math.ceil(1 / max(options.min_score, 0.02)), options.top_k or MAX_BEAMS)

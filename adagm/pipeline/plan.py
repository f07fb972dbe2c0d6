"""A request's options, settled against a bundle's defaults."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Self

from adagm.bundle.manifest import Cuts, Manifest
from adagm.decoding.beams import Search
from adagm.errors import OptionError
from adagm.options import MAX_BEAMS, MAX_PHRASES, Options
from adagm.ranking.selection import Selection
from adagm.text import analyser_for

PAPER_SEARCH = Search(beam_size=20, alpha=0.015)
_USUAL_YIELD = 5
"""A list this long fills without a wider search."""
_LOWEST_FLOOR = 1e-6
"""Ranked answers do not pursue a phrase that is less likely than alpha, or than this."""
_ROW_COSTS = {"sibling": 1.5, "bsdar": 4, "greedy": 60}
"""The work for each of `beam_size`, beside 1 for the batched beam searches."""


@dataclass(frozen=True)
class Plan:
    options: Options
    search: Search
    cost: float
    """The work for a character, relative to default options."""
    manifest: Manifest

    @property
    def way(self) -> tuple[str, bool]:
        """Windows share a batch only if this is equal."""
        return self.options.decoder, self.options.raw

    @cached_property
    def selection(self) -> Selection:
        """Lazy, so that a service tokenises nothing before it has admitted the request."""
        options, cuts = self.options, self.manifest.cuts
        lifted = options.raw or options.top_k is not None or options.include == "absent"
        own_cuts = options.min_score is None and not lifted
        return Selection(
            options.top_k or MAX_PHRASES,
            (cuts.absent, cuts.present) if own_cuts else (options.min_score or 0.0,) * 2,
            own_cuts,
            {"all": (False, True), "absent": (False,), "present": (True,)}[options.include],
            frozenset(map(analyser_for(self.manifest.text_version).key, options.exclude)),
        )

    @classmethod
    def make(cls, options: Options, manifest: Manifest) -> Self:
        _check(options, manifest)
        defaults = manifest.decoders[options.decoder]
        size, alpha = defaults.beam_size, defaults.alpha or 0.0
        if options.raw and defaults.alpha is not None:
            size, alpha = PAPER_SEARCH[:2]
        elif not options.raw and options.decoder != "greedy":
            wider = min(size + 2 * _phrases_wanted(options, manifest.cuts), MAX_BEAMS)
            size, alpha = wider, alpha * (size / wider) ** 2
        size = options.beam_size or size
        alpha = alpha if options.alpha is None else options.alpha
        floor = 0.0 if options.raw else max(alpha, _LOWEST_FLOOR)

        usual = manifest.decoders["adaptive"]
        rows = size * (1 if alpha >= (usual.alpha or 0) else options.max_words / 3)
        rows *= _ROW_COSTS.get(options.decoder, 1)
        least = 0 if options.raw else size // 2
        return cls(
            options,
            Search(size, alpha, options.max_words, floor, least, options.length_penalty or 0.0),
            max(1.0, 0.7 + 0.3 * rows / usual.beam_size),  # the encoder's share is fixed
            manifest,
        )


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


def _phrases_wanted(options: Options, cuts: Cuts) -> int:
    """How many more phrases than usual a lifted or lowered cut may let through."""
    if options.min_score is None:
        wanted = options.top_k or (10 if options.include == "absent" else 0)
    elif options.min_score >= max(cuts.present, cuts.absent):
        wanted = 0
    else:
        wanted = min(math.ceil(1 / max(options.min_score, 0.02)), options.top_k or MAX_BEAMS)
    return max(wanted * {"all": 1, "present": 2, "absent": 4}[options.include] - _USUAL_YIELD, 0)

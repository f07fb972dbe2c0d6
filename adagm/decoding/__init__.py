"""Searches for a document's phrases, over the small interface in `runtime.step`."""

from collections.abc import Callable, Sequence

from adagm.decoding.adaptive import adaptive
from adagm.decoding.beams import Decoded, Search
from adagm.decoding.bsdar import bsdar
from adagm.decoding.fixed import fixed
from adagm.decoding.greedy import greedy
from adagm.decoding.parallel import parallel
from adagm.decoding.sibling import sibling
from adagm.runtime.step import Stepper

Decoder = Callable[[Stepper, Sequence[Search]], list[Decoded]]

DECODERS: dict[str, Decoder] = {
    "adaptive": adaptive,
    "parallel": parallel,
    "beam": fixed,
    "sibling": sibling,
    "bsdar": bsdar,
    "greedy": greedy,
}

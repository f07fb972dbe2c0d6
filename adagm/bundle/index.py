"""Finding many hashes at once. A binary search would wait for memory at each of its steps."""

from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray


class HashIndex:
    def __init__(self, hashes: NDArray[Any]) -> None:
        """`hashes` are distinct, and even in their last bits."""
        self._mask = (1 << max(len(hashes).bit_length() - 1, 1)) - 1
        buckets = (hashes & self._mask).astype(np.int32)
        sizes = np.bincount(buckets, minlength=self._mask + 1)
        self._starts = (sizes.cumsum() - sizes).astype(np.int32)
        self._places = np.resize(buckets.argsort().astype(np.int32), len(hashes) + sizes.max())
        self._hashes = hashes[self._places]
        self._rows = sliding_window_view(self._hashes, sizes.max())

    def find(self, wanted: NDArray[Any]) -> NDArray[np.int32]:
        """Each one's place among the hashes, or 0."""
        starts = self._starts.take((wanted & self._mask).astype(np.intp))
        nearest = starts + (self._rows[starts] == wanted[..., None]).argmax(-1)
        places: NDArray[np.int32] = self._places.take(nearest) * (
            self._hashes.take(nearest) == wanted
        )
        return places

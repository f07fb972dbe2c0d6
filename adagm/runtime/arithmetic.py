"""What the small networks that run in NumPy have in common."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

_Float = TypeVar("_Float", bound=np.floating[Any])


def by_rows(rows: NDArray[Any], matrix: NDArray[Any]) -> NDArray[np.float32]:
    """`rows @ matrix`. For the whole product, BLAS would wake every core and leave it spinning."""
    product: NDArray[np.float32] = (rows[:, None] @ matrix)[:, 0]
    return product


def chances(logits: NDArray[_Float]) -> NDArray[_Float]:
    """The logistic, without overflow."""
    values: NDArray[_Float] = np.exp(-np.logaddexp(0, -logits))
    return values

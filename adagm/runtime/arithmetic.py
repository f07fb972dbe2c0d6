"""Matrix products that stay on the calling thread."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def by_rows(rows: NDArray[Any], matrix: NDArray[Any]) -> NDArray[np.float32]:
    """`rows @ matrix`. For the whole product, BLAS would wake every core and leave it spinning."""
    product: NDArray[np.float32] = (rows[:, None] @ matrix)[:, 0]
    return product

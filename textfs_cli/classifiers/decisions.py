"""What every classifier answers."""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

# Documents as rows: sparse weighted terms, or dense coordinates after a projection.
Points: TypeAlias = csr_array | NDArray[np.float32]


class Decisions(NamedTuple):
    """Each document's class and score. Row i of `mix @ exemplars` points the way that the class drew it."""

    classes: NDArray[np.intp]
    scores: NDArray[np.floating]
    mix: csr_array
    exemplars: Points

"""What every classifier answers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from textfs_cli.core.numeric import Integers
from textfs_cli.vectors.rows import Points


class Decisions(NamedTuple):
    """Each document's class and score.

    Row i of `mix @ exemplars` is the direction that favours document i's class: the class's weights in a
    linear model, and the sum of the neighbours that voted for it in kNN.
    """

    classes: Integers
    scores: NDArray[np.floating]
    mix: csr_array
    exemplars: Points

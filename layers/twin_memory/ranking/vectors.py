"""Dot products of signed bytes, by the processor's vector instructions."""

from functools import partial

import numkong
import numpy as np
from numpy.typing import NDArray

from twin_memory.base.beside import beside

_WORTH_TWO_CORES = 10_000_000
"""Bytes, which take one core about a millisecond."""


def dots(matrix: NDArray[np.int8], vector: NDArray[np.int8]) -> NDArray[np.float32]:
    """Each row's product with the vector. It is summed in integers, so equal rows get equal products."""
    products = np.zeros(len(matrix), np.float32)
    if matrix.size >= _WORTH_TWO_CORES:
        half = len(matrix) // 2
        with beside(partial(numkong.dot, matrix[half:], vector[np.newaxis], out=products[half:])):
            numkong.dot(matrix[:half], vector[np.newaxis], out=products[:half])
    elif matrix.size:
        numkong.dot(matrix, vector[np.newaxis], out=products)
    return products

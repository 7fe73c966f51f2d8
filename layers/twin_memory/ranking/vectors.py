"""Dot products of signed bytes, by the processor's vector instructions."""

from contextlib import nullcontext

import numkong
import numpy as np
from numpy.typing import NDArray

from twin_memory.base.beside import beside

_SHARE_BYTES = 5_000_000
"""Two cores take shares of a matrix until none is left. A share takes about half a millisecond."""


def dots(matrix: NDArray[np.int8], vector: NDArray[np.int8]) -> NDArray[np.float32]:
    """Each row's product with the vector. It is summed in integers, so equal rows get equal products."""
    products, rows = np.zeros(len(matrix), np.float32), _SHARE_BYTES // max(len(vector), 1)
    starts = iter(range(0, len(matrix) if matrix.size else 0, rows))

    def take_shares() -> None:
        for start in starts:
            numkong.dot(matrix[start : start + rows], vector[np.newaxis], out=products[start : start + rows])

    with beside(take_shares) if len(matrix) > rows else nullcontext():
        take_shares()
    return products


def norms(matrix: NDArray[np.int8]) -> NDArray[np.float32]:
    squares = np.zeros(len(matrix), np.float32)
    if matrix.size:
        numkong.dot(matrix, matrix, out=squares)
    return np.sqrt(squares)

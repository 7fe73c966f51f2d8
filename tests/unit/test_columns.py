import numpy as np
import pytest

from twin_memory.ranking.neighbours import Neighbours
from twin_memory.ranking.vectors import dots, norms


@pytest.mark.parametrize("height", [0, 1, 2, 300])
@pytest.mark.parametrize("width", [1, 3, 384, 1000])
def test_dot_products_and_norms_are_exact(height, width):
    vectors = np.random.default_rng(width).integers(-127, 128, (height + 1, width), np.int8)
    vectors[-1] = -vectors[0]

    assert dots(vectors[1:], vectors[0]).tolist() == (vectors[1:].astype(int) @ vectors[0].astype(int)).tolist()
    assert norms(vectors[1:]) == pytest.approx(np.linalg.norm(vectors[1:].astype(float), axis=1))


@pytest.mark.parametrize("height", [10, 11, 95])
def test_no_row_is_lost_between_the_cores_shares(monkeypatch, height):
    monkeypatch.setattr("twin_memory.ranking.vectors._SHARE_BYTES", 80)
    vectors = np.random.default_rng(height).integers(1, 128, (height, 8), np.int8)

    assert dots(vectors, vectors[0]).tolist() == (vectors.astype(int) @ vectors[0].astype(int)).tolist()


@pytest.mark.parametrize("step", [-1, 1])
@pytest.mark.parametrize("height", [1, 2, 200])
def test_a_neighbour_is_found_wherever_its_row_is(step, height):
    random = np.random.default_rng(height)
    adjoining = (np.arange(height) + step) % height
    links = np.where(random.random(height) < 0.7, adjoining, random.integers(height, size=height))
    column = random.random(height)

    assert Neighbours(links, step).of(column).tolist() == column[links].tolist()
    assert Neighbours(links, step).higher(column).tolist() == np.maximum(column, column[links]).tolist()

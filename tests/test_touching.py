import numpy as np
import pytest

from iouviz.runs import stable_order
from iouviz.touching import touching


def boxes(rng, count, extent):
    corner = rng.integers(0, extent, (count, 2))
    return np.hstack([corner, corner + rng.integers(1, 30, (count, 2))]).astype(float)


@pytest.mark.parametrize(("count", "groups"), [(1, 1), (9, 1), (65, 2), (700, 1), (900, 40)])
def test_finds_what_trying_every_pair_finds(count, groups):
    rng = np.random.default_rng(count)
    a, b = boxes(rng, count, 200), boxes(rng, 800, 200)
    a[0] = 0, 0, 1e9, 1e9
    a_group, b_group = rng.integers(groups, size=count) * 7, rng.integers(groups + 1, size=800) * 7
    found = [pair for block in touching(a, a_group, b, b_group) for pair in np.column_stack(block).tolist()]
    meet = ((a[:, None, :2] < b[:, 2:]) & (b[:, :2] < a[:, None, 2:])).all(axis=2) & (a_group[:, None] == b_group)
    assert sorted(found) == np.argwhere(meet).tolist()


def test_blocks_stay_small_when_everything_touches():
    same, group = np.tile([0.0, 0, 10, 10], (1500, 1)), np.zeros(1500, np.intp)
    sizes = [len(rows) for rows, _ in touching(same, group, same, group)]
    assert sum(sizes) == 1500**2
    assert max(sizes) <= 65_536


@pytest.mark.parametrize("scale", [1, 2**59])
def test_stable_order_whether_or_not_the_keys_leave_room_for_rows(scale):
    keys = np.random.default_rng(0).integers(0, 8, 100) * scale
    assert stable_order(keys).tolist() == sorted(range(100), key=keys.__getitem__)

import pytest
from hypothesis import given
from hypothesis import strategies as st

from iouviz.rounding import beside, fixed


@pytest.mark.parametrize(
    ("value", "threshold", "shown"),
    [(0.4996, 0.5, "0.4996"), (0.5, 0.5, "0.500"), (0.5004, 0.5, "0.500"), (0.50004, 0.50003, "0.50004")],
)
def test_just_enough_digits(value, threshold, shown):
    assert beside(value, threshold) == shown


@given(st.integers(10, 999), st.integers(-9, 9), st.integers(2, 16))
def test_rounding_never_crosses_the_threshold(thousandths, gap, power):
    threshold = thousandths / 1000
    value = abs(threshold + gap / 10**power)
    assert (float(beside(value, threshold)) >= threshold) == (value >= threshold)


def test_signs():
    assert (fixed(-0.25), fixed(-0.0001)) == ("−0.250", "0.000")

import pytest

from facelib import Comparing, FacelibError, Matching


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: Matching(face=0), "from 1 to"),
        (lambda: Matching("Paper"), "default, paper"),
        (lambda: Comparing(slide=99), "to 12"),
    ],
)
def test_a_value_out_of_range_is_refused_with_what_would_do(make, cause):
    with pytest.raises(FacelibError, match=cause):
        make()

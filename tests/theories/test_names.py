"""A file may import several theories."""

from itertools import combinations

from verify.theories import convex, mdp, probability


def test_two_theories_share_only_the_names_that_the_manual_warns_of():
    clashes = {
        name
        for one, other in combinations([convex, mdp, probability], 2)
        for name in {*one.__all__} & {*other.__all__}
        if getattr(one, name) is not getattr(other, name)
    }
    assert clashes == {"partition", "softmax"}

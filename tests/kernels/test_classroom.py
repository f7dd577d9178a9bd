import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import pdist

from friends_who_tell.app.classroom.build import averages
from friends_who_tell.kernels.attackers.vote import vote
from friends_who_tell.kernels.guessing import guess
from friends_who_tell.kernels.teaching.challenge import make_challenge
from friends_who_tell.kernels.teaching.classroom import by_friends, make_class
from friends_who_tell.kernels.teaching.layout import layout

classes = st.builds(
    make_class,
    st.text("abc123", min_size=1),
    st.integers(10, 40),
    st.integers(2, 4),
    st.integers(25, 100),
    st.booleans(),
)


@pytest.mark.parametrize(("control", "within"), [(False, 60), (True, 34)])
def test_the_usual_class(control, within):
    pupils = make_class("maple", control=control)
    assert (pupils.links.count, pupils.within) == (70, within)
    assert np.bincount(pupils.club).tolist() == [14, 14]
    assert np.bincount(pupils.club[pupils.reveals]).tolist() == [7, 7]


def test_the_control_changes_only_the_links():
    usual, control = make_class("maple"), make_class(" Maple ", control=True)
    assert all(np.array_equal(getattr(usual, part), getattr(control, part)) for part in ("club", "jersey", "reveals"))


def test_the_vote_wins_only_where_friends_are_alike():
    found = averages(400)
    assert (found["vote"], found["base"], found["control"]) == pytest.approx((91, 50, 51), abs=2)


@given(classes)
def test_the_class_vote_is_the_storys_with_the_undecided_apart(pupils):
    count, release = by_friends(pupils), pupils.release()
    assert np.array_equal(count.guesses, guess(vote(release), release))
    assert sorted([*count.right, *count.wrong, *count.tied, *count.empty]) == pupils.private.tolist()
    assert not count.tally[count.empty].any()


@given(st.text("abcdefgh", min_size=1))
def test_the_usual_challenge_needs_a_change_and_can_be_won(code):
    outcomes = make_challenge(make_class(code)).outcomes()
    assert not outcomes[()].protected
    assert any(exposure.protected for exposure in outcomes.values())


@pytest.mark.parametrize("size", [10, 28, 40])
def test_pupils_are_drawn_apart_and_on_the_page(size):
    places = layout(make_class("maple", size).links, 1200, 680, 108)
    assert pdist(places).min() > 90
    assert (places >= 54).all() and (places <= (1146, 626)).all()

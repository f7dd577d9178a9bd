"""Draw your own, without a browser."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from friends_who_tell.app.classroom.choices import ClassChoices
from friends_who_tell.app.classroom.sketch import Sketchpad
from friends_who_tell.app.classroom.sketch_state import MOST_DOTS, Sketch
from support.demos import Stage

#: A drawing as format 1 stores it. Every later release must open it.
STORED = """{"format": 1, "topic": "pets", "links": [[0, 1], [1, 2]], "dots": [
  {"alias": "Otter", "x": 20, "y": 30, "card": 1, "hidden": false},
  {"alias": "<b>", "x": 50, "y": 30, "card": 1, "hidden": true},
  {"alias": "Fox", "x": 80, "y": 30, "card": 0, "hidden": true},
  {"alias": "Owl", "x": 50, "y": 70, "card": -1, "hidden": false}]}"""


def pad():
    return Stage(Sketchpad, ClassChoices).act("restore", text=STORED)


def test_a_stored_drawing_opens_and_is_guessed():
    sketch = pad().act("tool", tool="guess")
    assert "Right: 1. Wrong: 0. Tied: 0. No revealed friend: 1." in sketch["says"]
    assert "<b>&lt;b&gt;</b>" in sketch.html("board")


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        STORED.replace('"format": 1', '"format": 2'),
        STORED.replace("[1, 2]", "[1, 9]"),
        STORED.replace("pets", "x"),
    ],
)
def test_a_damaged_drawing_is_explained_and_left_in_storage(text):
    assert [name for name, _ in Stage(Sketchpad, ClassChoices).act("restore", text=text).host.events] == ["notice"]


moves = st.one_of(
    st.tuples(st.sampled_from(["add", "hide", "remove", "tidy"]), st.just({})),
    st.tuples(st.just("tap"), st.fixed_dictionaries({"index": st.integers(0, 5)})),
    st.tuples(st.just("card"), st.fixed_dictionaries({"card": st.integers(0, 5)})),
    st.tuples(st.just("tool"), st.fixed_dictionaries({"tool": st.sampled_from(["link", "card", "guess"])})),
    st.tuples(st.just("topic"), st.fixed_dictionaries({"topic": st.sampled_from(["pets", "sport"])})),
)


@given(st.lists(moves, max_size=15))
def test_every_drawing_can_be_stored_and_undone(some):
    sketch = pad()
    for action, args in some:
        sketch.demo.act(action, args)
        assert Sketch.from_stored(sketch.demo.sketch.stored()) == sketch.demo.sketch
    assert sketch.act(*["undo"] * len(some)).demo.sketch == Sketch.from_stored(STORED)


def test_erasing_leaves_nothing_even_for_undo():
    sketch = pad().act("add", "erase", "undo")
    assert (sketch.demo.sketch, sketch.host.events[-1]) == (Sketch(), ("sketch", None))


def test_the_board_fills_with_distinct_aliases_and_then_says_so():
    sketch = Stage(Sketchpad, ClassChoices).act(*["add"] * (MOST_DOTS + 1))
    assert len({dot.alias for dot in sketch.demo.sketch.dots}) == MOST_DOTS
    assert sketch.host.events[-1] == ("notice", "The board holds 40 dots.")

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from course_lib import CourseError
from course_lib.explorers.hands_on import Work
from course_lib.explorers.strip import strip
from course_lib.explorers.surface import Touch
from course_lib.explorers.trees import EntropyExplorer
from tests.explorers.dots import Dots


@given(st.lists(st.lists(st.integers(1, 99), min_size=1, max_size=4), max_size=6))
def test_each_undo_takes_back_one_whole_drag(drags):
    work, before = Work("Sum", "", {"none": 0, "some": 1}), []
    for name, moves in enumerate(drags):
        before.append(work.value)
        for move in moves:
            work.take(work.value + move, str(name))
    for expected in [*reversed(before), 0]:
        work.undo()
        assert work.value == expected


def test_a_refused_touch_says_why_and_loses_nothing():
    explorer = Dots()
    for x in (3, 4, 5):
        explorer.touch(Touch("press", None, x, 0))
    assert explorer.work.value == ((2, 0), (3, 0), (4, 0))
    assert str(explorer.error) == "Three dots are enough."
    explorer.touch(Touch("remove", "dot0", 2, 0))
    assert explorer.error is None


def test_a_frame_that_fails_after_a_touch_is_not_passed_over():
    explorer = Dots()
    explorer.seconds = -1
    explorer.touch(Touch("press", None, 3, 0))
    assert isinstance(explorer.error, ValueError)


def test_the_stored_picture_is_the_last_example_until_the_reader_begins():
    explorer = Dots()
    assert "2 in all." in explorer.still().to_markdown()
    assert explorer.current.caption == "1 in all."
    explorer.touch(Touch("remove", "dot0", 2, 0))
    assert "0 in all." in explorer.still().to_markdown()


def test_a_strip_has_each_frame_and_leaves_the_explorer_as_it_was():
    explorer = EntropyExplorer()
    page = BeautifulSoup(strip(explorer, yes=[0, 7], no=7).to_html(), "html.parser")
    assert [title.text for title in page.select("p > b")] == ["Yes days: 0", "Yes days: 7"]
    assert [image["alt"][-11:] for image in page.select("img")] == ["0.000 bits.", "1.000 bits."]
    assert explorer.values == {"yes": 9, "no": 5}
    assert [title for title, _ in strip(Dots()).frames] == ["Dots: one dot", "Dots: two dots"]
    with pytest.raises(CourseError, match="one length"):
        strip(explorer, yes=[0, 7], no=[1])


def test_a_strip_takes_examples_by_name_beside_work_of_your_own():
    explorer = Dots()
    control, start = next(iter(explorer.values.items()))
    frames = strip(explorer, **{control: ["two dots", ((1, 0), (3, 0), (4, 0)), "one dot"]}).frames
    assert [(title, frame.caption) for title, frame in frames] == [
        ("Dots: two dots", "2 in all."),
        ("Dots: your own", "3 in all."),
        ("Dots: one dot", "1 in all."),
    ]
    assert explorer.work.value == start
    with pytest.raises(CourseError, match="The closest is 'two dots'"):
        strip(explorer, **{control: ["two dot"]})

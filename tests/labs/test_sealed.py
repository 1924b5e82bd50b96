"""What a student can learn from a sealed question, and the forms that its answer may take."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_lib.labs import Sealed, Sheet, Value, feedback, forms
from course_lib.labs.json_values import restore, simplify
from course_lib.labs.verdict import Status

WORD = forms.one_of("yes", "no")
TABLE = forms.table({"x": forms.number(0, 9), "y": forms.one_of(-1, 1)}, 2, 3)
BUG = Sealed("bug", marks=2, form=WORD)
GUESS = Sealed("guess", marks=3, form=forms.each_row(WORD), calls=[("unused", [1, 2])])
SHEET = Sheet("Sealed", [Value("one", 1, marks=1), BUG, GUESS])


def read(form, answer, *arguments):
    return form(restore(simplify(answer)), *arguments)


def test_the_check_and_the_summary_give_no_marks():
    namespace = {"one": 1, "bug": "yes", "guess": lambda _, rows: ["no"] * len(rows)}
    verdicts = [SHEET.check(name, namespace) for name in namespace]
    assert [(v.status, v.earned) for v in verdicts[1:]] == [(Status.SEALED, 0)] * 2
    assert "bug: right form. It is sealed" in repr(feedback.checked(verdicts))
    summary = repr(feedback.summary(SHEET, verdicts, "A1", set()))
    assert "? of 3" in summary
    assert "1 of 1 automatic mark so far.** Marking judges the sealed answers, worth 5" in summary


@pytest.mark.parametrize(
    ("name", "answer", "status", "words"),
    [
        ("bug", ..., Status.NOT_ATTEMPTED, ""),
        ("bug", [...], Status.NOT_ATTEMPTED, ""),
        ("bug", "maybe", Status.WRONG, "Give one of 'yes', 'no', not 'maybe'."),
        ("guess", lambda *_: ..., Status.NOT_ATTEMPTED, ""),
        ("guess", lambda *_: None, Status.FRAGILE, "Give a list"),
        ("guess", lambda *_: ["no"], Status.FRAGILE, "Give 2 values, not 1"),
        ("guess", lambda *_: 1 / 0, Status.FRAGILE, "ZeroDivisionError"),
        ("guess", ["no", "no"], Status.WRONG, "should be a function"),
    ],
)
def test_a_wrong_form_is_explained(name, answer, status, words):
    verdict = SHEET.check(name, {name: answer})
    assert verdict.status is status
    assert words in verdict.message + verdict.detail


@pytest.mark.parametrize(
    "answer",
    [
        pd.DataFrame({"y": [1, -1], "x": [0.5, 2]}, index=[7, 7]),
        {"x": np.array([0.5, 2]), "y": (1, -1)},
        [(0.5, 1), (2, -1)],
        np.array([[0.5, 1], [2, -1]]),
        [{"x": 0.5, "y": 1}, {"x": 2, "y": -1}],
    ],
)
def test_a_table_may_be_written_in_many_ways(answer):
    assert read(TABLE, answer).to_dict("list") == {"x": [0.5, 2], "y": [1, -1]}


def test_words_are_read_in_any_case_and_container():
    assert read(forms.some_of("A", "B"), ("b ", "a", "A")) == {"A", "B"}
    assert read(forms.each_row(WORD), pd.Series(["YES", "no"]), [0, 0]).tolist() == ["yes", "no"]


JSON = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["x", "y", "yes"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.fixed_dictionaries({"keys": inner, "values": inner})
        | st.fixed_dictionaries({"labels": inner, "values": inner})
    ),
)


@given(JSON, st.sampled_from([WORD, TABLE, forms.some_of("x"), forms.number()]))
def test_any_reply_at_all_gets_a_verdict(value, form):
    for question in (Sealed("q", marks=1, form=form), GUESS):
        for reply in (value, {"value": value}, {"results": [{"value": value}]}, {"results": value}):
            assert question.judge(question.request(), reply).earned == 0

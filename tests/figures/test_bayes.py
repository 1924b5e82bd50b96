import re
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import norm
from sklearn.naive_bayes import GaussianNB

from course_lib import datasets, draw
from course_lib.bayes import MultinomialNaiveBayes, NaiveBayes
from course_lib.errors import CourseError
from course_lib.figures import bayes_ideas
from course_lib.figures.bayes import evidence_bars


def texts(picture):
    return {text.strip() for text in ElementTree.fromstring(picture.svg).itertext()}


@pytest.mark.filterwarnings("ignore::course_lib.errors.NoSpreadWarning")
def test_a_panel_for_each_attribute_even_an_empty_or_constant_one():
    X = {'size "XL"': ["$5_a\\b", "क", "क"], "x": [1, 2, 4], "k": [5, 5, 5], "gap": [None] * 3}
    model = NaiveBayes().fit(X, ["R&D <5", "R&D <5", "_b"])
    expected = {'size "XL"', "$5_a\\b", "क", "R&D <5", "_b", "k (never varies)"}
    assert expected <= texts(draw(model))
    assert 'size "XL"' not in texts(draw(model, "x"))


def test_the_most_telling_words_come_with_their_ratios():
    model = MultinomialNaiveBayes().fit(["prize prize prize", "see you soon"], ["<b>", "ham"])
    assert "prize: <b> × 4" in draw(model).alt  # (4/7) / (1/7)
    assert {"prize", "<b> × 4", "ham × 2"} <= texts(draw(model))


def test_a_bar_of_a_hundred_times_ends_at_the_tick_for_a_hundred():
    svg = evidence_bars([("prize", 1, np.log(100))], np.array(["ham", "spam"]), "", 6).svg
    left, length = map(int, re.findall(r'<rect x="(\d+)" y="\d+" width="(\d+)"', svg)[0])
    assert left + length == max(map(int, re.findall(r'<text x="(\d+)"[^>]*>100<', svg)))


def test_the_tree_of_counts_is_the_sum_by_hand():
    drawn = texts(bayes_ideas.draw_screening(0.01, 0.9, 0.05))
    assert {"100 ill", "9,900 healthy", "90", "10", "495", "9,405", "95%"} <= drawn


@given(st.floats(0, 1), st.floats(0, 1), st.floats(0, 1))
def test_everyone_screened_is_counted_once(prevalence, detection, alarm):
    counts = np.array(bayes_ideas.screened(prevalence, detection, alarm))
    assert counts.sum() == 10_000
    assert counts.min() >= 0
    assert counts[0, 0] == pytest.approx(10_000 * prevalence * detection, abs=1)


def test_the_marked_densities_are_scipys():
    model = NaiveBayes().fit({"x": [1, 3, 4, 10]}, ["a", "a", "<b>", "<b>"])
    expected = {f"a: {norm.pdf(3, 2, 1):.4f}", f"<b>: {norm.pdf(3, 7, 3):.4f}"}
    assert expected <= texts(bayes_ideas.draw_densities(model, [3]))
    assert {"x", "P(x₁ | y)"} <= texts(bayes_ideas.draw_assumption(model))


def test_shuffling_within_classes_leaves_the_regions_as_they_were():
    penguins = datasets.penguins().dropna()
    X, y = penguins[["bill depth (mm)", "bill length (mm)"]], penguins["species"]
    picture = bayes_ideas.draw_shuffled(NaiveBayes().fit(X, y))
    real, shuffled = re.findall(r'base64,([^"]+)"', picture.svg)
    assert real == shuffled
    assert f"gets {(GaussianNB().fit(X, y).predict(X) != y).sum()} of the" in picture.alt


def test_what_cannot_be_drawn_is_refused_with_the_mend():
    tennis = datasets.play_tennis()
    with pytest.raises(CourseError, match="up to 2 numeric attributes"):
        bayes_ideas.draw_shuffled(NaiveBayes().fit(tennis[["Outlook"]], tennis["Play Tennis"]))
    with pytest.raises(CourseError, match="'x' is missing"):
        bayes_ideas.draw_densities(NaiveBayes().fit({"x": [1, 3, 4, 9]}, list("aabb")), [None])
    with pytest.raises(CourseError, match="prevalence"):
        bayes_ideas.draw_screening(5, 0.9, 0.05)

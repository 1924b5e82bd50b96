import re
from xml.etree import ElementTree

import numpy as np
import pytest

from course_lib import draw, explain
from course_lib.bayes import NaiveBayes
from course_lib.errors import CourseError
from course_lib.evaluation import (
    ConfusionMatrix,
    best_threshold,
    compare_models,
    confusion_matrix,
    precision_recall_curve,
    roc_curve,
)
from course_lib.explorers.evaluation.examples import hundred_patients, ten_patients, three_classes
from course_lib.figures.evaluation.curves import MOST_POINTS, precision_steps, thinned
from course_lib.worked.text import number

ACTUAL = [1, 1, 0, 1, 1, 0, 0, 0, 0, 0]
SCORES = [0.95, 0.85, 0.8, 0.7, 0.55, 0.55, 0.4, 0.3, 0.2, 0.1]
CURVES = [roc_curve, precision_recall_curve, best_threshold]


def texts(picture):
    return [node.text for node in ElementTree.fromstring(picture.svg).findall(".//{*}text")]


def many_rows(n_rows):
    random = np.random.default_rng(0)
    actual = random.integers(0, 2, n_rows)
    return actual, random.normal(actual)


def test_the_solution_brackets_its_denominators_and_substitutes_the_counts():
    text = str(explain(hundred_patients()))
    assert r"\frac{\text{TP}}{\text{TP} + \text{FP}} = \frac{24}{24 + 8}" in text
    assert r"\frac{24}{24 + 3} = \frac{24}{27} = 0.889" in text
    assert "Precision = TP/(TP + FP)" in str(explain(three_classes()))
    assert r"\frac{5 \times 24}{5 \times 24 + 4 \times 3 + 8} = 0.857" in str(
        explain(hundred_patients(), beta=2)
    )


def test_digits_are_rounded_and_not_cut_off():
    abc = three_classes()
    values = [abc.accuracy(), abc.precision("A"), abc.recall("B")]
    assert [number(value, 4) for value in values] == ["0.8491", "0.8824", "0.8511"]


@pytest.mark.parametrize(
    ("rows", "line", "fp_line", "cells"),
    [
        ("actual", "| Actual A | **30** | 5 | 2 | 37 |", "column", "TP 24 FN 3 FP 8 TN 65"),
        ("predicted", "| Predicted A | **30** | 2 | 2 | 34 |", "row", "TP 24 FP 8 FN 3 TN 65"),
    ],
)
def test_both_layouts_are_labelled_and_give_the_same_measures(rows, line, fp_line, cells):
    text = str(explain(three_classes(), rows=rows))
    assert line in text
    assert f"FP the rest of its {fp_line}" in text
    assert "| A | 30/34 = 0.882 | 30/37 = 0.811 |" in text
    words = texts(draw(hundred_patients(), rows=rows))
    assert cells in " ".join(words)
    assert words[1] == rows.capitalize()
    assert set(words[:2]) == {"Actual", "Predicted"}


@pytest.mark.parametrize(
    ("ring", "rows", "tall"),
    [("precision", "actual", True), ("recall", "actual", False), ("precision", "predicted", False)],
)
def test_the_ring_follows_the_denominator(ring, rows, tall):
    svg = ElementTree.fromstring(draw(three_classes(), "A", rows, ring).svg)
    box = svg.findall("{*}rect[@fill='none']")[0]
    assert (int(box.get("height")) > int(box.get("width"))) == tall


@pytest.mark.parametrize("label", [None, "b"])
def test_undefined_comes_with_its_reason(label):
    text = str(explain(confusion_matrix(["a", "b"], ["a", "a"]), label))
    assert "Precision is undefined (0/0), because no row was predicted as b." in text
    assert not re.search(r"\bnan\b", text + str(explain(ConfusionMatrix([[0]], ["b"]), label)))


@pytest.mark.parametrize("name", ["R&D <5", r"$5_a\b", "हाँ", "<b>x|y</b>"])
def test_names_are_shown_as_typed(name):
    actual = [name, "other"]
    matrix, curve = confusion_matrix(actual, actual), roc_curve(actual, [2, 1], name)
    assert name in texts(draw(matrix))
    assert f"Class {name}: AUC 1.000" in texts(draw(curve))
    for solution in (explain(matrix), explain(matrix, name), explain(curve)):
        page = ElementTree.fromstring(f"<div>{solution.to_fragment()}</div>")
        assert name in "".join(page.itertext())


def test_a_big_matrix_is_shortened_and_says_so():
    matrix = ConfusionMatrix(np.ones((200, 200)) + np.diag(np.arange(200)))
    assert "show 10 of the 200 classes" in str(explain(matrix))
    assert len(str(explain(matrix))) < 5000
    picture = draw(matrix, 3)
    assert {"3", "199", "Shows 15 of the 200 classes. Totals count them all."} <= {*texts(picture)}


def test_the_curves_are_worked_as_by_hand():
    roc = str(explain(ten_patients()))
    assert "| 0.55 | 4 | 2 | 4/4 = 1.000 | 2/6 = 0.333 |" in roc
    assert r"\frac{21.5}{4 \times 6} = 0.896" in roc
    terms = r"\frac{1}{1} + \frac{2}{2} + \frac{3}{4} + \frac{4}{6}\right) = 0.854"
    assert terms in str(explain(precision_recall_curve(ACTUAL, SCORES)))
    costs = str(explain(best_threshold(ACTUAL, SCORES)))
    assert "The thresholds 0.85, 0.7 and 0.55 tie" in costs
    assert "at least **0.55**" in costs
    assert "**no row**" in str(explain(best_threshold([0, 0, 1], [3, 2, 1])))


@pytest.mark.parametrize("scores", [[0.123449, 0.1234], [0.12346, 0.1], [1e-9, -1], [12345.6, 7]])
def test_the_printed_threshold_predicts_the_same_rows(scores):
    text = str(explain(best_threshold([1, 0], scores)))
    assert scores[0] >= float(re.search(r"at least \*\*(.*?)\*\*", text)[1]) > scores[1]


@pytest.mark.parametrize("curve", CURVES)
def test_a_big_curve_is_shortened_and_says_so(curve):
    subject = curve(*many_rows(30_000))
    text, picture = str(explain(subject)), draw(subject)
    assert "of the 30,001 thresholds" in text
    assert len(text) < 4000
    assert "at most 2,000 points" in picture.alt
    assert len(picture.data) < 200_000


def test_the_drawn_areas_are_the_stated_ones():
    curve = precision_recall_curve(ACTUAL, SCORES)
    assert np.trapezoid(*precision_steps(curve)[::-1]) == pytest.approx(41 / 48)
    roc = roc_curve(*many_rows(30_000))
    fpr, tpr = thinned(roc.fpr, roc.tpr)
    assert len(fpr) <= MOST_POINTS
    assert np.trapezoid(tpr, fpr) == pytest.approx(roc.auc, abs=1e-4)


def test_several_curves_need_a_name_each():
    curves = [roc_curve(ACTUAL, SCORES), roc_curve(ACTUAL, SCORES[::-1])]
    assert "_first: AUC 0.896" in texts(draw(*curves, names=["_first", "second"]))
    with pytest.raises(CourseError, match="2 curves but 1 names"):
        draw(*curves, names=["first"])


def test_a_comparison_and_its_folds():
    y = np.repeat(["a", "b"], [15, 5])
    models, X = {"Bayes": NaiveBayes()}, np.r_[0:15, 100:105]
    comparison = compare_models(models, X, y)
    text = str(explain(comparison))
    assert "Against Majority class it wins 5 folds, draws 0 and loses 0. Its lead of 0.250" in text
    assert {"1.000 ± 0.000", "0.750 ± 0.000"} <= {*texts(draw(comparison))}
    assert "| 1 | 16 | 4 | 0.750 |" in str(explain(comparison["Majority class"]))
    assert texts(draw(comparison["Majority class"])).count("0.750") == 5
    precision = compare_models(models, X, y, metric="precision", positive="b")
    assert "The mean of Majority class is undefined" in str(explain(precision))
    assert "undefined" in texts(draw(precision))


def test_a_matrix_can_carry_a_key_to_its_colours():
    matrix = ConfusionMatrix([[1, 2], [3, 4]], ["ham", "<spam>"], positive="<spam>")
    keyed = draw(matrix, key=True).svg
    assert all(f">{words}<" in keyed for words in ("Actual ham", "Darker: predicted &lt;spam&gt;"))
    assert "Darker" not in draw(matrix).svg

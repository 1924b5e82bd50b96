import re

import numpy as np
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline

from course_lib.bayes import NaiveBayes
from course_lib.evaluation import stratified_folds
from course_lib.explorers.choosing import OwnTableExplorer
from course_lib.explorers.choosing.traps import accuracy_after_choosing
from course_lib.trees import ID3

TABLE = "size;shop;sold\n" + "1,5;north;No\n1,6;south;No\n7,5;north;Yes\n7,6;south;Yes\n" * 8


def test_the_honest_score_is_that_of_a_scikit_learn_pipeline():
    X, y = np.random.RandomState(0).rand(100, 2000), np.arange(100) % 2
    choose = SelectKBest(lambda X, y: abs(X[y == 1].mean(0) - X[y == 0].mean(0)), k=10)
    folds = PredefinedSplit(stratified_folds(y))
    expected = cross_val_score(make_pipeline(choose, GaussianNB()), X, y, cv=folds).mean()
    assert accuracy_after_choosing(X, y, leak=False) == pytest.approx(expected)
    assert accuracy_after_choosing(X, y, leak=True) > expected + 0.15


@pytest.fixture
def explorer():
    return OwnTableExplorer({"Bayes": NaiveBayes(), "ID3": ID3()})


def test_an_uploaded_table_offers_its_class_columns(explorer):
    file = {"name": "shop.csv", "type": "", "size": 1, "last_modified": 0}
    explorer.upload.set_state({"value": [file | {"content": memoryview(TABLE.encode())}]})
    assert explorer.values == {"table": "shop.csv", "target": "sold"}
    assert list(explorer.controls["target"].options) == ["shop", "sold"]
    assert "accuracy is **100%**" in explorer.current.caption
    assert "ID3 is left out" in explorer.current.caption


def test_a_tie_for_first_place_is_reported():
    twins = OwnTableExplorer({"Bayes": NaiveBayes(), "Twin": NaiveBayes()})
    assert "It ties with Twin" in twins.current.caption
    assert "ties" not in OwnTableExplorer({"Bayes": NaiveBayes()}).current.caption


def test_a_typed_path(explorer, tmp_path):
    (tmp_path / "shop.csv").write_text(TABLE, encoding="utf-8")
    explorer.path.value = f'"{tmp_path / "shop.csv"}"'
    assert "predicts sold best" in explorer.current.caption
    assert "predicts species best" in explorer.move(table="Penguins").caption


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("size;sold\n1\n", "has 1 cell"),
        ("size,sold\n1,No\n2,No\n7,Yes\n8,Yes\n", "has 4 rows"),
        ("sold,size\n" + "No,1.5\nYes,7.5\n" * 9, "choose the target"),
        ("mass,size\n" + "0.1,1.5\n0.2,7.5\n" * 9, "add a column of classes"),
    ],
)
def test_a_bad_file_shows_its_fault_alone_until_it_is_mended(explorer, tmp_path, text, words):
    file = tmp_path / "shop.csv"
    file.write_text(text, encoding="utf-8")
    explorer.path.value = str(file)
    assert words in explorer.current.caption
    assert explorer.current.panels[0].alt == "No results."
    file.write_text(TABLE, encoding="utf-8")
    explorer.path.value = str(file)
    assert "predicts sold best" in explorer.current.caption


def test_each_result_is_shown_before_the_next_model_is_fitted():
    on_screen = []

    class Watched(NaiveBayes):
        def _fit(self, training):
            on_screen.append(caption.value if caption else "")
            super()._fit(training)

    caption = None
    explorer = OwnTableExplorer({"first": Watched(), "second": Watched()})
    caption = explorer._caption
    on_screen.clear()
    explorer.move(table="Play Tennis")
    assert re.search(r"Cross-validating: Majority class 0\.\d+; first …", on_screen[0])
    assert re.search(r"; first [01]\.\d+; second …", on_screen[5])
    assert "Cross-validating" not in caption.value
